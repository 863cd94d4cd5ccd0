"""Model families. Hooks import this module, so it stays light."""

import re

UNKNOWN = "unknown"
_NAMES = {
    "claude": ("opus", "sonnet", "haiku"),
    "gpt": ("chatgpt", "codex"),
    "llama": ("codellama",),
    "mistral": ("codestral", "devstral", "magistral", "mixtral"),
    "qwen": ("qwq",),
    **dict.fromkeys(("deepseek", "gemini", "gemma", "glm", "grok", "kimi", "minimax", "nova"), ()),
}
_FAMILY_OF_WORD = {word: family for family, others in _NAMES.items() for word in (family, *others)}


def family_of(model: str) -> str:
    """`claude` for `anthropic/claude-sonnet-4-5`: a known family in the name, or else its first word."""
    words: list[str] = re.findall("[a-z]+", model.lower().rpartition("/")[2])
    known = [_FAMILY_OF_WORD[word] for word in words if word in _FAMILY_OF_WORD]
    first = (known or words or [UNKNOWN])[0]
    return "gpt" if first == "o" else first  # o3, o4-mini


def model_name(model: str) -> str:
    """`claude-opus-4-5` for `anthropic/claude-opus-4-5-20251101`: without provider and date."""
    return re.sub(r"[-@]20\d\d-?\d\d-?\d\d.*|\[.*", "", model.lower().rpartition("/")[2]) or UNKNOWN
