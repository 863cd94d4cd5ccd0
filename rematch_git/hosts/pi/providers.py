"""Which of the user's model providers a run of pi or omp uses. The others' keys stay out of it."""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from rematch_git.hosts.logins import Login
from rematch_git.hosts.model_access import ModelAccess, table
from rematch_git.hosts.sandbox.proxy import Address
from rematch_git.shipped_files import HOOKS


@dataclass(frozen=True)
class Providers:
    custom: Mapping[str, Any]  # as in the user's models file
    logged_in: Collection[str]
    variables: Mapping[str, str]
    default: str  # the name of one, or empty

    def chosen(self, model: str | None) -> list[str]:
        """Return the provider for this model.

        There are several only if nothing says which of the user's is meant.
        """
        provider, slash, _ = (model or "").partition("/")
        if slash and provider in {*self.custom, *self.logged_in, *_built_in()}:
            return [provider]
        if offering := [name for name in self.custom if model and model in self._models(name)]:
            return [self.default] if self.default in offering else offering
        if self.default:
            return [self.default]
        with_key = (name for name, it in _built_in().items() if any(map(self.variables.get, it["keys"])))
        return sorted({*self.custom, *self.logged_in, *with_key})

    def models_file(self, model: str | None) -> dict[str, Any]:
        return {"providers": {name: self.custom[name] for name in self.chosen(model) if name in self.custom}}

    def access(self, model: str | None, login: Login) -> ModelAccess:
        chosen = self.chosen(model)
        secrets = list(_values_of(("apiKey", "key", "headers"), [self.models_file(model), login]))
        # A key may be given as the name of a variable, with or without a dollar sign.
        names = [*secrets, *(name for text in secrets for name in re.findall(r"\$\{?(\w+)", text))]
        names += [key for name in chosen for key in _built_in().get(name, {}).get("keys", ())]
        addresses = [address for name in chosen for address in self._addresses(name)]
        obstacle = ""
        if len(chosen) > 1:
            obstacle = f"it could use any of {', '.join(chosen)}, so give --model PROVIDER/MODEL"
        elif chosen and not addresses:
            obstacle = f"rematch does not know the address of its provider {chosen[0]}"
        elif any(text.startswith("!") for text in secrets):
            obstacle = "a command fetches its key, and that command cannot read your secrets in a run"
        variables = {name: self.variables[name] for name in names if name in self.variables}
        return ModelAccess(addresses, variables, obstacle=obstacle)

    def _models(self, name: str) -> list[str]:
        return list(_values_of(("id",), table(self.custom, name).get("models")))

    def _addresses(self, name: str) -> list[Address]:
        own = table(self.custom, name)
        usual = [] if "baseUrl" in own else _built_in().get(name, {}).get("hosts", [])
        urls = [*_values_of(("baseUrl",), own), *(f"https://{host}" for host in usual)]
        return list(dict.fromkeys(map(Address.of, urls)))


@cache
def _built_in() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((HOOKS / "replay" / "pi-providers.toml").read_text("utf-8"))


def _values_of(keys: Sequence[str], value: object, wanted: bool = False) -> Iterator[str]:
    """Every text that stands under one of these keys, at any depth."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _values_of(keys, inner, wanted or key in keys)
    elif isinstance(value, list):
        for inner in value:
            yield from _values_of(keys, inner, wanted)
    elif wanted and isinstance(value, str):
        yield value
