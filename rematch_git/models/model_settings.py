"""The model of this clone, kept in `git config rematch.model.*`. A repository's files cannot choose one."""

import os
from dataclasses import fields

from rematch_git.base.errors import RematchError
from rematch_git.hosts import HOSTS, host_named
from rematch_git.models.call_log import CallLog
from rematch_git.models.choice import Choice
from rematch_git.store.repository import Repository

_KEYS = {field.name: "model." + field.name.replace("_", "-") for field in fields(Choice)}


def chosen(repo: Repository) -> Choice | None:
    # Read all values in one call, so that they cannot come from two different choices.
    values = repo.settings.section("model")
    found = {name: values.get(key) for name, key in _KEYS.items()}
    if not (backend := found["backend"]):
        return None
    try:
        numbers = {name: int(text) for name in ("timeout", "daily_calls") if (text := found[name])}
        return Choice(backend, found["name"], found["url"], found["key_variable"], **numbers)
    except (ValueError, RematchError) as error:
        raise RematchError(
            f"git config rematch.model.* is not valid ({error}); choose a model again with `rematch model`"
        ) from None


def choose(repo: Repository, choice: Choice | None) -> None:
    """Store the choice of model.

    The backend is written last, so no worker sends one endpoint's key to another.
    """
    hidden = host_named(choice.backend).hides_from_hooks if choice and choice.backend in HOSTS else ()
    if choice and (variable := next(filter(os.environ.get, hidden), None)):
        raise RematchError(
            f"{choice.backend} hides {variable} from its hooks, so your sessions would be sent to its usual "
            "provider instead of yours; choose yours with `rematch model openai NAME --url URL`"
        )
    with repo.lock():
        repo.settings.set(_KEYS["backend"], None)
        for name, key in reversed(_KEYS.items()):
            value = getattr(choice, name, None)
            repo.settings.set(key, None if value is None else str(value))


def call_log(repo: Repository) -> CallLog:
    return CallLog(repo.data / "model-calls")
