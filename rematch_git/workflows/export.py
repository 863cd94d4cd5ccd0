"""Writing entries where agents find them without rematch.

The files are the only record of what is exported: each lesson in them ends in a marker that names its trial.
"""

import os
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from rematch_git.base.errors import RematchError
from rematch_git.entries.approval import awaits_approval, in_effect
from rematch_git.entries.decision import Status
from rematch_git.entries.export_files import runs_a_command
from rematch_git.entries.library import Library, Trial
from rematch_git.entries.skill import PREFIX, has_skill
from rematch_git.hosts import HOSTS, export_targets, exports
from rematch_git.hosts.export_targets import BLOCKS, PLACES, SKILLS, Target
from rematch_git.sessions.delivery import trials_in
from rematch_git.store.approvals import approved
from rematch_git.store.exported_files import ExportedBlock, ExportedFolder
from rematch_git.store.repository import Repository

REFRESH = "run `rematch export`"


@dataclass(frozen=True, slots=True)
class Export:
    """What one export target holds after the export."""

    target: Target
    place: str
    entries: tuple[str, ...]
    dropped: tuple[str, ...]  # entries that it held before
    changed: tuple[str, ...]  # files that were, or would be, written or removed
    notes: tuple[str, ...]
    read_by: tuple[str, ...] = ()  # the hosts that read it when started at the top; empty after a dry run


def export(
    repo: Repository,
    targets: Sequence[Target] = (),
    ids: Sequence[str] = (),
    *,
    on_trial: bool = False,
    remove: bool = False,
    dry_run: bool = False,
) -> list[Export]:
    """Export the kept entries and those in `ids`. The default targets are those in use, or else AGENTS.md."""
    if personal := sorted(repo.view().personal_ids.intersection(ids)):
        name = personal[0]
        raise RematchError(f"{name} is personal, and an export is shared; first run `rematch promote {name}`")
    library, approvals = repo.view(personal=False).library, approved(repo)
    for trial in map(library.__getitem__, ids):
        if trial.status.archived:
            name = trial.entry.id
            raise RematchError(f"{name} is {trial.status}; `rematch revive {name}` before you export it")
    named = {trial.entry.id for trial in library} if on_trial else set(ids)
    plans = []
    for target in dict.fromkeys(targets or targets_in_use(repo) or [Target.AGENTS_MD]):
        place = _place(repo, target)
        held = place.trials()
        for name in () if remove else {key.partition("@")[0] for key in held}:
            if name in library.unreadable:
                raise RematchError(f"{library.unreadable[name]}; fix it, or the export would lose {name}")
        trials = [] if remove else _wanted(library, held, named)
        notes = [note for trial in trials if (note := _note(trial, target, approvals))]
        trials = [trial for trial in trials if not _obstacle(trial, target, approvals)]
        changes = place.changes(_content(trials, target, approvals))
        entries = tuple(trial.entry.id for trial in trials)
        dropped = tuple(sorted({key.partition("@")[0] for key in held} - set(entries)))
        notes += _hiding(repo, target) if trials else []
        uncounted = (t for t in trials if t.status is Status.PROVISIONAL and not t.entry.expect)
        if paused := [trial.entry.id for trial in uncounted if trial.key not in held]:
            notes.append(f"sessions that read the export are not counted for {', '.join(paused)}")
        plans.append(
            (place, changes, Export(target, PLACES[target], entries, dropped, tuple(changes), tuple(notes)))
        )
    if dry_run:
        return [result for _, _, result in plans]
    for place, changes, _ in plans:
        place.apply(changes)
    return [_with_readers(repo, result) for _, _, result in plans]


def targets_in_use(repo: Repository) -> list[Target]:
    """Return the targets that hold an export. CLAUDE.md is left out if it is a link to AGENTS.md."""
    used = [target for target in Target if _place(repo, target).trials()]
    return list({(repo.top / PLACES[target]).resolve(): target for target in reversed(used)}.values())[::-1]


def exported_now(repo: Repository) -> dict[str, float]:
    """Each trial that the working tree exports, with the time at which its place last changed."""
    return {
        trial: (repo.top / PLACES[target]).stat().st_mtime
        for target in targets_in_use(repo)
        for trial in _place(repo, target).trials()
    }


