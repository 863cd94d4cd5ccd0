"""The host's login, as it is lent to a replayed run and taken back.

A login holds an access token that expires, and a refresh token that buys the next one. A refresh token
works only once, so a second run that used the same one would log the user out.
"""

import base64
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rematch_git.hosts import settings_files
from rematch_git.hosts.records import value_of

Login = dict[str, Any]

_REFRESH = ("refresh", "refreshToken", "refresh_token")


def must_be_renewed(login: Login, by: float) -> bool:
    """Whether it has a refresh token, and its access token is not known to last until this time."""
    return any(_expiry(tokens) < by for tokens in _renewable(login))


def without_refresh_tokens(login: Login) -> Login:
    """Return a copy of the login with a dummy for each refresh token, since hosts refuse a login without that
    field.
    """
    copy: Login = json.loads(json.dumps(login))
    for tokens in _renewable(copy):
        tokens.update({key: "withheld" for key in _REFRESH if key in tokens})
    return copy


def keep_renewal(lent: Login, copy: Path, own: Path) -> None:
    """Put what a run renewed in its `copy` into the user's `own` file, unless that has changed meanwhile."""
    if not copy.is_file() or copy.resolve() != copy:
        return
    renewed, users = value_of(copy.read_bytes()), settings_files.read_json(own)
    if is_renewal(lent, renewed) and all(users.get(key) == lent[key] for key in lent):
        settings_files.write_json(own, users | renewed)


def is_renewal(was: Any, now: Any) -> bool:
    """Whether `now` differs from `was` only in renewed tokens.

    This is checked because the agent could have written it.
    """

    def follows(was: Any, now: Any) -> bool:
        if not isinstance(was, dict) or not isinstance(now, dict):
            return bool(was == now)
        if any(key in was for key in _REFRESH):
            # pi runs the `key` of a login whose `type` is api_key as a command.
            return was.get("type") == now.get("type") and all(now.get(key) for key in was if was[key])
        return all(key == "last_refresh" or follows(was.get(key), now.get(key)) for key in {*was, *now})

    return was != now and follows(was, now)


def _renewable(value: object) -> Iterator[Login]:
    if isinstance(value, dict):
        if any(value.get(key) for key in _REFRESH):
            yield value
        else:
            for inner in value.values():
                yield from _renewable(inner)


def _expiry(tokens: Login) -> float:
    """In seconds since 1970, or 0 if it is unknown. Codex has it only inside the access token."""
    with suppress(KeyError, IndexError, ValueError, TypeError, AttributeError):
        if milliseconds := tokens.get("expiresAt") or tokens.get("expires"):
            return float(milliseconds) / 1000
        claims = tokens["access_token"].split(".")[1]
        return float(json.loads(base64.urlsafe_b64decode(f"{claims}=="))["exp"])
    return 0
