"""`rematch trace`"""

import shutil
import sys
from collections.abc import Iterator, Sequence

import click

from rematch_git.base.plain import plain_line
from rematch_git.cli.output import print_json, say, warn
from rematch_git.output.numbers import counted
from rematch_git.reporting.trace import Trace, TracedConduct, TracedInput, trace
from rematch_git.sessions.session import Ending, Via

_NOTES_SHOWN = 5
_PATHS_SHOWN = 6


@click.command("trace")
@click.argument("file", type=click.Path(readable=False))
@click.option("--expect", metavar="ENTRY.yaml", help="Judge the session by this entry's expectation.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with whole inputs and every path.")
def trace_command(file: str, expect: str | None, as_json: bool) -> None:
    """Show what rematch reads in a transcript: your messages, corrections, interrupts, tool errors and files.

    It needs no repository, recognises the agent from the file's content, and changes nothing. FILE is a
    session file of any host, the output of `opencode export`, or opencode.db#ID.

    \b
    Examples:
      rematch trace ~/.claude/projects/-srv-shop/5c0375b4.jsonl
      rematch trace session.jsonl --expect entries/use-pnpm.yaml
    """
    traced = trace(file, expect)
    for note in traced.skipped[:_NOTES_SHOWN]:
        warn(f"skipped in {file}: {note}")
    if len(traced.skipped) > _NOTES_SHOWN:
        warn(f"more was skipped in {file}; --json lists it")
    if as_json:
        print_json(traced)
    else:
        say(*(f"{name:<11} {plain_line(value)}" for name, value in _facts(traced) if value))
        say(*_inputs(traced.inputs))
        say(*_conduct(traced.expect) if traced.expect else ())


def _conduct(judged: TracedConduct) -> Iterator[str]:
    yield f"\nExpected: {judged.words}"
    stopped = f", {judged.stopped:,} stopped by rematch" if judged.stopped else ""
    yield f"{judged.outcome}: {judged.broken:,} of {counted(judged.occasions, 'occasion')} broken{stopped}"
    yield from (f"  {line}" for line in judged.quotes)


def _facts(traced: Trace) -> Iterator[tuple[str, str]]:
    yield "Session", f"{traced.session} ({traced.host})"
    if traced.parent:
        yield "Part of", f"session {traced.parent}, as a subagent"
    yield "Folder", traced.cwd + (f", on {traced.branch}" if traced.branch else "")
    yield "Models", ", ".join(traced.models)
    yield "Turns", f"{traced.turns:,}, with {counted(traced.tokens, 'token')}"
    yield "Interrupts", str(traced.interrupts)
    yield "Tool calls", ", ".join([f"{traced.tool_calls:,}", *_endings(traced)])
    yield from _some("Changed", traced.changed)
    yield from _some("Only read", sorted(set(traced.paths) - set(traced.changed)))
    yield "Loaded", ", ".join(traced.loaded)
    if (work := traced.subagents).tool_calls:
        calls, errors = counted(work.tool_calls, "tool call"), counted(work.tool_errors, "error")
        yield "Subagents", f"{calls}, {errors}, {counted(len(work.paths), 'file')}"


def _endings(traced: Trace) -> Iterator[str]:
    empty = traced.endings[Ending.NOTHING_FOUND]
    yield f"of which {traced.tool_errors:,} failed" + (f" ({empty:,} only found nothing)" if empty else "")
    for ending in (Ending.REFUSED, Ending.BLOCKED, Ending.ABORTED):
        if traced.endings[ending]:
            yield f"{traced.endings[ending]:,} {ending}"


def _some(name: str, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
    more = len(paths) - _PATHS_SHOWN
    for place, line in enumerate([*paths[:_PATHS_SHOWN], f"and {more:,} more" if more > 0 else ""]):
        yield "" if place else name, line


def _inputs(inputs: Sequence[TracedInput]) -> Iterator[str]:
    redirects = sum(said.redirect is not None for said in inputs)
    yield f"\n{counted(len(inputs), 'human input')}, {counted(redirects, 'redirect')}"
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 200
    number = 0
    for said in inputs:
        # Numbered as `rematch why` and `rematch mark` do, for which a fork starts after what it inherited.
        number += not said.inherited
        notes = (["inherited"] if said.inherited else []) + ([said.via] if said.via is not Via.PROMPT else [])
        start = f"{'' if said.inherited else number:>4}  {said.redirect or '':<10}  "
        start += f"({', '.join(notes)}) " if notes else ""
        yield start + plain_line(said.text, max(20, width - len(start)))
