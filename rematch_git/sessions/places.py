"""Following where a session's calls run: in which worktree, in which folder of it, and on which branch."""

import posixpath
import re
from collections.abc import Callable, Sequence

from rematch_git.sessions.session import Call, Ending
from rematch_git.sessions.shell import Command, moved
from rematch_git.sessions.steps import RAN, SKILL_ADDRESS, Where

# Agents make their worktrees here, and have often removed them again when the transcript is read.
_USUAL_WORKTREE = re.compile(r"(?:\.(?:claude|codex|cursor)/worktrees|\.worktrees)/[^/]+/")
_HOME = re.compile(r"/(?:home|Users)/[^/]+|/root")
_TOP = re.compile(r"(?:\$\(|`)git rev-parse --show-toplevel[)`]|\$\{?CLAUDE_PROJECT_DIR\}?")
_FOLDER_OPTIONS = {
    "bun": ("--cwd",),
    "git": ("-C",),
    "go": ("-C",),
    "make": ("-C", "--directory"),
    "npm": ("--prefix", "-C"),
    "pnpm": ("-C", "--dir"),
    "poetry": ("-C", "--directory"),
    "uv": ("--directory", "--project"),
    "yarn": ("--cwd",),
}
_NEW_BRANCH = ("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")
_FILE = re.compile(r"^\.|\.[A-Za-z]\w{0,4}$|[*]|/$")
_PUSH_REPORT = re.compile(r"(?m)^To \S+\r?\n.{0,60}? (\S+) -> (\S+)")
_NO_BRANCH = re.compile(r"[$`~^]|@\{|^[0-9a-f]{7,}$|^(?:origin|upstream|refs)/|HEAD$|^v?\d+\.\d")


class Places:
    """Give it the calls of one session, in the order of time.

    `branch` is the one that the session started on. A hook gives `branch_of`, which asks a worktree itself.
    """

    def __init__(
        self, cwd: str, tops: Sequence[str], branch: str = "", branch_of: Callable[[str], str] | None = None
    ) -> None:
        self._cwd = cwd.replace("\\", "/")
        self._tops = [top.replace("\\", "/").rstrip("/") for top in tops]
        self._branch_of = branch_of
        self._located: dict[str, tuple[str, str]] = {}
        self._home, folder = self.locate("_")
        self.start = Where(self._home, posixpath.dirname(folder), branch)
        self._branches = {self._home: branch} if branch else {}
        self._previous: dict[str, str] = {}  # where `git switch -` leads
        self._reported: dict[int, str] = {}  # by thread, the branch that the host last recorded

    def locate(self, path: str) -> tuple[str, str]:
        """The top of the worktree that holds a file, and its path there. Outside, "" and its full path."""
        if path not in self._located:
            self._located[path] = self._locate(path.replace("\\", "/"))
        return self._located[path]

    def follow(self, call: Call, commands: Sequence[Command]) -> tuple[Where, list[Where], list[int]]:
        """Where the call starts, where each command runs, and which of them work outside this repository."""
        self._take_reported_branch(call)
        start = self._where(call.folder)
        if not commands:
            return start, [], []
        before, made = dict(self._branches), set[str]()
        places, outside = [], []
        for index, command in enumerate(commands):
            folder, words = _folder_of(
                command, moved(call.folder, command.folder) if command.folder else call.folder
            )
            if folder and start.worktree:
                folder = _TOP.sub(lambda _: start.worktree, folder)
            if words[:2] == ("git", "init"):
                made.update(posixpath.normpath(moved(folder, name)) for name in ("", *words[2:]))
            where = self._where(folder)
            if folder and (
                posixpath.normpath(folder) in made or (where.folder is not None and not where.worktree)
            ):
                outside.append(index)
                where = Where(folder=where.folder)
            elif words[0] in ("git", "gh") and where.worktree:
                if pushed := _branch_pushed(words, call.output):
                    before[where.worktree] = self._branches[where.worktree] = pushed
                    where = self._where(folder)
                self._follow_git(words, folder, where)
            places.append(where)
        if self._branches != before and (call.ending is not Ending.OK or call.running):
            # A call that failed may have got as far as the switch, unless the switch was all that it did.
            is_unsure = call.ending in RAN and len(commands) > 1
            changed = (top for top, branch in self._branches.items() if before.get(top) != branch)
            self._branches = before | dict.fromkeys(changed if is_unsure else (), "")
        return start, places, outside

    def _locate(self, path: str) -> tuple[str, str]:
        """A worktree may lie inside another, so the deepest wins."""
        if path.startswith(SKILL_ADDRESS):
            return "", path
        is_full = path[1:3] == ":/" or path[:2] == "~/"
        full = posixpath.normpath(path if is_full else posixpath.join(self._cwd, path))
        names = [(top, top) for top in self._tops]
        if full.startswith("~/"):  # no transcript says where home was; it may be any folder above a worktree
            names = [(top, f"~{top[at:]}") for top in self._tops for at, c in enumerate(top) if c == "/"]
        elif home := _HOME.match(full):
            names += [(top, home[0] + top[1:]) for top in self._tops if top.startswith("~/")]
        inside = [(top, full[len(name) + 1 :]) for top, name in names if full.startswith(f"{name}/")]
        top, rest = min(inside, key=lambda each: len(each[1]), default=("", full))
        if top and (usual := _USUAL_WORKTREE.match(rest)):
            return f"{top}/{usual[0][:-1]}", rest[usual.end() :]
        return top, rest

    def _where(self, folder: str) -> Where:
        if "$" in folder or "`" in folder:
            return Where()
        top, path = self.locate(f"{folder}/_" if folder else "_")
        if top and self._branch_of and top not in self._branches:
            self._branches[top] = self._branch_of(top)
        return Where(top, path[:-2], self._branches.get(top, ""))

    def _take_reported_branch(self, call: Call) -> None:
        """A host's record can lag behind a switch, so it wins only when it changes or nothing is known."""
        if call.branch and self._where(call.folder).worktree == self._home:
            has_changed = self._reported.get(call.thread, call.branch) != call.branch
            if has_changed or not self._reported or not self._branches.get(self._home):
                self._branches[self._home] = "" if call.branch == "HEAD" else call.branch
            self._reported[call.thread] = call.branch

    def _follow_git(self, words: tuple[str, ...], folder: str, where: Where) -> None:
        branch = None
        if words[1:3] == ("worktree", "add"):
            self._add_worktree(words[3:], folder)
        elif words[:3] == ("gh", "pr", "checkout") or (words[1:3] == ("pr", "merge") and _deletes(words)):
            branch = ""
        elif words[1:3] in (("branch", "-m"), ("branch", "-M")) and words[3:-1] in ((), (where.branch,)):
            branch = words[-1]
        elif words[:2] in (("git", "switch"), ("git", "checkout")):
            branch = _switched_to(words[1], words[2:], self._previous.get(where.worktree, ""))
        if branch is not None:
            self._previous[where.worktree], self._branches[where.worktree] = where.branch, branch

    def _add_worktree(self, arguments: Sequence[str], folder: str) -> None:
        new, operands = _new_branch_and_operands(arguments)
        if not operands or re.search("[$`]", path := moved(folder, operands[0])):
            return
        top = posixpath.normpath(moved(self._cwd, path))
        self._tops.append(top)
        self._located.clear()
        branch = new or (operands[1] if operands[1:] else posixpath.basename(top))
        is_detached = "--detach" in arguments or "-d" in arguments or _NO_BRANCH.search(branch)
        self._branches[top] = "" if is_detached else branch


