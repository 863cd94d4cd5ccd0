"""The words of a text that can go into an entry's predicate or cues, and so into Git."""

import re
from functools import lru_cache

from rematch_git.core.redirects import topic_words
from rematch_git.core.secrets import redact
from rematch_git.core.words import stem
from rematch_git.rules.english.lexicon import stems

_LONGEST_WORD = 24
_MAIL_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w.-]+")
# The folders of an absolute path hold the user's name.
_HOME = re.compile(r"(?:/home|/Users|[A-Za-z]:[\\/]+Users)[\\/]+[^\s\\/]+")
_ABSOLUTE_FOLDERS = re.compile(r"(?<![\w.*~/-])(?:~|/[\w.@-]+)/(?:[\w.@-]+/)+")
_REDACTED_SETTING = re.compile(r"(?<![\w-])[\w-]+ ?[:=] ?\[secret\]")  # its name is no subject either
_SERIAL_NUMBER = re.compile(r"\d{3}|\d\D+\d\D+\d")


@lru_cache(maxsize=4096)
def subjects(text: str) -> dict[str, str]:
    """Each stem with its first spelling, in the order of the text. Callers share the result."""
    found: dict[str, str] = {}
    text = _REDACTED_SETTING.sub(" ", text)
    for word in topic_words(_MAIL_ADDRESS.sub(" ", without_home(_ABSOLUTE_FOLDERS.sub(" ", text)))):
        if (
            len(word) <= _LONGEST_WORD
            and not _SERIAL_NUMBER.search(word)
            and stem(word) not in stems("vague")
        ):
            found.setdefault(stem(word), word)
    return found


def private(text: str) -> str:
    """The text as it may leave the journal: without secrets, or the user's name in paths."""
    return without_home(redact(text))


def without_home(text: str) -> str:
    return _HOME.sub("~", text)
