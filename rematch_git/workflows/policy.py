"""Reading and changing the policy by the dotted names of its settings."""

import msgspec

from rematch_git.base.errors import RematchError
from rematch_git.entries.policy import Policy
from rematch_git.store.formats.policy_file import parse_policy, setting_named, with_setting
from rematch_git.store.location import POLICY
from rematch_git.store.repository import Repository
from rematch_git.store.revisions import remotes_of
from rematch_git.workflows.lifecycle import change_file


def settings_of(policy: Policy) -> dict[str, object]:
    settings: dict[str, object] = {}
    for name, value in msgspec.to_builtins(policy).items():
        section = (
            {f"{name}.{key}": inner for key, inner in value.items()}
            if isinstance(value, dict)
            else {name: value}
        )
        settings |= {key: ", ".join(v) if isinstance(v, list | tuple) else v for key, v in section.items()}
    return settings


def change_policy(repo: Repository, key: str, value: str, message: str | None = None) -> None:
    """Change one setting in the policy file, keeping its comments. Nothing is committed."""
    with repo.lock():
        view, before = repo.view(personal=False), repo.read(POLICY)
        if before is None:  # a second policy file would conflict with the first in a merge
            raise RematchError(
                f"this branch has no {POLICY}; merge a branch that has one, or run `rematch init`"
            )
        after = with_setting(before, POLICY, key, value)
        old, new = view.policy.entries_dir, parse_policy(after, POLICY)[0].entries_dir
        if new != old and any(repo.read(path) for path in view.entry_paths.values()):
            raise RematchError(f"the entries are still in {old}; first `git mv {old} {new}`")
        if setting_named(key) == "commit":  # see `commits_in_background`
            is_auto = parse_policy(after, POLICY)[0].commit == "auto"
            repo.settings.set("commit", "auto" if is_auto and remotes_of(repo.git) else None)
        if after != before:
            change_file(repo, POLICY, after, message or f"rematch: set {setting_named(key)}")
