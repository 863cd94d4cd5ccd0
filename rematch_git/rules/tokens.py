"""Estimating tokens from bytes. docs/figures.md says how the rates were measured."""

import re
from collections import Counter
from collections.abc import Sequence
from math import ceil

from rematch_git.sessions.digest import Digest
from rematch_git.sessions.families import family_of, model_name

BYTES_PER_TOKEN = 4  # for a model of which nothing is known
USUAL_MODELS = {"claude-code": "claude-opus-4-7", "codex": "gpt-5"}  # by host, where no session names one
_GPT = 4.2
_OLDER_CLAUDE = 3.1
_CLAUDE = 2.4
_FIRST_DENSE_CLAUDE = (4, 7)
_LATEST = 10  # sessions


def models_in_use(digests: Sequence[Digest]) -> dict[str, str]:
    """By host, the model that ran most of its latest sessions."""
    models: dict[str, list[str]] = {}
    for digest in digests:
        models.setdefault(digest.host, []).append(digest.model)
    return {
        host: Counter(reversed(names[-_LATEST:])).most_common(1)[0][0] or USUAL_MODELS.get(host, "")
        for host, names in models.items()
    }


def bytes_per_token(model: str) -> float:
    """In Markdown such as rule files hold."""
    family = family_of(model)
    if family != "claude":
        return _GPT if family == "gpt" else BYTES_PER_TOKEN
    version = tuple(map(int, re.findall(r"\d{1,3}", model_name(model))[:2]))
    return _OLDER_CLAUDE if version and version < _FIRST_DENSE_CLAUDE else _CLAUDE


def tokens_of(size: int, rate: float) -> int:
    return ceil(size / rate)
