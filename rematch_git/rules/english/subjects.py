"""The words that say what a text is about. They go into entries, so addresses and paths are left out."""

import re
from functools import lru_cache

from rematch_git.base.private_text import private, without_home
from rematch_git.base.words import stem
from rematch_git.rules.english.lexicon import stems
from rematch_git.sessions.redirects import topic_words

_LONGEST_WORD = 24
_MAIL_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w.-]+")
# The folders of an absolute path hold the user's name.
_ABSOLUTE_FOLDERS = re.compile(r"(?<![\w.*~/-])(?:~|/[\w.@-]+)/(?:[\w.@-]+/)+")
_REDACTED_SETTING = re.compile(r"(?<![\w-])[\w-]+ ?[:=] ?\[secret\]")  # its name is no subject either
_GLOB = re.compile(r"(?<![\w/.*-])(?:[\w.-]+/|\*\*?/)*\*\.\w{1,8}\b")
_SERIAL_NUMBER = re.compile(r"\d{3}|\d\D+\d\D+\d")


@lru_cache(maxsize=4096)
def subjects(text: str) -> dict[str, str]:
    """Each stem with its first spelling, in the text's order. The result is cached, so do not change it."""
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


def subject_words(text: str) -> list[str]:
    """The subjects as they are spelled, without any secret."""
    return list(subjects(private(text)).values())


def globs_in(text: str) -> tuple[str, ...]:
    """The globs that a text names, such as `src/**/*.ts`."""
    return tuple(dict.fromkeys(_GLOB.findall(text)))
