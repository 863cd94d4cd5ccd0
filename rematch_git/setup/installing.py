"""`rematch init` and `uninstall`: sets up a repository, its clone and the user's agents, and undoes that."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rematch_git import shipped_files
from rematch_git.base.errors import RematchError
from rematch_git.entries.policy import Policy
from rematch_git.hosts import HOSTS, host_named, setups
from rematch_git.store import installation, revisions
from rematch_git.store.committing import lfs, staging, waiting
from rematch_git.store.formats.formatter_header import with_header
from rematch_git.store.formats.policy_file import policy_bytes
from rematch_git.store.hooks import git_hooks
from rematch_git.store.journal import FileKind
from rematch_git.store.location import POLICY
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import admit_unseen
from rematch_git.workflows.briefing import already_told, in_use, refresh_briefing
from rematch_git.workflows.catch_up import watch_from_now
from rematch_git.workflows.committing import Committed, commit_changes
from rematch_git.workflows.delivery_checks import expect_entries_from_now

MESSAGE = "rematch: set up"
_COMMIT_MODES = {
    "ride": "rematch will add its results to your next commit, and not make commits in the background.",
    "auto": "This repository has no remote, so rematch will commit its decisions in the background.",
}


@dataclass(slots=True)
class SetupChanges:
    lines: list[str] = field(default_factory=list)  # what was changed, file by file
    summary: list[str] = field(default_factory=list)  # the same in a few lines, for `init` to print
    problems: list[str] = field(default_factory=list)  # what could not be changed
    paths: list[str] = field(default_factory=list)  # files for the commit

    def tell(self, *lines: str) -> None:
        """Add lines that belong in the summary too."""
        self.lines += lines
        self.summary += lines


def own_command() -> list[str]:
    """Return the command with which hosts and Git start this installation, whatever their PATH."""
    return installation.command()


def set_up_repository(repo: Repository, changes: SetupChanges, *, builtins: bool = True) -> None:
    """Write the files that a repository needs once. What is there stays as it is."""
    with repo.lock():
        # An earlier run may have been stopped at a question, or could not commit.
        changes.paths += [file.path for file in waiting.reconcile(repo) if file.message.strip() == MESSAGE]
        if not repo.view().has_policy:
            if staging.in_commit(repo.git, staging.head_of(repo.git), [POLICY]):
                remedy = f"run `git checkout HEAD -- {POLICY}`, or commit its removal to start afresh"
                raise RematchError(f"this branch has a policy that the working tree lacks; {remedy}")
            policy = Policy(
                commit="ride" if revisions.remotes_of(repo.git) else "auto", entries_dir=_free_folder(repo)
            )
            if policy.entries_dir != Policy().entries_dir:
                changes.tell(
                    f"Entries go to {policy.entries_dir}, because the folder `entries` holds other files."
                )
            for shipped in sorted(shipped_files.ENTRIES.glob("*.yaml")) if builtins else ():
                _add_file(
                    repo, changes, f"{policy.entries_dir}/{shipped.name}", with_header(shipped.read_bytes())
                )
            _add_file(repo, changes, POLICY, with_header(policy_bytes(policy)))
            lessons = f", and three built-in lessons to {policy.entries_dir}/" if builtins else ""
            changes.summary.append(f"Wrote your team's settings to {POLICY}{lessons}.")
            changes.tell(_COMMIT_MODES[policy.commit])
        _add_file(repo, changes, lfs.ATTRIBUTES, (shipped_files.HOOKS / "gitattributes").read_bytes())
        changes.summary = changes.summary or list(changes.lines)
        if mended := lfs.mend(repo, fetch=True):
            changes.tell("Took the counters out of Git LFS.")
            changes.paths += [file.path for file in mended]
        if not repo.settings.enabled:
            switch_on(repo)
            changes.tell("Turned rematch on in this clone.")
        if repo.settings.trusted:
            repo.settings.set("trusted", None)
            changes.tell("Agents get the entries of your working tree again.")


def set_up_unattended(repo: Repository, revision: str, changes: SetupChanges) -> None:
    """Turn rematch on for an agent in CI, with the entries that `revision` has now. No file is changed."""
    if not (commit := revisions.find_commit(repo.git, revision)):
        branch = revision.removeprefix("origin/") if revision.startswith("origin/") else "BRANCH"
        raise RematchError(
            f"this clone has no {revision}; if it is shallow, first run "
            f"`git fetch --depth 1 origin {branch}:refs/remotes/origin/{branch}`"
        )
    view = repo.at(commit)
    if not view.has_policy:
        raise RematchError(f"{revision} has no {POLICY}; run `rematch init` in your own clone, and push that")
    with repo.lock():
        repo.settings.set("trusted", commit)
        switch_on(repo)
    set_up_hooks(repo, changes, wanted=False)
    changes.problems += map(str, view.problems)
    entries = [trial.entry for trial in in_use(view, unadmitted=True)]
    enforced = sum(bool(entry.enforcement) for entry in entries)
    changes.tell(
        f"Agents in this clone get the entries of {revision} at {commit[:7]}, whatever is checked out: "
        f"{len(entries)} in use, {enforced} of them enforced."
    )


def _free_folder(repo: Repository) -> str:
    """Choose the entries' folder: `entries`, unless the project keeps other files there."""
    view = repo.view(personal=False)
    ours = {*view.entry_paths.values(), *view.decisions_by_path}
    found = repo.tree().listing("entries")
    taken = not ours and any(not path.rpartition("/")[2].startswith(".") for path in found)
    return ".rematch/entries" if taken else "entries"


