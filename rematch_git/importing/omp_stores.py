"""Where omp keeps lessons, and its stores that are plain files."""

import os
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.hosts.omp.setup import read_config, settings_folder
from rematch_git.hosts.settings_files import folder_from, read_json
from rematch_git.importing import omp_databases
from rematch_git.importing.bun_hash import bun_hash
from rematch_git.importing.lesson import Lesson, Store
from rematch_git.importing.rule_files import read_rules
from rematch_git.importing.skills import skill_at
from rematch_git.rules.files.project import Project

_CONTEXT = re.compile(r"(.*) _\(context: (.*)\)_")
_BANK_NAME_LENGTH = 64


def managed_skills(project: Project) -> list[Store]:
    files = sorted((settings_folder() / "managed-skills").glob("*/SKILL.md"))
    return [skill_at(file, f"omp managed skill {file.parent.name}") for file in files]


def memory(project: Project) -> list[Store]:
    folders = _named(_memories(), {_dashed(folder) for folder in project.folders})
    files = [folder / name for folder in folders for name in ("learned.md", "MEMORY.md")]
    skills = [file for folder in folders for file in sorted(folder.glob("skills/*/SKILL.md"))]
    return [
        *(
            Store(f"omp {file.name}", file, read=partial(read_memory, file))
            for file in files
            if file.is_file()
        ),
        *(skill_at(file, f"omp memory skill {file.parent.name}") for file in skills),
    ]


def sharpshooter(project: Project) -> list[Store]:
    stores = []
    for bank in _named(_memories() / "sharpshooter", set(map(_bank_of, project.folders))):
        for file in sorted(bank.glob("*.md")):
            stores.append(Store(f"omp sharpshooter {file.name}", file, read=partial(read_memory, file)))
        for file in sorted(bank.glob("queue/*/*.json")):
            stores.append(
                Store("omp sharpshooter queue", file, read=partial(read_queued, file), delivered=False)
            )
    return stores


def mnemopi(project: Project) -> list[Store]:
    settings = read_config().get("mnemopi")
    settings = settings if isinstance(settings, dict) else {}
    shared = Path(str(settings.get("dbPath") or _memories() / "mnemopi" / "mnemopi.db")).expanduser()
    base = _bank_name(str(settings.get("bank") or ""))
    names = {_limited(f"{base}-{bank}") if base else bank for bank in map(_bank_of, project.folders)}
    own = [bank / "mnemopi.db" for bank in _named(shared.parent / "banks", names)]
    read = omp_databases.read_mnemopi
    stores = [Store("omp Mnemopi", file, read=partial(read, file)) for file in own]
    stores.append(Store("omp Mnemopi", shared, read=partial(read, shared, project.tops)))
    return [store for store in stores if store.path.is_file()]


def autoresearch(project: Project) -> list[Store]:
    moved = os.environ.get("PI_CODING_AGENT_DIR")
    root = Path.home() / (os.environ.get("PI_CONFIG_DIR") or ".omp") if moved else settings_folder().parent
    folder = folder_from("OMP_AUTORESEARCH_DB_DIR", (_state_folder() or root) / "autoresearch")
    files = [folder / f"{_dashed(top)}.db" for top in project.tops]
    return [
        Store("omp autoresearch", file, read=partial(omp_databases.read_autoresearch, file), delivered=False)
        for file in files
        if file.is_file()
    ]


def read_memory(path: Path) -> list[Lesson]:
    """Read learned.md.

    Each line ends with the context in which it was learned, which becomes the entry's reason.
    """
    lessons = ((lesson, _CONTEXT.fullmatch(lesson.text)) for lesson in read_rules(path))
    return [replace(lesson, text=found[1], reason=found[2]) if found else lesson for lesson, found in lessons]


def read_queued(path: Path) -> list[Lesson]:
    """Read a decision that sharpshooter has not merged yet.

    Its `evidence` quotes the user, and is left out.
    """
    record = read_json(path)
    if record.get("v") != 1 or not isinstance(record.get("statement"), str):
        raise RematchError(f"{path} is not a sharpshooter record of version 1; a newer rematch may read it")
    rejected, rationale = record.get("rejectedAlternative"), record.get("rationale")
    reason = " ".join(map(str, filter(None, [rationale, rejected and f"Rejected: {rejected}"])))
    return [Lesson(record["statement"], reason=reason or None).fitted()]


def _memories() -> Path:
    return (_state_folder() or settings_folder()) / "memories"


def _state_folder() -> Path | None:
    """Return omp's XDG state folder. omp uses it only if it exists, and the user has not chosen another
    folder.
    """
    agent, state = settings_folder(), os.environ.get("XDG_STATE_HOME")
    profile = agent.parts[-3:-1] if agent.parent.parent.name == "profiles" else ()
    if not state or (os.environ.get("PI_CODING_AGENT_DIR") and not profile):
        return None
    folder = Path(state, "omp", *profile)
    return folder if folder.is_dir() else None


def _named(parent: Path, names: set[str]) -> list[Path]:
    return sorted(child for child in parent.iterdir() if child.name in names) if parent.is_dir() else []


def _dashed(folder: Path) -> str:
    return "--{}--".format(re.sub(r"[/\\:]", "-", str(folder).removeprefix("/")))


def _bank_of(folder: Path) -> str:
    return _limited(f"{_bank_name(folder.name) or 'default'}-{bun_hash(str(folder))}")


def _bank_name(text: str) -> str:
    return _limited(re.sub(r"[^a-zA-Z0-9_-]+", "-", text).strip("-"))


def _limited(name: str) -> str:
    if len(name) <= _BANK_NAME_LENGTH:
        return name
    tail = bun_hash(name)
    return f"{name[: _BANK_NAME_LENGTH - 1 - len(tail)].rstrip('-')}-{tail}"
