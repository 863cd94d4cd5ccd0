"""The search for stale names in a history of 50,000 commits, beside the time that Git needs to print it."""

import subprocess
import tempfile
import time
from pathlib import Path

from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.store.repository import Repository

COMMITS, FILES, NAMES = 50_000, 500, 100


def changes(number):
    """The second commit removes what the rules name, so the search must go all the way back."""
    if number == 0:
        rules = "".join(f"- Call `gone_{n}()` and `library_{n}()` in `gone{n}.py`.\n" for n in range(NAMES))
        return {"AGENTS.md": rules} | {f"lib/gone{n}.py": f"def gone_{n}(): ...\n" for n in range(NAMES)}
    if number == 1:
        return {f"lib/gone{n}.py": None for n in range(NAMES)}
    lines = (f"def step_{number if line < 5 else 0}_{line}(): ...\n" for line in range(30))
    return {f"src/part{number % 20}/file{number % FILES}.py": "".join(lines)}


def history():
    for number in range(COMMITS):
        yield f"commit refs/heads/main\ncommitter Dev <dev@example.com> {10**9 + number} +0000\ndata 0\n"
        for path, text in changes(number).items():
            yield f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" if text else f"D {path}\n"


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as top:

        def git(*arguments, stdin=None):
            subprocess.run(["git", "-C", top, *arguments], input=stdin, stdout=subprocess.DEVNULL, check=True)

        git("init", "-q", "-b", "main")
        git("fast-import", "--quiet", stdin="".join(history()).encode())
        git("reset", "-q", "--hard")
        files = RuleFiles(Repository.open(Path(top)))
        _, plain = timed(lambda: git("log", "-p", "-U0"))
        print(f"git log -p: {plain:.1f} s")
        for name in ("first", "second"):
            search, seconds = timed(files.stale)
            found = f"{sum(map(len, search.names.values()))} of {2 * NAMES} names"
            print(f"{name} search: {seconds:.1f} s ({seconds / plain:.1f} times), {found}", *search.notes)


if __name__ == "__main__":
    main()
