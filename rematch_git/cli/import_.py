"""`rematch import`"""

from collections import Counter
from pathlib import Path

import click

from rematch_git.cli.history import run_history_import
from rematch_git.cli.options import json_option, repository
from rematch_git.cli.output import print_json, print_table, say, warn
from rematch_git.importing.proposing import Imported, import_lessons
from rematch_git.output.numbers import counted


@click.command("import")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...", type=click.Path(readable=False))
@click.option("--history", is_flag=True, help="Import past sessions instead. A SOURCE is then a transcript.")
@json_option
def import_(sources: tuple[str, ...], history: bool, as_json: bool) -> None:
    """Turn your rule files and other tools' lessons into proposed entries, or read past sessions.

    A SOURCE is a file, a folder, or one of the kinds below. Without any, all
    kinds are searched. Sources are never changed, and nothing takes effect
    until you `rematch accept` it.

    \b
      agents-md, claude-md, cursor, copilot, skills
      omp, which is: omp-rules, omp-skills, omp-memory, sharpshooter,
                     mnemopi, autoresearch
      hindsight, omp's memory server, which is read only when named

    \b
    Examples:
      rematch import
      rematch import AGENTS.md omp-rules
      rematch import --history
    """
    repo = repository()
    if history:
        run_history_import(repo, as_json, sources)
        return
    result = import_lessons(repo, sources, Path.cwd())
    if as_json:
        print_json(result)
    elif result.lessons or not result.problems:
        _print(result.lessons)
    for line in [*_warnings(result.lessons), *result.notes, *result.problems]:
        warn(line)
    if result.problems:
        raise SystemExit(1)


def _print(lessons: tuple[Imported, ...]) -> None:
    if not lessons:
        say("Found nothing to import. Name a file, as in `rematch import docs/conventions.md`.")
        return
    if proposed := [lesson for lesson in lessons if lesson.outcome == "proposed"]:
        print_table(["proposal", "from", "text"], [(p.id, _place(p), p.text) for p in proposed], cut=["text"])
        say("")
    counts = Counter(lesson.outcome for lesson in lessons)
    words = {"known": "proposed before", "duplicate": "already in the library", "refused": "refused"}
    others = "".join(f", {n} {words[outcome]}" for outcome, n in counts.items() if outcome in words)
    say(f"{counted(len(lessons), 'lesson')}: {len(proposed)} proposed{others}.")
    if proposed:
        say("`rematch accept ID` puts one on trial; `rematch proposals` lists them.")


def _warnings(lessons: tuple[Imported, ...]) -> list[str]:
    lines = []
    for lesson in lessons:
        subject = f"{_place(lesson)} is refused" if lesson.outcome == "refused" else _place(lesson)
        lines += [f"{subject}: {note}" for note in lesson.notes]
        if lesson.outcome == "duplicate" and lesson.twice:
            lines.append(f"{subject} repeats the entry {lesson.id}, so agents get it twice; delete it there")
    sources = dict.fromkeys(
        lesson.source for lesson in lessons if lesson.outcome == "proposed" and lesson.twice
    )
    if sources:
        lines.append(
            f"agents still read {', '.join(sources)}; when you accept a proposal, delete its rule there, or "
            "they get it twice"
        )
    return lines


def _place(lesson: Imported) -> str:
    return f"{lesson.source}:{lesson.line}" if lesson.line else lesson.source
