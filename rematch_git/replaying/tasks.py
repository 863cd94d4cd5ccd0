"""A replay's tasks: written ones, and moments from history with their files brought back."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.base.hashes import short_hash
from rematch_git.hosts import cutting, host_named, transcripts
from rematch_git.hosts.past_files import PastEdit, PastRead
from rematch_git.hosts.replaying import Record
from rematch_git.hosts.storage import LineFiles
from rematch_git.hosts.stores import tops_for
from rematch_git.replaying.moments import TOKENS_PER_TURN, LeftOut, Moment, Unusable, obstacle
from rematch_git.replaying.restoring import Files, changes_files, commits_earlier_work, restored
from rematch_git.replaying.treatment import Treatment
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.recording import INPUT_CHARACTERS
from rematch_git.sessions.session import Ending, Input
from rematch_git.sessions.steps import is_inside
from rematch_git.store import past_trees, revisions
from rematch_git.store.git import Git
from rematch_git.store.past_trees import Head
from rematch_git.store.repository import Repository

_TURNS = 6
_START_LAG = 30  # seconds by which a worker may note a session's start after its first prompt


@dataclass(frozen=True)
class ReplayTask:
    name: str  # stored in Git, so it never holds the prompt
    prompt: str
    commit: str
    branch: str
    tokens: int  # what one run may cost
    moment: Moment | None = None
    top: str = ""  # where the session had its worktree
    cwd: str = "."  # the session's folder, relative to `top`
    files: Mapping[str, str | None] = field(default_factory=dict)  # that differ from the commit
    prompt_at: float = 0.0

    def history(self) -> list[Record]:
        """What came before the prompt, in the host's own records."""
        if not self.moment or not self.moment.input:
            return []
        digest = self.moment.digest
        records = cutting.before(cutting.records_in(Path(digest.source)), self.prompt_at)
        return host_named(digest.host).replaying.cut(records)


def written(repo: Repository, prompt: str) -> ReplayTask:
    # Skip commits that hold only rematch's results. A replay resumes only if its starting commit is the same.
    if not (commit := past_trees.last_work(repo.git)):
        raise RematchError("a written task starts from HEAD, and there is no commit yet; commit first")
    return ReplayTask(
        f"written-{short_hash(prompt, 8)}", prompt, commit, repo.branch(), TOKENS_PER_TURN * _TURNS
    )


@dataclass(frozen=True)
class _Past:
    """What a session's transcript adds to its record."""

    top: str
    cwd: str
    inputs: Sequence[Input]
    touches: Sequence[PastEdit | PastRead]  # inside the worktree, and relative to its top
    is_whole: bool  # one file holds it from its start, so that it can be cut