def _add_file(repo: Repository, changes: SetupChanges, path: str, body: bytes) -> None:
    if repo.read(path) is None:
        waiting.write_file(repo, path, FileKind.CHANGE, body, MESSAGE)
        changes.lines.append(f"Wrote {path}.")
        changes.paths.append(path)


def set_up_hooks(repo: Repository, changes: SetupChanges, *, wanted: bool = True) -> None:
    """Install the Git hooks.

    If they are not wanted, record that, so that `doctor` does not report them missing.
    """
    if not wanted:
        if repo.settings.get("hooks") is None:
            repo.settings.set("hooks", "false")
        return
    repo.settings.set("hooks", "true")
    try:
        lines = git_hooks.install(repo.git, own_command())
        changes.lines += lines
        changes.summary += _hooks_in_one_line(lines)
        for path in git_hooks.files_to_commit(repo.git):
            waiting.write_file(repo, path, FileKind.CHANGE, repo.read(path) or b"", MESSAGE)
            changes.paths.append(path)
    except (RematchError, OSError) as error:
        changes.problems.append(f"the Git hooks were not installed: {error}")


def _hooks_in_one_line(lines: list[str]) -> list[str]:
    """Anything unusual that was done to a hook keeps its own line."""
    usual = "Added rematch to the Git hook "
    hooks = [line.removeprefix(usual).removesuffix(".") for line in lines if line.startswith(usual)]
    if len(hooks) < 2 or len({os.path.dirname(hook) for hook in hooks}) > 1:
        return lines
    *others, last = map(os.path.basename, hooks)
    added = f"Added rematch to the Git hooks {', '.join(others)} and {last}, in {os.path.dirname(hooks[0])}."
    return [added, *(line for line in lines if not line.startswith(usual))]


def set_up_hosts(hosts: Sequence[str], changes: SetupChanges, *, with_skill: bool = True) -> None:
    for host in hosts:
        try:
            adapter, skill = setups.install(host, own_command()), []
        except (RematchError, OSError) as error:
            changes.problems.append(f"the adapter for {host} was not installed: {error}")
            continue
        try:
            skill = setups.skill_of(host).install(own_command()) if with_skill else []
        except (RematchError, OSError) as error:
            changes.problems.append(f"the /rematch skill for {host} was not installed: {error}")
        changes.lines += adapter + skill
        title = host_named(host).title
        if adapter:
            also = ", and gave it the /rematch skill" if skill else ""
            changes.summary.append(f"Connected {title} in {_from_home(setups.place_of(host))}{also}.")
        elif skill:
            changes.summary.append(f"Updated the /rematch skill for {title}.")


def _from_home(path: Path) -> Path:
    return "~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path


def set_up_forge(
    repo: Repository, forge: str, changes: SetupChanges, source: str | None = None, *, weekly: bool = False
) -> None:
    from rematch_git.setup import ci_jobs

    files = ci_jobs.install(repo, forge, source, weekly=weekly)
    if source and not files:
        changes.tell(
            "The CI job exists already. To install rematch from elsewhere, change REMATCH_PACKAGE in its "
            "file."
        )
    for path, body in files.items():
        if repo.read(path) != body:
            waiting.write_file(repo, path, FileKind.CHANGE, body, MESSAGE)
            changes.tell(f"Wrote {path}.")
            changes.paths.append(path)
    if advice := ci_jobs.left_to_do(repo, forge):
        changes.tell(*advice.splitlines())
    if ci_jobs.GITLAB_WEEKLY in files:
        changes.tell(ci_jobs.GITLAB_SCHEDULE)


def finish(repo: Repository, changes: SetupChanges, *, commit: bool = True) -> Committed:
    """Admit the entries, and commit all that was written as one."""
    with repo.lock():
        admit_unseen(repo)
        view = repo.view()
        already_told(repo, view.library.decisions)
        admissions = [
            p for p, d in view.decisions_by_path.items() if view.entry_paths.get(d.entry) in changes.paths
        ]
        committed = commit_changes(repo, changes.paths + admissions) if commit else Committed()
        refresh_briefing(repo)
        return committed


def switch_on(repo: Repository) -> None:
    with repo.lock():
        if not repo.settings.enabled:
            watch_from_now(repo)
            expect_entries_from_now(repo)
            repo.settings.set("enabled", "true")


def switch_off(repo: Repository) -> None:
    repo.settings.set("enabled", "false")


def uninstall(repo: Repository | None, hosts: Sequence[str] = tuple(HOSTS)) -> SetupChanges:
    """Remove what `init` installed. Entries, counters and the journal stay."""
    changes = SetupChanges()
    for host in hosts:
        try:
            changes.lines += setups.uninstall(host)
        except (RematchError, OSError) as error:
            changes.problems.append(f"the adapter for {host} was not removed: {error}")
        try:
            changes.lines += setups.skill_of(host).uninstall()
        except (RematchError, OSError) as error:
            changes.problems.append(f"the /rematch skill for {host} was not removed: {error}")
    if repo:
        changes.lines += git_hooks.uninstall(repo.git)
        repo.settings.set("hooks", None)
        repo.settings.set("trusted", None)
        if repo.settings.get("enabled"):
            repo.settings.set("enabled", None)
            changes.lines.append("Turned rematch off in this clone.")
    return changes
