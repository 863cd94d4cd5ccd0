"""What some rules are about, and how past sessions would have fared if the rules were in another place.

A session "needed" a text if it edited a file or ran a command that the text names. That shows the session's
topic. It does not show that the text helped, so it is never a reason to delete anything.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, block_lines, prose_of
from rematch_git.rules.rule import Rule
from rematch_git.rules.told import first_call_on
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.session import Ending
from rematch_git.trimming.staying import WORDS, is_command

_BARE_PATH = re.compile(r"(?<![\w/.`-])[\w.-]+/[\w./-]*")
_NO_CODE = re.compile(r"(?i)(?:^|/)(?:\.|(?:docs?|documentation)/)")
_WORD = re.compile(r"[^\W_]+")
_SUBCOMMAND = re.compile(r"([a-z][\w-]*) [a-z][\w-]*(?: |$)")
_COMMAND_WORDS = 3
_LISTED = 3  # lines of a shell block that make a program known, such as the project's own


@dataclass(frozen=True, slots=True)
class Topic:
    paths: frozenset[str] = frozenset()  # files, and folders with a slash at their end
    commands: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.paths or self.commands)


class Names:
    """Looks up the names in a text among the project's files. A name that fits several is left out."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = sorted(files)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for file in self.files:
            folder, name = posixpath.split(file)
            self._by_name[name].add(file)
            while folder and f"{folder}/" not in self._by_name[posixpath.basename(folder)]:
                self._by_name[posixpath.basename(folder)].add(f"{folder}/")
                folder = posixpath.dirname(folder)

    def paths_in(self, text: str) -> set[str]:
        prose = prose_of(text)
        names = [*CODE_SPAN.findall(prose), *_BARE_PATH.findall(CODE_SPAN.sub("", prose))]
        return set(filter(None, map(self._path, names)))

    def folders_called(self, heading: str, topic: Topic) -> list[str]:
        """The outermost folders with a name from the heading, as `src/billing/` for "Billing rules".

        One word in common may be chance, as `chat/tools/` for "Supported source tools". So the path must have
        the heading's other words too, or the text must name something in the folder.
        """
        said = _WORD.findall(heading.lower())
        pairs = [mark.join(pair) for pair in pairwise(said) for mark in "-_"]
        telling = {word for word in said if not WORDS.phrases("heading-fillers").fullmatch(word)}

        def is_meant(folder: str) -> bool:
            has_all = telling and telling <= {*_WORD.findall(folder.lower())}
            return bool(has_all) or any(path.startswith(folder) for path in topic.paths)

        for names in (pairs, said):
            found = {path for name in names for path in self._folders.get(name, ()) if is_meant(path)}
            if found:
                depth = min(path.count("/") for path in found)
                return sorted(path for path in found if path.count("/") == depth)
        return []

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        """By their names in lower case. Hidden folders and those of documents are left out."""
        folders: dict[str, list[str]] = defaultdict(list)
        for name, paths in self._by_name.items():
            folders[name.lower()] += (p for p in paths if p.endswith("/") and not _NO_CODE.search(p))
        return folders

    def below(self, paths: Iterable[str]) -> list[str]:
        """These files, and the files in these folders."""
        wanted = set(paths)
        folders = tuple(path for path in wanted if path.endswith("/"))
        return [file for file in self.files if file in wanted or file.startswith(folders)]

    def topic_of(self, rules: Iterable[Rule]) -> Topic:
        """It leaves out what a text names in passing, since that would make every session need it."""
        paths, headed, commands = set[str](), set[str](), set[str]()
        with_paths = with_commands = 0
        for rule in rules:
            headed |= self.paths_in(rule.headings[-1]) if rule.headings else set()
            named, run = self.paths_in(rule.text), _commands_in(rule.text)
            paths, with_paths = paths | named, with_paths + bool(named)
            commands, with_commands = commands | run, with_commands + bool(run)
        # A folder that holds another of the paths only says where that one is.
        above = {path for path in paths if any(other != path and other.startswith(path) for other in paths)}
        paths = {path for path in (paths - above) | headed if not path.endswith(".md")}
        return Topic(frozenset(paths), frozenset(commands if 2 * with_commands >= with_paths else ()))

    def _path(self, name: str) -> str | None:
        if "/" not in name and "." not in name:
            return None
        name = re.sub(r"/\*.*", "", name.removeprefix("./")).rstrip("/.")
        known = self._by_name.get(posixpath.basename(name), ())
        exact = [path for path in known if path.rstrip("/") == name]
        found = exact or [path for path in known if path.rstrip("/").endswith(f"/{name}")]
        return found[0] if len(found) == 1 else None


def _commands_in(text: str) -> set[str]:
    """Git's are left out, since nearly every session runs them."""
    lines = [line for block in FENCE.finditer(text) for line, _ in block_lines(block)]
    codes = (code for code in (*CODE_SPAN.findall(prose_of(text)), *lines) if not code.startswith("git "))
    programs = Counter(found[1] for found in map(_SUBCOMMAND.match, lines) if found)
    own = {name for name, count in programs.items() if count >= _LISTED}
    own = {name for name in own if not WORDS.phrases("shell-programs").fullmatch(name)}
    commands = (code for code in codes if " " in code and (is_command(code) or code.partition(" ")[0] in own))
    return {" ".join(code.split()[:_COMMAND_WORDS]) for code in commands}


class History:
    """The past sessions whose tool calls are known."""

    def __init__(self, digests: Sequence[Digest]) -> None:
        self.digests = [digest for digest in digests if digest.steps is not None]
        self.loads = cache(self._loads)
        self.needs = cache(self._needs)

    def late(self, topic: Topic, globs: tuple[str, ...]) -> int:
        """How many sessions needed the text before a file that the globs match would have brought it in."""
        loads = self.loads(globs)
        return sum(loads.get(session, call) >= call for session, call in self.needs(topic).items())

    def _loads(self, globs: tuple[str, ...]) -> dict[str, int]:
        """For each session that would have got the text, the call after which it would have had it."""
        calls = ((digest.session, first_call_on(globs, digest)) for digest in self.digests)
        return {session: call for session, call in calls if call is not None}

    def _needs(self, topic: Topic) -> dict[str, int]:
        """For each session that needed the text, the first call at which it did."""
        folders = tuple(path for path in topic.paths if path.endswith("/"))
        found = {}
        for digest in self.digests if topic else ():
            for number, call in enumerate(digest.calls):
                edited = call.edited if call.ending is Ending.OK else ()
                if any(path in topic.paths or path.startswith(folders) for path in edited) or (
                    call.command and any(command in call.command for command in topic.commands)
                ):
                    found[digest.session] = number
                    break
        return found
