"""Model families. Hooks import this module, so it stays light."""

import re

UNKNOWN = "unknown"
_FAMILIES = ("claude", "gpt", "gemini", "gemma", "qwen", "deepseek", "llama", "kimi", "glm", "grok")
_OTHER_NAMES = {"opus": "claude", "sonnet": "claude", "haiku": "claude", "o": "gpt", "codex": "gpt"}


def family_of(model: str) -> str:
    """`claude` for `anthropic/claude-sonnet-4-5`: a known family in the name, or else its first word."""
    words: list[str] = re.findall("[a-z]+", model.lower().rpartition("/")[2])
    known = [word for word in words if word in _FAMILIES]
    first = (known or words or [UNKNOWN])[0]
    return _OTHER_NAMES.get(first, first)
