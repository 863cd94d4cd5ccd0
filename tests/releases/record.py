"""Records what the installed release stores and prints: `<its python> tests/releases/record.py`.

A release's folder is written once, by that release, and never again.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import frozen

from rematch_git import __version__
from rematch_git.entries.replay_results.result import ReplayResult, TaskResult
from rematch_git.entries.replay_results.runs import RunCounts
from rematch_git.entries.replay_results.verdicts import ReplayVerdict
from rematch_git.entries.rows import ref_of
from rematch_git.hosts.omp.sample import Sample
from rematch_git.store.formats.replay_files import result_bytes, result_name
from rematch_git.store.repository import Repository

INSTALL, TESTS, PRICES = "Install the date package.", "Write a test for the cart.", "Show the total price."
# In this order, on the frozen clone. Those that only read come first.
COMMANDS = """
ls | ls --rev HEAD | ls --rev checkout | show use-pnpm | show no-force-push | show release-steps
why use-pnpm | why money-in-cents | why mock-the-database | why --session session-9 | log | log use-pnpm
diff main checkout | diff --working | check | check --base checkout | policy | policy caps | proposals
proposals --declined | export --check | report --no-local | report | load --session new | model
trace ../transcripts/session-1.jsonl | backtest --trials 5 | audit | audit --all
show lint-first | why lint-first | why no-yarn | replay no-yarn --dry-run --host omp
doctor | count ../transcripts/session-1.jsonl | decide
sync | import | import --history ../transcripts/session-1.jsonl | accept sort-imports-name
decline small-commits
add tabs --text 'Indent with tabs.' --paths Makefile | edit tabs --text 'Indent recipes with tabs.'
pin tabs | unpin tabs | retire tabs | revive tabs | mark --session session-12 --input 1
unmark --session session-12 --input 1 | disable use-pnpm | enable use-pnpm | approve release-steps --yes
learn 'Never edit the generated client by hand.' --no-model --yes --stems generated,client
export | policy set withhold 0.5 | policy caps set kept_general 9 | off | on | init --no-hooks --no-builtins
"""
FAILURES = (
    "npm test => Error: connect ECONNREFUSED 127.0.0.1:5432",
    "cd api && npm test => > api@1.0.0 test\nError: Cannot find module './db'\nCommand exited with code 1",
    "cd 'my app'; export CI=1; pnpm build => Build failed in 412ms",
    "CI=1 NODE_ENV=test ./node_modules/.bin/jest src => FAIL src/cart.test.js",
    "sudo apt-get install jq => E: Could not open lock file: Permission denied",
    "timeout 60 go test ./... => --- FAIL: TestCart (0.02s)",
    "env GOOS=linux time go build => main.go:12:3: undefined: cart",
    "(cd web && make lint) => make: *** [Makefile:4: lint] Error 2",
    "git log --oneline 3fa9c1d2 | head -5 => fatal: bad revision '3fa9c1d2'",
    "git add . && git commit -m 'Add tax' => nothing to commit, working tree clean",
    "uv run pytest -q 2>&1 => 2 failed, 31 passed in 1.20s",
    "python3 - <<'EOF'\nimport cart\nEOF => ModuleNotFoundError: No module named 'cart'",
    "bash -c 'cargo check' => error[E0425]: cannot find value `total` in this scope",
    "for f in *.js; do node $f; done => SyntaxError: Unexpected token",
    'echo "unclosed => bash: unexpected EOF while looking for matching `"\'',
)


class Story:
    def __init__(self, root):
        self.root, self.clone, self.now, self.sessions = (
            root,
            root / "shop",
            datetime(2026, 11, 2, tzinfo=UTC),
            0,
        )

    def wait(self):
        self.now += timedelta(hours=1)
        for name in ("REMATCH_NOW", "GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            os.environ[name] = self.now.isoformat()

    def run(self, line, check=True):
        command = [Path(sys.executable).with_name("rematch"), *shlex.split(line)]
        return subprocess.run(command, cwd=self.clone, check=check, stdout=subprocess.PIPE, text=True)

    def commit(self, files, message):
        for name, text in files.items():
            (self.clone / name).write_text(text)
        frozen.git(self.clone, "add", *files)
        frozen.git(self.clone, "commit", "--message", message)

    def session(self, task, remark=None, *, past=False, more=lambda sample: sample, options=""):
        self.wait()
        self.sessions += 1
        name = f"session-{self.sessions}"
        sample = Sample(name, self.clone, self.now - timedelta(minutes=5)).say(task)
        if not past:
            sample.inject(self.run(f"load --session {name}").stdout)
        more(sample.call("edit", path="src/cart.js")).reply()
        if remark:
            sample.say(remark).reply()
        path = sample.save(self.root / "transcripts" / f"{name}.jsonl")
        self.run(f"{'import --history' if past else 'count'} {path} {options}")
        if self.sessions > 1:  # hosts delete old transcripts
            path.unlink()


def failing(sample):
    for _ in range(3):
        sample.call("bash", "Error: connect ECONNREFUSED 127.0.0.1:5432", command="cd api && npm test")
    return sample


def tell(story):
    run, session, clone = story.run, story.session, story.clone
    clone.mkdir()
    story.wait()
    frozen.git(clone, "init", "--initial-branch=main", "--template=")
    frozen.git(clone, "config", "user.name", "Test")
    frozen.git(clone, "config", "user.email", "test@example.com")
    rules = (
        "- Always sort imports by name.\n- Always make small commits.\n- Never write comments in French.\n"
    )
    story.commit({"AGENTS.md": f"# Shop\n\n{rules}"}, "Open the shop")
    run("init --no-hooks --no-builtins")
    for _ in range(6):
        session(PRICES, "No, don't use floats. Use cents instead.", past=True)

    run(
        "add use-pnpm --text 'Install packages with pnpm.' "
        "--stems install,package --class npm --cues pnpm,npm"
    )
    run("add mock-the-database --text 'Mock the database.' --stems write,test --class mocks --cues mock")
    run("add no-force-push --text 'Never force-push.' --stems rebase,push --block 'git push.*--force'")
    run("add no-sudo --text 'Ask before you use sudo.' --stems system,setup --warn '^sudo '")
    run("add again --text 'Install packages with pnpm!' --stems again", check=False)
    session(TESTS, "No, don't mock the database. Use the real one.")
    session(TESTS, "That's wrong, the mock hides the bug.")
    session("Rebase and push.", more=failing)
    session("Rebase and push.", more=lambda sample: sample.interrupt().say("Go on."))
    session(INSTALL, "No, wait, I meant npm's date package.", options="--no-commit")
    run("unmark --input 2")
    for _ in range(3):
        session(INSTALL)
    run("revive mock-the-database")
    session(TESTS, "Hm, the cart is still faked.")
    run("mark mock-the-database --input 2")
    session("Do the system setup.")
    run("disable no-sudo")

    tell_of_expectations(story)

    run("policy set rule compare")
    run("add money-in-cents --text 'Keep amounts in cents.' --stems total,price --class floats --cues cents")
    while "keep money-in-cents" not in frozen.git(clone, "log", "--format=%s").decode():
        session(PRICES)
    steps = (
        "text: Release with the script.\ntrigger: {paths: [CHANGELOG.md]}\nfamilies: [gpt]\npinned: true\n"
        'procedure: Tag, then publish.\nscript: |\n  #!/bin/sh\n  git tag "$1"\n'
        "guard: {action: warn, path: ^dist/, text: version}\n"
    )
    story.commit({"entries/release-steps.yaml": steps}, "Say how to release")
    run("decide")
    run("export")
    story.commit({"AGENTS.md": (clone / "AGENTS.md").read_text()}, "Export the kept entries")
    run("import")
    proposed = [proposal["id"] for proposal in json.loads(run("proposals --json").stdout)]
    run(f"decline {proposed[-1]}")
    run("sync")
    frozen.git(clone, "switch", "--create", "checkout")
    run("add one-page --text 'Keep the checkout on one page.' --branch checkout --domain web.checkout")
    session(INSTALL)
    run("sync")
    frozen.git(clone, "switch", "main")
    session(INSTALL, options="--no-commit")


def tell_of_expectations(story):
    """An entry of each form, a tracked rule, a corrected rule, and the result of a replay."""
    run = story.run

    def shell(*commands):
        return lambda sample: [sample.call("bash", command=command) for command in commands][-1]

    run("add no-yarn --text 'Do not use yarn here.' --never 'yarn add' --instead 'pnpm add' --enforce block")
    run(
        "add lint-first --text 'Lint before you commit.' "
        "--after 'edit:**/*.js' --must 'make lint' --before 'git commit' --enforce warn"
    )
    for _ in range(4):
        story.session("Add a chart.", more=shell("pnpm add chart", "git commit -m Chart"))
    run("add typed-messages --text 'Start a message with its type.' --when 'git commit' --holds 'feat|fix'")
    run("add regenerate --text 'Regenerate after a schema change.' --when 'edit:*.sql' --must 'make gen'")
    rules = (story.clone / "AGENTS.md").read_text() + "- Never run `git clean`.\n"
    story.commit({"AGENTS.md": rules}, "Ban git clean")
    ids = {rule["text"]: rule["id"] for rule in json.loads(run("audit --json").stdout)["rules"]}
    run(f"audit --track {ids['Never run `git clean`.']} --enforce warn")
    run(f"audit --rule {ids['Never write comments in French.']} --never 'edit:**/*.js' --adds bonjour")
    story.session("Tidy up.", more=shell("git clean -fd", "git commit -m 'fix: tidy up'"))
    save_replay_result(story, "no-yarn")


def save_replay_result(story, entry_id):
    """Written by the release's own code from made-up runs, since real runs need an agent."""
    repo = Repository.open(story.clone)
    entry = repo.view().library.get(entry_id).entry
    arms = RunCounts(followed=5, tokens=9000), RunCounts(broken=5, tokens=8000)
    result = ReplayResult(
        entry.id,
        ReplayVerdict.HELPS,
        entry.text,
        "broken in 0 of 5 runs with it, and 5 of 5 without",
        entry.version,
        story.now,
        "omp",
        "claude-sonnet-4-5",
        "expect",
        0.004,
        *arms,
        (TaskResult("0123456789abcdef#1", *arms),),
    )
    path = f".rematch/replays/{entry.id}/{result_name(result)}"
    repo.write(path, result_bytes(result))
    frozen.git(story.clone, "add", path)
    frozen.git(story.clone, "commit", "--message", "Replay")


