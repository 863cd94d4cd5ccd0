"""Which model a clone uses. There is none until the user chooses one."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from rematch_git.base.errors import RematchError
from rematch_git.hosts import HOSTS

OPENAI = "openai"
BACKENDS = (*HOSTS, OPENAI)
LONGEST_TIMEOUT = 3600
_AZURE_QUERY = r"(?:api-version=[\w.-]+)?"


@dataclass(frozen=True, slots=True)
class Choice:
    backend: str  # a host, whose login is used, or "openai" for any compatible endpoint
    name: str | None = None  # None for a host's own default
    url: str | None = None
    key_variable: str | None = None  # the key itself is never stored
    timeout: int = 120
    daily_calls: int = 30

    def __post_init__(self) -> None:
        if fault := self._fault():
            raise RematchError(fault)

    def __str__(self) -> str:
        return f"{self.name or 'the default model'} " + (
            f"at {self.url}" if self.url else f"of {self.backend}"
        )

    def _fault(self) -> str | None:
        if self.backend not in BACKENDS:
            return f"there is no back end {self.backend!r}; choose from {', '.join(BACKENDS)}"
        if not 1 <= self.timeout <= LONGEST_TIMEOUT or self.daily_calls < 0:
            return f"the timeout must be 1 to {LONGEST_TIMEOUT} seconds, and the daily calls 0 or more"
        if self.name is not None and not (re.fullmatch(r"[^\s-].*", self.name) and self.name.isprintable()):
            return f"{self.name!r} is not a model's name; give one such as qwen3:8b"
        if self.backend != OPENAI:
            own_login = (
                f"{self.backend} uses its own login; --url and --key-env go with `rematch model openai`"
            )
            return own_login if self.url or self.key_variable else None
        if not self.url or not self.name:
            return "an endpoint needs its address and a model: `rematch model openai NAME --url URL`"
        if self.key_variable is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", self.key_variable):
            return "--key-env takes the name of an environment variable, such as MY_API_KEY, never the key"
        return _url_fault(self.url)


def _url_fault(url: str) -> str | None:
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or not re.fullmatch(r"[!-~]+", url):
        return "--url needs the endpoint's whole address, such as http://localhost:11434/v1"
    if parts.username or parts.password or parts.fragment or not re.fullmatch(_AZURE_QUERY, parts.query):
        return (
            "--url must hold no password, and no query but api-version; "
            "put the key in a variable and name it with --key-env"
        )
    return None
