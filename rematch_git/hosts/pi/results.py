"""Tool results in pi and omp, which flag aborts, refusals and blocks just like errors."""

import re

from msgspec import Raw, Struct
from msgspec.json import Decoder

from rematch_git.hosts.endings import failure, is_bare_reason
from rematch_git.hosts.records import decode
from rematch_git.hosts.thread import OpenCall
from rematch_git.sessions.session import Ending

_ABORTED = re.compile(
    r"Tool (?:call )?was not executed|Skipped due to |Tool execution was aborted"
    r"|(?:(?:The |This )?[Oo]peration (?:was )?a|Request was a|A)borted\b|\[?Command (?:cancelled|aborted)"
)
_REFUSED = re.compile(r"(?:Tool|Eval prelude) call (?:denied|rejected) by user|Blocked by user")
_BLOCKED = re.compile(
    r"rematch:|Tool execution was blocked|Extension (?:failed, blocking|.{1,500} (?:failed:|timed out after))"
    r'|Tool "[^"]+" is blocked by '
)
_EXIT = re.compile(r"Command exited with code (-?\d{1,9})\s*$")
_LINE_NUMBER = re.compile(r"^([+-]) *\d+[| ]", re.MULTILINE)
_NOISE = re.compile(r"^(?:\(no output\)|Wall time: [\d.]+ seconds)$", re.MULTILINE)


class Source(Struct):
    type: str = ""
    value: str = ""


class Meta(Struct):
    source: Source | None = None


class Details(Struct, rename="camel"):
    path: str | None = None
    source_path: str | None = None
    resolved_path: str | None = None
    per_file_results: "list[Details]" = []
    meta: Meta | None = None
    diff: str | None = None


_DETAILS = Decoder(Details)


def failed(host: str, call: OpenCall, text: str, details: Raw) -> tuple[Ending, str]:
    """The ending and message of a result that is flagged as an error."""
    if exited := _EXIT.search(text, max(0, len(text) - 100)):
        output = _NOISE.sub("", text[: exited.start()]).strip()
        return failure(call.command, output, int(exited[1])), output or exited[0]
    if _ABORTED.match(text) or text.rstrip().endswith(("Command aborted", "[Command cancelled]")):
        return Ending.ABORTED, text
    if _REFUSED.match(text):
        return Ending.REFUSED, text
    if _BLOCKED.match(text):
        return Ending.BLOCKED, text
    if host == "pi" and call.command and bytes(details) == b"{}" and is_bare_reason(text):
        return Ending.BLOCKED, text
    return failure(call.command, text, None), text


def take_diff(call: OpenCall, raw: Raw) -> None:
    details = decode(_DETAILS, raw) if raw else None
    if details and details.diff and _LINE_NUMBER.search(details.diff):
        call.take_diff(_LINE_NUMBER.sub(r"\1", details.diff))


def resolve_paths(call: OpenCall, raw: Raw) -> None:
    """Prefer the files that omp says it used: its tools accept ranges, addresses and many edit syntaxes."""
    details = decode(_DETAILS, raw) if raw else None
    if details is None:
        return
    if call.read:
        source = details.meta.source if details.meta else None
        path = details.resolved_path or (source.value if source and source.type == "path" else "")
        call.read = (path,) if path else call.read
    else:
        files = details.per_file_results or [details]
        paths = [path for file in files for path in (file.source_path, file.path) if path]
        call.changed = tuple(dict.fromkeys(paths)) or call.changed