def stale_exports(repo: Repository, library: Library) -> list[str]:
    """One line for each exported lesson that has since been edited, archived or removed, or is unsafe."""
    return [f"{path} {cause}; {REFRESH}" for path, cause in stale_files(repo, library)]


def stale_files(repo: Repository, library: Library) -> list[tuple[str, str]]:
    """Return the path of each outdated or unsafe export, and what is wrong with it."""
    live = {trial.key for trial in library if not trial.status.archived}
    return [
        (PLACES[target], f"still holds the entry {key.partition('@')[0]}, which was since edited or ended")
        for target in targets_in_use(repo)
        for key in _place(repo, target).trials()
        if key not in live
    ] + [
        (file.relative_to(repo.top).as_posix(), "makes an agent run a command unasked")
        for target in SKILLS
        for file in sorted((repo.top / PLACES[target]).glob(f"{PREFIX}*/SKILL.md"))
        if trials_in(text := file.read_text("utf-8", "replace"), "exported") and runs_a_command(text)
    ]


def _place(repo: Repository, target: Target) -> ExportedBlock | ExportedFolder:
    return (ExportedBlock if target in BLOCKS else ExportedFolder)(repo.top, PLACES[target])


def _wanted(library: Library, held: Container[str], named: Container[str]) -> list[Trial]:
    """Choose the entries to export. One that was exported by name stays until an edit starts a new trial."""
    return [
        trial
        for trial in library
        if not trial.status.archived
        and (trial.status is Status.KEPT or trial.entry.id in named or trial.key in held)
    ]


def _obstacle(trial: Trial, target: Target, approvals: Container[str]) -> str | None:
    entry = trial.entry
    if entry.in_place:
        return f"it is in {entry.in_place} already"
    if entry.branch:
        return f"it is for the branch {entry.branch}; `rematch promote {entry.id}` shares it"
    if entry.families:
        return "it is only for some model families, and a file reaches them all"
    if has_skill(entry) and target not in SKILLS:
        return "it is a procedure; export it with `--to skills`"
    if entry.script and awaits_approval(entry, approvals):
        return f"its script awaits `rematch approve {entry.id}`"
    return None


def _note(trial: Trial, target: Target, approvals: Container[str]) -> str | None:
    entry = trial.entry
    if obstacle := _obstacle(trial, target, approvals):
        return f"{entry.id} is left out: {obstacle}"
    guard = in_effect(entry, approvals).guard
    if entry.guard and not (guard and export_targets.carries(target, guard)):
        return f"{entry.id} goes without its guard, which works only with rematch"
    return None


def _content(trials: list[Trial], target: Target, approvals: Container[str]) -> dict[str, str]:
    content: dict[str, str] = {}
    for trial in trials:
        content |= export_targets.content_of(trial, in_effect(trial.entry, approvals).guard, target)
    return content


def _hiding(repo: Repository, target: Target) -> list[str]:
    """Warn if creating AGENTS.md or CLAUDE.md would hide the other, since most hosts read only one
    of them.
    """
    if target not in BLOCKS or (repo.top / PLACES[target]).exists():
        return []
    other = next(block for block in BLOCKS if block is not target)
    losers = " and ".join(
        ", ".join(export_targets.hidden_from(PLACES[target], PLACES[other])).rsplit(", ", 1)
    )
    note = (
        f"the new {PLACES[target]} hides {PLACES[other]} from {losers}; "
        f"to avoid that, run `rematch export --remove --to {target}` and `rematch export --to {other}`"
    )
    return [note] if (repo.top / PLACES[other]).exists() else []


def _with_readers(repo: Repository, result: Export) -> Export:
    place, top = (repo.top / result.place).resolve(), str(repo.top)
    readers, notes = [], list(result.notes)
    for host in HOSTS:
        here, elsewhere = set[str](), set[str]()
        for file, trials in exports.exported_by_file(host, top, top).items():
            if os.path.commonpath([place, os.path.realpath(file)]) == str(place):
                here.update(trials)
            # A host loads only one of two skills with the same name, so those are not duplicates.
            elif not (result.target in SKILLS and file.endswith("SKILL.md")):
                elsewhere.update(trials)
        if here:
            readers.append(host)
        if here & elsewhere:
            notes.append(f"{host} gets some of these from another export too; `--remove` one of the two")
    return replace(result, read_by=tuple(readers), notes=tuple(notes))
