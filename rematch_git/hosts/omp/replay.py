"""omp in a replayed run."""

import os
import re
from collections.abc import Iterator

from rematch_git.hosts.logins import Login
from rematch_git.hosts.model_access import borrowed, only, table
from rematch_git.hosts.omp.borrowing import LOGINS, access, keep_renewals, login, providers, write_logins
from rematch_git.hosts.omp.setup import PROGRAM, read_config, settings_folder
from rematch_git.hosts.past_files import PastEdit, PastRead
from rematch_git.hosts.pi.replay import (
    ALLOW,
    STOP,
    cut,
    failure,
    launch_as,
    results_in,
    transcript,
)
from rematch_git.hosts.records import text_of
from rematch_git.hosts.replaying import Launch, Record, Stage

__all__ = ["ALLOW", "STOP", "access", "cut", "failure", "login", "transcript"]

# Memory and advisors could bring the lesson back, and a web search runs on the provider's servers.
_OVERLAY = {
    "memory": {"backend": "off"},
    "advisor": {"enabled": False},
    "mcp": {"enableProjectConfig": False},
    "web_search": {"enabled": False},
}
_NUMBERED = re.compile(r"(?m)^\d+:(.*)$")


def launch(stage: Stage, login: Login) -> Launch:
    stage.borrow(settings_folder(), "*.md", "rules/*.md")
    stage.write("models.yml", providers().models_file(stage.model))
    stage.write("config.yml", _config(providers().chosen(stage.model)))
    overlay = stage.write("replay.yml", _OVERLAY)
    write_logins(login, stage.settings / LOGINS)
    shared = launch_as(PROGRAM, "--resume", stage)
    # It keeps logs and native modules in this folder, which it looks for below HOME.
    root = os.path.relpath(stage.settings.parent, stage.home)
    flags = ["--auto-approve", "--no-title", "--config", str(overlay)]
    return Launch([*shared.argv, *flags], {**shared.variables, "PI_CONFIG_DIR": root, "OMP_PROFILE": ""})


def _config(chosen: list[str]) -> Record:
    """Return omp's settings for a run.

    Roles that use another provider are left out, so omp uses the main model.
    """
    config = only(borrowed("omp", "settings"), read_config())
    roles = table(config, "modelRoles").items()
    usable = {role: name for role, name in roles if "/" not in str(name) or str(name).split("/")[0] in chosen}
    return config | {"modelRoles": usable}


def keep_login(stage: Stage, lent: Login) -> None:
    keep_renewals(lent, stage.settings / LOGINS)


def touches(records: list[Record]) -> Iterator[PastEdit | PastRead]:
    for at, given, result in results_in(records):
        details = result.get("details") or {}
        source = (details.get("meta") or {}).get("source") or {}
        if result["toolName"] == "read" and source.get("type") == "path":
            shown = _NUMBERED.findall(text_of(result["content"]))
            yield PastRead(at, source["value"], tuple(line for line in shown if "…" not in line))
        elif result["toolName"] == "write":
            yield PastEdit(at, given["path"], given["content"])
        # Its edits have many syntaxes, but each result has the whole of the files, unless they are large.
        for file in details.get("perFileResults") or [details] if result["toolName"] == "edit" else ():
            if old := file.get("oldText"):
                yield PastRead(at, file.get("sourcePath") or file["path"], (old,))
            if file.get("sourcePath"):
                yield PastEdit(at, file["sourcePath"])
            if "newText" in file or file.get("op") == "delete":
                yield PastEdit(at, file["path"], file.get("newText"))