def _folder_of(command: Command, folder: str) -> tuple[str, tuple[str, ...]]:
    """The folder that a command works in, as in `git -C web`, and its words without that option."""
    words = (command.program, *command.words[1:])
    options = _FOLDER_OPTIONS.get(words[0], ())
    at = 1
    while options and at < len(words) and words[at] != "--":
        name, has_value, value = words[at].partition("=")
        if name in options and (has_value or words[at + 1 :]):
            folder = moved(folder, value if has_value else words[at + 1])
            words = (*words[:at], *words[at + (1 if has_value else 2) :])
        elif words[0] != "git":
            at += 1
        elif name.startswith("-"):  # Git's own options stand before its subcommand
            words = (*words[:at], *words[at + (2 if name == "-c" else 1) :])
        else:
            break
    return folder, words


def _branch_pushed(words: tuple[str, ...], output: str) -> str:
    """The current branch, if Git's report of pushing it names it. The user may have switched unseen."""
    operands = [word for word in words[2:] if not word.startswith("-")]
    pushes_others = {"--all", "--branches", "--mirror", "--tags"}.intersection(words)
    if words[:2] != ("git", "push") or operands[1:] not in ([], ["HEAD"]) or pushes_others:
        return ""
    reports = _PUSH_REPORT.findall(output)
    if len(reports) != 1:
        return ""
    source, target = reports[0]
    return str(target if source == "HEAD" else source)


def _switched_to(verb: str, arguments: Sequence[str], previous: str) -> str | None:
    """The branch after `git switch` or `git checkout`: "" if it is not known, None if it stays the same."""
    new, operands = _new_branch_and_operands(arguments)
    if new:
        return "" if "$" in new else new
    if "--detach" in arguments or "-d" in arguments:
        return ""
    restores = {"--", "-p", "--patch", "--ours", "--theirs"}.intersection(arguments)
    if len(operands) != 1 or (verb == "checkout" and (restores or _FILE.search(operands[0]))):
        return None
    if "-t" in arguments or "--track" in arguments:
        return operands[0].partition("/")[2]
    return previous if operands[0] == "-" else "" if _NO_BRANCH.search(operands[0]) else operands[0]


def _new_branch_and_operands(arguments: Sequence[str]) -> tuple[str, list[str]]:
    new, operands, words = "", [], iter(arguments)
    for word in words:
        if word in _NEW_BRANCH or re.fullmatch("-[qf]+[bBcC]", word):
            new = next(words, "")
        elif word == "-" or not word.startswith("-"):
            operands.append(word)
    return new, operands


def _deletes(words: Sequence[str]) -> bool:
    """`gh pr merge --delete-branch` leaves the branch that it deletes."""
    return "-d" in words or "--delete-branch" in words
