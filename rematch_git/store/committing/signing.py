"""Writes a commit object, and signs it if the user's commits are signed.

In the background it never prompts.
"""

import subprocess
from collections.abc import Sequence
from pathlib import PurePath

from rematch_git.store.git import Git, GitError

_PATIENCE = 20  # seconds; a hardware key that waits for a touch never answers
_PROGRAMS = {"openpgp": "gpg", "x509": "gpgsm", "ssh": "ssh-keygen"}


def write_commit(git: Git, tree: str, parents: Sequence[str], message: str, *, typed: bool) -> str:
    arguments = ["-c", "i18n.commitEncoding=UTF-8", "commit-tree", tree]
    arguments += [word for parent in parents for word in ("-p", parent)]
    body = (message.rstrip("\n") + "\n").encode(errors="replace")
    if git.ask("config", "--type=bool", "commit.gpgSign") != "true":
        return git.text(*arguments, stdin=body)
    try:  # commit-tree ignores commit.gpgSign
        if typed:
            return git.run(*arguments, "-S", stdin=body, may_prompt=True).decode().strip()
        _require_unlocked_key(git)
        silent = git.using(SSH_ASKPASS_REQUIRE="never", SSH_ASKPASS="", DISPLAY="")
        return silent.run(*arguments, "-S", stdin=body, timeout=_PATIENCE).decode().strip()
    except GitError as error:
        raise GitError(f"commit.gpgSign is set and signing failed ({error}); unlock the key") from None


def _require_unlocked_key(git: Git) -> None:
    """Raise if signing would prompt.

    Git cannot stop gpg-agent from opening a window, so we try a test signature.
    """
    kind = git.ask("config", "gpg.format") or "openpgp"
    program = git.ask("config", "--type=path", f"gpg.{kind}.program")
    if kind == "openpgp":
        program = program or git.ask("config", "--type=path", "gpg.program")
    program = program or _PROGRAMS.get(kind, kind)
    if kind == "ssh":
        if PurePath(program).stem != "ssh-keygen":
            raise GitError(f"{PurePath(program).name} may prompt, so it is not used in the background")
        return
    key = git.ask("config", "user.signingKey") or git.text("var", "GIT_COMMITTER_IDENT").rsplit(" ", 2)[0]
    try:
        subprocess.run(
            [program, "--status-fd=2", "-bsau", key, "--batch", "--no-tty", "--pinentry-mode=error"],
            cwd=git.top,
            input=b"",
            capture_output=True,
            timeout=_PATIENCE,
            start_new_session=True,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        raise GitError(f"{PurePath(program).name} cannot sign without asking") from None