def stored_names(story):
    repo = Repository.open(story.clone)
    view = repo.view()
    sessions = sorted(digest.session for digest in repo.journal.digests())
    return {
        "versions": {entry.id: entry.version for entry in view.library.entries},
        "rows": [ref_of(row) for session in sessions for row in view.ledger.rows_of(session)],
        "sessions": sessions,
        "now": story.now.isoformat(),
    }


def main():
    release = Path(__file__).with_name(__version__)
    release.mkdir()
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(PATH=path, HOME=first, GIT_CONFIG_NOSYSTEM="1")
        story = Story(Path(first))
        tell(story)
        frozen.freeze(story.root, release)
        frozen.save(release / "names.json", stored_names(story), first)
        story.clone = frozen.thaw(release, Path(second))
        outputs = {}
        for line in COMMANDS.strip().replace("\n", " | ").split(" | "):
            done = story.run(f"{line} --json", check=False)
            assert done.stdout, line
            outputs[line] = {"code": done.returncode, "json": json.loads(done.stdout)}
        text = json.dumps(outputs).replace(first, second).replace(sys.prefix, "/opt/rematch")
        frozen.save(release / "outputs.json", json.loads(text), second)
        frozen.save(
            release / "signatures.json", frozen.signatures(Repository.open(story.clone), FAILURES), second
        )
        frozen.save(release / "api.json", frozen.public_api(), second)
        frozen.save(release / "flags.json", frozen.flags(), second)


if __name__ == "__main__":
    main()
