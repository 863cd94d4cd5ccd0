"""The agent programs. Each has a package here, with a `transcript` module and a `setup` module.

Hooks import this file on every call, so it imports nothing.
"""

# Each host, and how many UTF-8 bytes of injected text reach its model whole.
HOSTS = {
    "omp": 40_000,
    "pi": 40_000,
    "claude-code": 10_000,
    "codex": 10_000,
    "opencode": 40_000,
}

# Their adapters are scripts of rematch's, which take more in a reply than the hook protocol has.
SCRIPT_HOSTS = ("omp", "pi", "opencode")
