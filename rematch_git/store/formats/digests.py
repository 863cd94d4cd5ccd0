"""Decodes a digest from the journal, in the current format or an older one."""

from dataclasses import replace

import msgspec

from rematch_git.sessions.digest import Digest
from rematch_git.sessions.shell import commands_in
from rematch_git.sessions.steps import Edit, ToolCall


class _ShortCall(msgspec.Struct):
    after_input: int
    command: str = ""
    paths: tuple[str, ...] = ()
    written: str = ""


class _Format1(msgspec.Struct):
    """The calls in a digest of format 1: the last 400 commands and edits, cut at 300 characters, without
    results.
    """

    deeds: tuple[_ShortCall, ...] = ()


_DIGEST, _FORMAT_1 = msgspec.json.Decoder(Digest), msgspec.json.Decoder(_Format1)


def decode_digest(body: bytes) -> Digest:
    digest = _DIGEST.decode(body)
    if digest.format > 1 or digest.calls:
        return digest
    calls = tuple(map(_call_of, _FORMAT_1.decode(body).deeds))
    return replace(digest, calls=calls, model=next(iter(digest.models), ""))


def _call_of(short: _ShortCall) -> ToolCall:
    return ToolCall(
        "bash" if short.command else "edit",
        input=short.after_input,
        command=short.command,
        commands=commands_in(short.command),
        edits=tuple(Edit(path, short.written) for path in short.paths),
    )
