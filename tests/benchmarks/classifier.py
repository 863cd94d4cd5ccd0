"""Precision, recall and speed of the embedded classifier: `python -m tests.benchmarks.classifier [FILE]`.

FILE holds one turn to a line: `text`, `previous` (the agent's reply before it), `label` and `lang`. A hash of
the text puts each turn in a half. Whoever edits the word lists may read the `read` half. The `blind` half is
only ever scored, so its figures are the ones to believe; `--errors` never shows it.

A model wrote the turns in written_turns.jsonl, and the lists were fixed to suit them. They show a change that
breaks a language, and say nothing of real turns.
"""

import argparse
import hashlib
import json
import time
from dataclasses import dataclass
from pathlib import Path

from rematch_git.sessions.redirects import classify
from rematch_git.sessions.session import Input, Reply

TURNS = Path(__file__).parents[3] / "shared" / "data" / "turns.jsonl"
WRITTEN = Path(__file__).with_name("written_turns.jsonl")
REDIRECTS = {"negation", "revert", "correction"}


@dataclass(frozen=True)
class Turn:
    text: str
    previous: str
    label: str
    lang: str
    ambiguous: bool = False  # the labeller was in doubt

    @property
    def half(self):
        return "blind" if hashlib.sha256(self.text.encode()).digest()[0] % 2 else "read"

    def classified(self):
        return classify([Input("Start the task."), Reply("model", text=self.previous), Input(self.text)])[1]


def read_turns(path):
    rows = map(json.loads, path.read_bytes().splitlines())
    return [Turn(**row) for row in rows]


def print_scores(name, results, flagged_as=REDIRECTS):
    wanted = sum(turn.label in REDIRECTS for turn, _ in results)
    flagged = sum(kind in flagged_as for _, kind in results)
    right = sum(turn.label in REDIRECTS and kind in flagged_as for turn, kind in results)
    shares = [(right, flagged), (right, wanted), (2 * right, flagged + wanted)]
    figures = "".join(f"{part / whole:10.2f}" if whole else f"{'-':>10}" for part, whole in shares)
    print(f"{name:28}{len(results):10}{wanted:10}{flagged:10}{right:10}{figures}")


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def print_speed(turns):
    warm = seconds(lambda: [turn.classified() for turn in turns])
    print(f"\n{len(turns) / warm:.0f} turns a second, once the word lists are loaded")
    page = "no, that is not what I asked for, why did you change it? "
    small, large = (Turn(page * copies, "Done.", "negation", "en") for copies in (200, 200_000))
    small.classified()
    print(f"an input 1,000 times as long takes {seconds(large.classified) / seconds(small.classified):.1f}x")


def results_of(path):
    return [(turn, turn.classified()) for turn in read_turns(path)]


def print_languages(results):
    for lang in sorted({turn.lang for turn, _ in results}):
        print_scores(f"  {lang}", [(turn, kind) for turn, kind in results if turn.lang == lang])


def print_halves(results):
    for half in ("blind", "read"):
        of_half = [(turn, kind) for turn, kind in results if turn.half == half]
        print_scores(f"{half} half", of_half)
        print_scores("  as negation or revert", of_half, flagged_as={"negation", "revert"})
        print_scores("  without doubtful labels", [pair for pair in of_half if not pair[0].ambiguous])
        print_languages(of_half)
    print_scores("both halves", results)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=TURNS)
    parser.add_argument("--errors", action="store_true", help="list the read half's errors; score nothing")
    options = parser.parse_args()
    results = results_of(options.file) if options.file.is_file() else []
    if not results:
        print(f"Skipped: there are no labelled turns at {options.file}. Name a file of them.")
    if options.errors:
        for turn, kind in results:
            if turn.half == "read" and (turn.label in REDIRECTS) != (kind is not None):
                print(f"{turn.label:12}{kind or 'none':12}{turn.text[:200]!r}")
        return

    columns = ("turns", "redirects", "flagged", "right", "precision", "recall", "F1")
    print(" " * 28 + "".join(f"{column:>10}" for column in columns))
    if results:
        print_halves(results)
    written = results_of(WRITTEN)
    print_scores("model-written, fitted", written)
    print_languages(written)
    print_speed([turn for turn, _ in results or written])


if __name__ == "__main__":
    main()
