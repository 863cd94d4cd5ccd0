# Laid over the user's omp settings when rematch uses omp as a plain model call.
memory: {backend: "off"}
advisor: {enabled: false}
disabledProviders:
  - native
  - omp-plugins
  - agent-plugins
  - agents
  - agents-md
  - claude
  - claude-md
  - claude-plugins
  - cline
  - codex
  - cursor
  - gemini
  - github
  - mcp-json
  - opencode
  - vscode
  - windsurf
