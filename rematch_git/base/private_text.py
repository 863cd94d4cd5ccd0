"""Takes secrets and the user's name out of a text, before it is shown, committed or sent to a model."""

import re

from rematch_git.base.secrets import redact

_HOME = re.compile(r"(?:/home|/Users|[A-Za-z]:[\\/]+Users)[\\/]+[^\s\\/]+")


def private(text: str) -> str:
    """The text with secrets masked, and with `~` for each home folder."""
    return without_home(redact(text))


def without_home(text: str) -> str:
    return _HOME.sub("~", text)
