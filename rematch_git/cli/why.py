"""`rematch why`"""

import os
import re
from collections.abc import Iterator, Sequence

import click

from rematch_git.base.errors import RematchError
from rematch_git.base.plain import plain_line
from rematch_git.base.times import iso
from rematch_git.cli.options import entry_ids, json_option, repository
from rematch_git.cli.output import print_json, say, warn
from rematch_git.cli.preview_text import history_lines
from rematch_git.entries.decision import trial_key
from rematch_git.entries.entry import Entry
from rematch_git.output.numbers import counted
from rematch_git.reporting.explain_entry import CountedSession, EntryStory, explain_entry
from rematch_git.reporting.explain_session import Effect, InputStory, SessionStory, explain_session
from rematch_git.store.repository import Repository
from rematch_git.workflows.preview import preview
from rematch_git.workflows.session_lookup import NoSuchSession

_SESSIONS_SHOWN = 20
_TERMS = {
    "provisional": "in use, and still on trial",
    "matched": "sessions in which the agent had the entry, and it applied",
    "recurrence": "matched sessions in which the mistake happened anyway",
    "harm": "matched sessions in which the agent got stuck on new errors, or you interrupted it or "
    "disabled the entry",
    "round": "`rematch revive` starts a new one, with the counters at zero",
    "trigger": "the words and paths that say which tasks the entry is for; without any, it is for all",
    "controls": "sessions that the entry would have applied to, but in which the agent did not have it",
    "retired": "taken out of use, because it failed or you said so",
    "shelved": "taken out of use without a verdict; its status is then dormant",
    "dormant": "out of use without a verdict, or replaced",
}


@click.command()
@click.argument("subject", required=False, metavar="[ID | SESSION]", shell_complete=entry_ids)
@click.option("--session", metavar="SESSION", help="The session to explain when no other is named.")
@click.option(
    "--all", "everything", is_flag=True, help=f"List more than an entry's last {_SESSIONS_SHOWN} sessions."
)
@json_option
def why(subject: str | None, session: str | None, everything: bool, as_json: bool) -> None:
    """Explain how a session was counted, or which sessions are behind an entry's counters.

    A SESSION is a transcript, or the start of a session's id or hash. Without an argument, it explains the
    latest session. It changes nothing.

    \b
    Examples:
      rematch why
      rematch why use-pnpm
    """
    repo = repository()
    library = repo.view().library
    if subject and (library.get(subject) or subject in library.unreadable):
        entry = explain_entry(repo, subject, None if everything or as_json else _SESSIONS_SHOWN)
        if as_json:
            return print_json(entry)
        past = [] if entry.entry.matched else [*_before_any_count(repo, library[subject].entry, entry)]
        return say(*_with_terms(_entry_lines(entry, past)))
    try:
        story = explain_session(repo, subject or session)
    except NoSuchSession:
        if not subject or os.sep in subject:
            raise
        raise RematchError(
            f"{subject} is not a session in this clone, and {library.lacks(subject)}"
        ) from None
    if story.skipped:
        parts = counted(len(story.skipped), "part")
        warn(f"{parts} of the transcript skipped; run `rematch trace` on that file to see which")
    return print_json(story) if as_json else say(*_session_lines(story))


def _session_lines(story: SessionStory) -> list[str]:
    lines = [
        f"Session {story.session[:8]}, {iso(story.at)}" + ("" if story.counted else " (not counted so far)"),
        f"{story.host} with {story.model or story.family} on {story.branch}: "
        f"{counted(story.turns, 'turn')}, {counted(story.tokens, 'token')}",
        "",
    ]
    if story.inputs:
        finder = "rematch" if story.labels == "embedded" else "your model"
        lines += [f"Your messages ({finder} labels the corrections)", *map(_input_line, story.inputs)]
    else:
        lines.append("Its transcript is in another clone, so rematch knows only how it was counted.")
    for effect in story.entries:
        lines += ["", *_effect_lines(effect)]
    return (
        lines
        if story.entries
        else [*lines, "", "The agent had no entry in this session, and none was on trial."]
    )


def _input_line(said: InputStory) -> str:
    notes = [
        said.redirect,
        *said.classes,
        ("unmarked" if said.denied else ""),
        said.via if said.via != "prompt" else "",
    ]
    label = f"[{', '.join(filter(None, notes))}] " if any(notes) else ""
    return f"  {said.number:>2}  {label}{plain_line(said.text, 90)}"


