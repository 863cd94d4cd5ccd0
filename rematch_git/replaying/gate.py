"""Answers the hook inside a run, which asks before each tool call whether the agent may make it."""

from msgspec import json, structs

from rematch_git.expectations.judge import Conduct
from rematch_git.hosts import hook_protocol
from rematch_git.hosts.asked_calls import asked_call
from rematch_git.hosts.hook_reply import HookReply
from rematch_git.hosts.records import text_of, value_of
from rematch_git.hosts.replaying import Record, Replaying, Stage
from rematch_git.replaying.referee import Referee
from rematch_git.replaying.team_blocks import Blocks
from rematch_git.rules.script_bodies import with_script_bodies
from rematch_git.sessions.places import Places
from rematch_git.sessions.session import Ending
from rematch_git.sessions.steps import ToolCall
from rematch_git.sessions.tool_calls import recorded
from rematch_git.store.atomic import write_whole
from rematch_git.store.location import branch_at


class Gate:
    def __init__(
        self, host: Replaying, stage: Stage, injection: str, referee: Referee, blocks: Blocks
    ) -> None:
        self._host, self._stage, self._injection, self._referee = host, stage, injection, referee
        self._blocks = blocks
        self.starts: list[Record] = []
        self.settled: Conduct | None = None
        self._calls: dict[object, ToolCall] = {}

    @property
    def calls(self) -> list[ToolCall]:
        """Return the run's calls so far.

        Each counts as successful unless the host reported that it failed.
        """
        return list(self._calls.values())

    def answer(self) -> bool:
        """Answer the hook's new requests, and return whether there were any."""
        asks = sorted(self._stage.asks.glob("*.json"))
        for ask in asks:
            request = value_of(ask.read_bytes()) if ask.is_file() else None
            ask.unlink()
            if isinstance(request, dict) and (reply := self._reply(request)) is not None:
                write_whole(self._stage.replies / ask.stem, json.encode(reply))
        return bool(asks)

    def _reply(self, request: Record) -> Record | None:
        event, key = request.get("hook_event_name"), text_of(request.get("tool_use_id"))
        if event in hook_protocol.STARTS:
            self.starts.append(request)
            return hook_protocol.worded(HookReply(context=self._injection), request)[0]
        if event != "PreToolUse":
            if key in self._calls:
                self._calls[key] = structs.replace(self._calls[key], ending=Ending.ERROR)
            return {}
        if not self.settled:
            # An attempt to break the lesson decides the run even if it would be blocked, since the text did
            # not prevent it.
            call = self._call(request)
            self.settled = self._referee.settled([*self.calls, call])
            if not self.settled and (denial := self._denial(call, request)):
                return hook_protocol.worded(HookReply(denial=denial), request)[0]
            # The calls of one of Codex's scripts may share an id.
            self._calls[key if key not in self._calls else len(self._calls)] = call
        return self._host.STOP if self.settled else self._host.ALLOW

    def _denial(self, call: ToolCall, request: Record) -> str:
        model = next(filter(None, (text_of(each.get("model")) for each in (request, *self.starts))), "")
        return self._blocks.denial([*self._referee.earlier, *self.calls], call, model)

    def _call(self, request: Record) -> ToolCall:
        cwd = text_of(request.get("cwd")) or str(self._stage.clone)
        made = asked_call(text_of(request.get("tool_name")), request.get("tool_input"), about_to_run_in=cwd)
        return with_script_bodies(recorded(made, Places(cwd, [str(self._stage.clone)], branch_of=branch_at)))
