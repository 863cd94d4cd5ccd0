"""The part of the user's omp settings, variables and logins that a replayed run gets."""

import json
import os
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from rematch_git.hosts import settings_files
from rematch_git.hosts.logins import Login, is_renewal
from rematch_git.hosts.model_access import ModelAccess, table
from rematch_git.hosts.omp.setup import config_root, read_config, read_yaml, settings_folder
from rematch_git.hosts.pi.providers import Providers
from rematch_git.hosts.records import value_of
from rematch_git.hosts.stores import data_home

LOGINS = "agent.db"

_ASSIGNMENT = re.compile(r"""(?m)^\s*(?:export\s+)?(\w+)\s*=[ \t]*["']?([^"'\s]*)""")
_KEPT_TABLES = ("auth_credentials", "auth_schema_version", "schema_version", "auth_change_revision")


def providers() -> Providers:
    files = [settings_folder() / name for name in ("models.yml", "models.yaml")]
    custom = table(read_yaml(next(filter(Path.exists, files), files[0])), "providers")
    default, slash, _ = str(table(read_config(), "modelRoles").get("default", "")).partition("/")
    logged_in = {provider for _, provider, _ in _rows(_own_logins()) if not provider.startswith("mcp_")}
    return Providers(custom, logged_in, _variables(), default if slash else "")


def access(model: str | None) -> ModelAccess:
    return providers().access(model, login(model))


def login(model: str | None) -> Login:
    """Return the logins for this model, by the id of their row in omp's database."""
    chosen = providers().chosen(model)
    return {key: data for key, provider, data in _rows(_own_logins()) if provider in chosen}


def write_logins(login: Login, path: Path) -> None:
    """A database like the user's, with these logins and nothing else."""
    if not (own := _own_logins()):
        return
    with closing(_read_only(own)) as source, closing(sqlite3.connect(":memory:")) as copy:
        source.backup(copy)
        with copy:
            for (name,) in copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                if name not in _KEPT_TABLES:
                    copy.execute(f'DELETE FROM "{name}"')
            for (key,) in copy.execute("SELECT id FROM auth_credentials").fetchall():
                if (data := login.get(str(key))) is None:
                    copy.execute("DELETE FROM auth_credentials WHERE id = ?", (key,))
                else:
                    copy.execute("UPDATE auth_credentials SET data = ? WHERE id = ?", (json.dumps(data), key))
        copy.execute("VACUUM INTO ?", (str(path),))  # a plain copy would keep the bytes of deleted rows


def keep_renewals(lent: Login, copy: Path) -> None:
    own = _own_logins()
    if not own or not copy.is_file() or copy.resolve() != copy:
        return
    users = {key: data for key, _, data in _rows(own)}
    for key, _, data in _rows(copy):
        if key in lent and users.get(key) == lent[key] and is_renewal(lent[key], data):
            with closing(sqlite3.connect(own)) as db, db:
                update = "UPDATE auth_credentials SET data = ?, updated_at = strftime('%s') WHERE id = ?"
                db.execute(update, (json.dumps(data), int(key)))


def _rows(path: Path | None) -> list[tuple[str, str, object]]:
    """The id, provider and content of each login that is in use."""
    if path:
        with suppress(sqlite3.DatabaseError), closing(_read_only(path)) as db:
            rows = db.execute("SELECT id, provider, data FROM auth_credentials WHERE disabled_cause IS NULL")
            return [(str(key), provider, value_of(data)) for key, provider, data in rows]
    return []


def _variables() -> dict[str, str]:
    """Return the environment, together with the three `.env` files from which omp also takes keys."""
    files = (folder / ".env" for folder in (Path.home(), config_root(), settings_folder()))
    texts = [settings_files.read_text(file) for file in files if file.is_file()]
    return {**dict(_ASSIGNMENT.findall("\n".join(texts))), **os.environ}


def _own_logins() -> Path | None:
    return next(filter(Path.is_file, (settings_folder() / LOGINS, data_home() / "omp" / LOGINS)), None)


def _read_only(path: Path) -> sqlite3.Connection:
    """Open a database for queries only. `mode=ro` would leave the files of a write-ahead log behind."""
    db = sqlite3.connect(path)
    db.execute("PRAGMA query_only = ON")
    return db
