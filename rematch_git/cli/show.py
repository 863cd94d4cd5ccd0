"""`rematch show`"""

import click
import msgspec

from rematch_git.auditing.running import tracked_records
from rematch_git.base.times import day
from rematch_git.cli.options import entry_argument, json_option, repository
from rematch_git.cli.output import print_json, print_table, say
from rematch_git.entries.counters import Counters
from rematch_git.entries.entry import Entry
from rematch_git.expectations.wording import in_words
from rematch_git.reviewing.branch_counters import on_branches
from rematch_git.store.repository import Repository
from rematch_git.workflows.listing import Listed, listed, located


@click.command()
@entry_argument
@click.option("--rev", metavar="REV", help="Read a revision instead of the working tree.")
@json_option
def show(entry_id: str, rev: str | None, as_json: bool) -> None:
    """Show an entry: what it says, when it applies, its counters and its decisions.

    \b
    Example:
      rematch show use-pnpm --rev HEAD~3
    """
    repo = Repository.open() if rev else repository()
    view = repo.at(rev) if rev else repo.view()
    trial = view.library[entry_id]
    entry, life = trial.entry, view.library.life_of(entry_id)
    (row,) = located(repo, view, [listed(view, trial)], lambda: tracked_records(repo, rev), rev)
    if as_json:
        fields = ("status", "at", "version", "round", "by", "because", "counters")
        written = msgspec.to_builtins(entry)
        written["class"] = written.pop("redirect_class")
        written["expect"] = entry.expect and entry.expect.fields()
        decisions = [{name: getattr(decision, name) for name in fields} for decision in life]
        print_json(
            {
                **written,
                **msgspec.to_builtins(row),
                "path": view.entry_paths[entry_id],
                "decisions": decisions,
            }
        )
        return
    say(f"{entry.id} is {row.status} (version {row.version}, round {row.round})", "", entry.text, "")
    say(*(f"{name + ':':<11} {value}" for name, value in _fields(entry, row).items() if value))
    say(f"{'file:':<11} {view.entry_paths[entry_id]}", "")
    parts: list[tuple[str, Listed | Counters]] = [
        ("all", row),
        *row.models.items(),
        *(row.model_names.items() if len(row.model_names) > len(row.models) else ()),
        *((label, part) for label, (part,) in on_branches(row.branches).items()),
    ]
    print_table(
        ["sessions", "matched", "recurrence", "harm"],
        [[n, c.matched, c.recurrence, c.harm] for n, c in parts],
    )
    if life:
        say("")
        decided = [[day(d.at), d.status, d.version, d.round, d.because] for d in life]
        print_table(["date", "decision", "version", "round", "because"], decided)
    for title, body in (("Procedure", entry.procedure), ("Script", entry.script)):
        if body:
            say("", title, body)


def _fields(entry: Entry, row: Listed) -> dict[str, object]:
    guard = msgspec.to_builtins(entry.guard) or {}
    return {
        "in place": row.rule.trouble(entry.id) or row.rule.place if row.rule else entry.in_place,
        "advice": row.advice and f"{row.advice.finding}: {row.advice.words}",
        "expects": entry.expect and in_words(entry.expect),
        "applies": entry.applies,
        "class": entry.redirect_class,
        "cues": ", ".join(entry.cues),
        "scope": f"branch {entry.branch}" if entry.branch else "shared",
        "domain": row.domain,
        "pinned": entry.pinned and "yes",
        "built-in": entry.builtin and "yes",
        "families": ", ".join(entry.families),
        "sibling of": entry.sibling_of,
        "replaces": entry.replaces,
        "successor": row.replaced_by,
        "guard": ", ".join(f"{name} {part}" for name, part in guard.items() if part),
        "reason": entry.reason,
        "source": entry.source,
        "missed": row.missed,
    }
