"""`rematch hook HOST`. It always exits 0, and prints nothing but the host's protocol."""

from __future__ import annotations

import json
import os
import sys

from rematch_git.hosts import HOSTS, host_named
from rematch_git.hosts.hook_reply import HookReply
from rematch_git.store.briefing import URGENT, journal_format, mark_told, read_briefing, told
from rematch_git.store.location import Location, governing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from rematch_git.hosts.host import Host
    from rematch_git.store.briefing import Briefing

_NEWS_SHOWN = 3
_JOURNAL_SECONDS = 2  # to wait for a locked journal; hosts give the hook 5 at a tool call


def main(host: str, folder: str = ".") -> None:
    location = None
    try:
        if os.environ.get("REMATCH_DISABLE") or host not in HOSTS or sys.stdin.isatty():
            return
        location = governing(folder)  # so that a payload that cannot be read is logged somewhere
        payload = json.loads(sys.stdin.buffer.read())
        if host_named(host).is_foreign(payload):
            return
        request = host_named(host).request_of(payload)
        cwd = request["cwd"] = _text(request, "cwd") or os.path.abspath(folder)
        location = governing(cwd, _text(request, "started_in") or "")
        sys.stdout.write("\n".join(map(json.dumps, _worded(host_named(host), request, location))))
        sys.stdout.flush()
    except Exception as error:
        if location:
            from rematch_git.store import log

            log.write(location, log.ERROR, f"the {host} hook failed: {type(error).__name__}: {error}")


def _worded(host: Host, request: dict[str, Any], location: Location | None) -> list[dict[str, Any]]:
    if request.get("hook_event_name") == "Idle" and location:
        from rematch_git.hook.server_clients import has_clients

        return [{"attended": has_clients(int(request["pid"]))}]
    if request.get("hook_event_name") == "PreToolUse":
        reply = _tool_reply(host, request, location)
    else:
        reply = _answer(host, request, location) if location else None
    return list(filter(None, host.worded(reply, request))) if reply else []


def _answer(host: Host, request: dict[str, Any], location: Location) -> HookReply | None:
    event, briefing = request.get("hook_event_name"), read_briefing(location)
    if not (briefing["enabled"] if briefing else _is_enabled(location)):
        return None
    reply = None
    if event in ("SessionStart", "SubagentStart"):
        if not briefing or not briefing["complete"] or briefing["journal"] != journal_format(location):
            briefing = _new_briefing(location, admit=True)
        reply = _start_reply(host, request, location, briefing)
    # The adapters of 0.1.0 send a bare Stop for a session that is resumed.
    resumed = event == "SessionResume" or (event == "Stop" and "stop_hook_active" not in request)
    if resumed or event in ("SessionStart", "SessionEnd"):
        _hand_over(host.name, request, location, ended=event == "SessionEnd")
    if event == "Stop" and (briefing := briefing or _new_briefing(location, admit=False))["expected"]:
        from rematch_git.hook.guards import HookQuestion

        reply = HookQuestion(host.name, request).objection(location, briefing)
    return reply


def _is_enabled(location: Location) -> bool:
    """Whether rematch is on in this clone. This is much faster than building a new briefing."""
    from rematch_git.store.git import Git
    from rematch_git.store.settings import Settings

    return Settings(Git(location.top)).enabled


def _new_briefing(location: Location, *, admit: bool) -> Briefing:
    from pathlib import Path

    from rematch_git.store.journal import Journal
    from rematch_git.store.repository import Repository
    from rematch_git.workflows.briefing import make_briefing

    return make_briefing(Repository(location, Journal(Path(location.journal), _JOURNAL_SECONDS)), admit=admit)


def _tool_reply(host: Host, request: dict[str, Any], home: Location | None) -> HookReply | None:
    """Answer a PreToolUse event.

    The entries of each edited file's worktree apply too, wherever the agent is.
    """
    from rematch_git.hook.guards import HookQuestion

    question, briefings = HookQuestion(host.name, request), []
    folders = {os.path.dirname(file) for file in question.changed if os.path.isabs(file)}
    locations = {each.top: each for each in (home, *map(governing, folders)) if each}
    for location in locations.values():
        briefing = read_briefing(location)
        if briefing["enabled"] if briefing else _is_enabled(location):
            briefings.append((location, briefing or _new_briefing(location, admit=False)))
    reply = question.verdict(briefings)
    if request.get("source") == "compact" and home and briefings and briefings[0][0].top == home.top:
        entries, reply = _start_reply(host, request, *briefings[0]), reply or HookReply()
        reply.context = f"{entries.context}\n\n{reply.context}".strip()
    return reply


def _start_reply(host: Host, request: dict[str, Any], location: Location, briefing: Briefing) -> HookReply:
    from rematch_git.hosts.exports import exported_trials
    from rematch_git.sessions import delivery

    family = None
    if (model := _text(request, "model")) and any(card["families"] for card in briefing["cards"]):
        from rematch_git.sessions.families import family_of

        family = family_of(model)
    exported = exported_trials(host.name, location.top, request["cwd"], request)
    session_id = _text(request, "session_id")
    branch = location.branch()
    text = delivery.render(briefing["cards"], branch, family, session_id, host.cap, exported)
    reply = HookReply(guards=bool(briefing["expected"]) or any(g["patterns"] for g in briefing["guards"]))
    if text and not host.already_has(text, request):
        reply.context = text
    if request["hook_event_name"] == "SessionStart":
        news = briefing["news"]
        if names := delivery.left_out(briefing["cards"], branch, family, text):
            line = f"{host.name} has no room for {', '.join(names)}; shorten or retire some entries"
            news = {f"no-room:{host.name}:{','.join(names)}": line} | news
        reply.notice = (news and _news(location, news)) or ""
    return reply


def _news(location: Location, news: dict[str, str]) -> str | None:
    already = told(location)
    names = [name for name in news if name not in already]
    # `rematch ls` shows the decisions, whose names hold a trial. Any other line waits for a later start.
    names = [*(name for name in names[:-_NEWS_SHOWN] if "@" in name), *names[-_NEWS_SHOWN:]]
    try:
        if names:
            mark_told(location, names)
    except OSError:
        names = [name for name in names if name.startswith(URGENT)]
    if not names:
        return None
    more = f"; and {len(names) - _NEWS_SHOWN} more (`rematch ls`)" if len(names) > _NEWS_SHOWN else ""
    return "rematch: " + "; ".join(news[name] for name in names[-_NEWS_SHOWN:]) + more


def _hand_over(host: str, request: dict[str, Any], location: Location, ended: bool) -> None:
    """Note the session, and leave the counting to a worker. The agent gets its entries even if this fails."""
    session_id, transcript = _text(request, "session_id") or "", _text(request, "transcript_path")
    pid = str(request.get("pid") or os.environ.get("REMATCH_HOST_PID"))
    try:
        from rematch_git.hook.detach import start_worker
        from rematch_git.store import pending

        pending.note(
            location,
            {
                "format": pending.FORMAT,
                "host": host,
                "session": session_id,
                "transcript": transcript and os.path.join(request["cwd"], os.path.expanduser(transcript)),
                "top": location.top,
                "branch": location.branch(),
                "pid": int(pid) if pid.isdecimal() else None,
                "ended": ended,
            },
        )
        start_worker(location.top, "" if ended else session_id)
    except Exception as error:
        from rematch_git.store import log

        log.write(location, log.ERROR, f"the {host} hook could not start the worker: {error}")


def _text(request: dict[str, Any], field: str) -> str | None:
    value = request.get(field)
    return value if isinstance(value, str) and value else None
