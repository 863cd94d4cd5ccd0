"""What the runs of a replay can read and reach, and whether this machine can hold them to that."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.hosts.host import Host
from rematch_git.hosts.model_access import ModelAccess, only
from rematch_git.hosts.sandbox.proxy import Address, unusable_proxy
from rematch_git.hosts.sandbox.system import NoSandbox, system_sandbox
from rematch_git.hosts.sandbox.walls import Sandbox

_MOST_HOSTS = 100


@dataclass(frozen=True)
class Allowed:
    """What the user has added on the command line."""

    addresses: Sequence[Address] = ()
    paths: Sequence[Path] = ()
    variables: Sequence[str] = ()  # their names

    @classmethod
    def of(cls, hosts: Sequence[str], paths: Sequence[str], variables: Sequence[str]) -> "Allowed":
        places = [Path(os.path.abspath(os.path.expanduser(path))) for path in paths]
        if missing := next((place for place in places if not place.exists()), None):
            raise RematchError(f"--allow-read names {missing}, which does not exist")
        if unset := next((name for name in variables if name not in os.environ), None):
            raise RematchError(
                f"--allow-env takes the name of a variable that is set, not {unset.split('=')[0]!r}"
            )
        if len(hosts) > _MOST_HOSTS:
            raise RematchError(f"give --allow-host at most {_MOST_HOSTS} times")
        return cls(list(map(Address.of, hosts)), places, variables)

    def values(self) -> dict[str, str]:
        return only(self.variables, os.environ)


@dataclass(frozen=True)
class RunReach:
    host: Host
    sandbox: Sandbox | NoSandbox
    model: ModelAccess
    allowed: Allowed

    @classmethod
    def of(cls, host: Host, model: str | None, allowed: Allowed) -> "RunReach":
        return cls(host, system_sandbox(), host.replaying.access(model), allowed)

    @property
    def box(self) -> Sandbox | None:
        return None if isinstance(self.sandbox, NoSandbox) else self.sandbox

    @property
    def addresses(self) -> list[Address]:
        return list(dict.fromkeys([*self.model.addresses, *self.allowed.addresses]))

    def require_runnable(self, without_sandbox: bool) -> None:
        program, allowed = self.host.setup.PROGRAM, self.allowed
        if os.name != "posix":
            raise RematchError("replay runs on Linux and macOS; on Windows, use WSL")
        if not shutil.which(program):
            raise RematchError(f"`{program}` is not on PATH; install it, or choose another --host")
        if isinstance(self.sandbox, NoSandbox):
            if without_sandbox:
                return
            raise RematchError(
                f"the agent would run unattended, and no sandbox works here: {self.sandbox.cause}. "
                "On a machine that you can throw away, give --no-sandbox"
            )
        if self.model.obstacle and not (allowed.addresses or allowed.paths or allowed.variables):
            raise RematchError(
                f"{self.host.title} could not reach its model from the sandbox: {self.model.obstacle}. "
                "You can give a run more with --allow-env, --allow-read and --allow-host"
            )
        if kind := unusable_proxy(self.addresses):
            raise RematchError(
                f"your proxy is a {kind} proxy, and a run's connections can only go through an HTTP proxy; "
                "name one in HTTPS_PROXY"
            )
