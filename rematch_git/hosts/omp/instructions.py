"""The rule files and skills that omp reads by itself."""

from rematch_git.hosts import exports
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD, CLAUDE_SKILLS, SKILLS

RULES = ".omp/rules"
RIVALS = (
    *(".omp/AGENTS.md", ".claude/CLAUDE.md", ".agent/AGENTS.md", ".agents/AGENTS.md"),
    *(".gemini/GEMINI.md", ".github/copilot-instructions.md", AGENTS_MD, CLAUDE_MD),
)
FOLLOWS_INCLUDES = True
PERSONAL = AGENTS_MD


def rule_files(present: list[str]) -> list[str]:
    context = [name for name in RIVALS if name in present][:1]
    return [*context, ".omp/RULES.md", ".{omp,agents,cursor}/rules/**", ".github/instructions/**"]


def read_at(top: str, cwd: str, request: dict[str, object]) -> dict[str, bytes]:
    files = exports.with_imports(exports.existing(top, RIVALS)[:1])
    files += exports.skills_in(top, SKILLS, CLAUDE_SKILLS)
    if cwd == top:  # omp does not look for its rules in the folders above
        files += exports.ours_in(top, RULES)
    return exports.contents(files)