def _effect_lines(effect: Effect) -> list[str]:
    absent = "withheld" if effect.withheld else "given through an export" if effect.exported else "not loaded"
    state = f"{'loaded' if effect.loaded else absent}, trigger {'hit' if effect.hit else 'missed'}"
    lines = [f"{trial_key(effect.id, effect.version, effect.round)}: {state}"]
    if effect.conduct:
        occasions = f" (it applied {counted(effect.occasions, 'time')})" if effect.occasions else ""
        lines += [f"  expectation: {effect.conduct}{occasions}", *(f"    {step}" for step in effect.stopped)]
    if effect.superseded:
        lines.append(
            "  the entry was edited or revived since, so its current counters leave this session out"
        )
    if found := effect.predicate:
        if found.stems_found or found.stems_missing:
            missing = f"; not found: {', '.join(found.stems_missing)}" if found.stems_missing else ""
            lines.append(f"  stems found: {', '.join(found.stems_found) or 'none'}{missing}")
        if effect.paths:
            lines.append(
                f"  files matching {', '.join(effect.paths)}: {', '.join(found.paths_found[:5]) or 'none'}"
            )
    if effect.matched:
        lines.append("  matched +1")
        lines += _causes("  recurrence +1:", effect.recurrence)
        lines += _causes("  harm +1:", effect.harm)
    elif effect.recurrence and not effect.hit:
        lines += _causes("  no counter moves, but missed +1:", effect.recurrence)
    else:
        lines.append("  no counter moves")
        lines += [f"    {cause}" for cause in effect.recurrence if effect.conduct]
    if effect.guard_hits:
        lines.append(f"  its guard was hit {counted(effect.guard_hits, 'time')}")
    if effect.skill_opened is not None:
        lines.append(f"  its skill was {'opened' if effect.skill_opened else 'not opened'}")
    return lines


def _causes(heading: str, causes: list[str]) -> list[str]:
    if len(causes) > 1:
        return [heading, *(f"    {cause}" for cause in causes)]
    return [f"{heading} {cause}" for cause in causes]


def _before_any_count(repo: Repository, entry: Entry, story: EntryStory) -> Iterator[str]:
    yield ""
    yield "No session has been counted for it yet. Only new sessions in which it applies are counted."
    if entry.in_place:  # the audit knows which past sessions had the rule, and a preview does not
        yield "`rematch audit --all` shows what past sessions say about its rule."
    elif not story.entry.status.archived and (past := preview(repo, entry)).sessions:
        yield from ("", "Past sessions, which are only for comparison")
        yield from (f"  {line}" for line in history_lines(entry, past))


def _with_terms(lines: list[str]) -> list[str]:
    words = set(re.findall("[a-z]+", " ".join(lines)))
    meanings = (f"  {term}: {meaning}" for term, meaning in _TERMS.items() if term in words)
    return [*lines, "", "Terms", *meanings]


def _entry_lines(story: EntryStory, past: Sequence[str]) -> list[str]:
    entry = story.entry
    lines = [
        f"{entry.id} is {entry.status}" + (f": {story.because}." if story.because else "."),
        f"matched {entry.matched}, recurrence {entry.recurrence}, harm {entry.harm} "
        f"(version {entry.version}, round {entry.round}, loaded in {counted(story.loaded, 'session')})",
    ]
    if len(entry.model_names) > 1:
        lines += [f"  with {name}: {counters}" for name, counters in entry.model_names.items()]
    lines += [story.arms] if story.arms else []
    lines += [f"Its guard was hit in {counted(story.guarded, 'session')}."] if story.guarded else []
    lines += (
        [f"Its skill was opened in {counted(story.opened, 'session')}."] if story.opened is not None else []
    )
    lines += [f"It was proposed again {counted(story.evidence, 'time')}."] if story.evidence else []
    for title, total, sessions in (
        ("Matched", entry.matched, story.matched),
        (
            "Missed: the mistake happened, but the entry's trigger did not match the task",
            entry.missed,
            story.missed,
        ),
    ):
        if sessions:
            cut = (
                f" (the last {len(sessions)} of {total:,}; --all lists the rest)"
                if total > len(sessions)
                else ""
            )
            lines += ["", title + cut, *(line for session in sessions for line in _counted_lines(session))]
    for each in story.replays:
        lines += ["", f"Replayed: {plain_line(each.summary)}", f"  {each.next}"]
    return [*lines, *past, "", "What happens next", *(f"  {line}" for line in story.next)]


def _counted_lines(session: CountedSession) -> list[str]:
    causes = [f"recurrence: {cause}" for cause in session.recurrence]
    causes += [f"harm: {cause}" for cause in session.harm if session.matched]
    first = (
        f"  {session.session[:8]}  {iso(session.at)}  {session.model or session.family} on {session.branch}"
    )
    return [first + (", clean" if not causes else ""), *(f"    {cause}" for cause in causes)]