class Restorer:
    """Turns moments into tasks for one host.

    It caches its work, since many lessons share the same moments.
    """

    def __init__(self, repo: Repository, host: str) -> None:
        self._repo, self._host = repo, host
        self._tops = [str(top) for top in repo.worktrees()]
        self._known: dict[str, ReplayTask | LeftOut] = {}
        self._pasts: dict[str, _Past | None] = {}
        self._moves = cache(lambda top: past_trees.moves_of_head(Git(top)) if top in self._tops else [])
        self._text_at = lru_cache(2_000)(partial(past_trees.text_at, repo.git))

    def task(self, lesson: Treatment, moment: Moment) -> ReplayTask | LeftOut:
        if why := obstacle(lesson, moment):
            return why
        if moment.name not in self._known:
            try:
                self._known[moment.name] = self._restore(moment)
            except Unusable as error:
                self._known[moment.name] = error.why
        found = self._known[moment.name]
        return replace(found, moment=moment, tokens=moment.tokens) if isinstance(found, ReplayTask) else found

    def _restore(self, moment: Moment) -> ReplayTask:
        digest, index = moment.digest, moment.input
        if index and digest.host != self._host:
            raise Unusable(LeftOut.OTHER_HOST)
        if digest.session not in self._pasts:
            self._pasts[digest.session] = self._read(digest)
        past = self._pasts[digest.session]
        if not past:
            if index or len(digest.inputs[0].text) >= INPUT_CHARACTERS:
                raise Unusable(LeftOut.GONE)
            at = next((call.at for call in digest.calls), 0) or digest.at.timestamp()
            past = _Past(str(self._repo.top), ".", [Input(digest.inputs[0].text, at=at)], (), True)
        prompt = past.inputs[index]
        if digest.inherited_calls or not prompt.text or (index and not (past.is_whole and prompt.at)):
            raise Unusable(LeftOut.NO_CUT)
        head = self._head(digest, past, prompt.at)
        files = self._files(moment, past, head)
        return ReplayTask(
            moment.name,
            prompt.text,
            head.commit,
            digest.branch,
            0,
            moment,
            past.top,
            past.cwd,
            files,
            prompt.at,
        )

    def _read(self, digest: Digest) -> _Past | None:
        try:
            session = transcripts.read(digest.source)
        except RematchError:
            return None
        inputs = [each for each in session.events if isinstance(each, Input) and not each.subagent]
        own = [each for each in inputs if not each.inherited]
        if [each.text[:INPUT_CHARACTERS] for each in own[: len(digest.inputs)]] != [
            s.text for s in digest.inputs
        ]:
            return None
        top = tops_for(session.cwd, self._tops)[-1]
        host = host_named(digest.host)
        try:
            records = cutting.records_in(Path(digest.source)) if host.replays else []
            touches = list(_inside(host.replaying.touches(records), session.cwd, top)) if records else []
        except (LookupError, TypeError, AttributeError):  # a record of a shape that this release has not met
            records, touches = [], []
        storage = host.transcripts
        in_one_file = isinstance(storage, LineFiles) and not storage.companions(Path(digest.source))
        is_whole = bool(records) and own == inputs and in_one_file
        return _Past(top, posixpath.relpath(session.cwd or top, top), own, touches, is_whole)

    def _head(self, digest: Digest, past: _Past, at: float) -> Head:
        heads = [head for head in self._moves(os.path.realpath(past.top)) if head.since <= at]
        start = past_trees.start_of(self._repo, digest.session)
        if start and start.since <= past.inputs[0].at + _START_LAG:
            heads.append(replace(start, since=min(start.since, past.inputs[0].at)))
        head = max(reversed(heads), key=lambda head: head.since, default=None)
        head = head or past_trees.last_commit(self._repo.git, digest.branch, at)
        if not head or not revisions.has_tree(self._repo.git, head.commit):
            raise Unusable(LeftOut.NO_COMMIT)
        return head

    def _files(self, moment: Moment, past: _Past, head: Head) -> Files:
        digest, at = moment.digest, past.inputs[moment.input].at
        # Git keeps whole seconds, and the command that moved HEAD began before that.
        commands = [time for time in changes_files(digest.calls) if time >= min(head.since + 1, at)]
        if any(time < at for time in commands):
            raise Unusable(LeftOut.COMMAND)
        done = [call for call in digest.calls if call.ending is Ending.OK]
        # Stop at the next changing command, subagent edit or prompt. Files may then differ in ways that we
        # cannot see.
        unseen = [call.at for call in done if call.thread and call.edited and call.at >= at]
        end = min(
            [*commands, *unseen, *(each.at for each in past.inputs[moment.input + 1 :])], default=float("inf")
        )
        touches = [touch for touch in past.touches if touch.at < end]
        ignored = self._repo.git.ignored({touch.path for touch in touches if isinstance(touch, PastRead)})
        known = Counter(
            each.path for each in touches if isinstance(each, PastEdit) and head.since <= each.at < at
        )
        earlier = [call for call in done if call.input < moment.input and call.at >= head.since]
        if Counter(path for call in earlier for path in call.edited) - known:
            raise Unusable(LeftOut.EDITS)
        touches = [touch for touch in touches if touch.path not in ignored]
        files, confirmed = restored(touches, partial(self._text_at, head.commit), head.since, at)
        turn = (call for call in digest.calls if call.input == moment.input)
        if not (head.clean or confirmed) or (not files and commits_earlier_work(turn)):
            raise Unusable(LeftOut.UNCLEAN)
        return files


def _inside(touches: Iterator[PastEdit | PastRead], cwd: str, top: str) -> Iterator[PastEdit | PastRead]:
    for touch in touches:
        path = posixpath.normpath(posixpath.join(cwd, touch.path)).removeprefix(f"{top.rstrip('/')}/")
        if is_inside(touch.path.lstrip("/")) and is_inside(path) and ".git" not in path.lower().split("/"):
            yield replace(touch, path=path)
