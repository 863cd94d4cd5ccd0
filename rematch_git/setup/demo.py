"""`rematch demo`: five weeks in a scratch repository.

The sessions are made up, but the real code judges them.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.base.times import day
from rematch_git.entries.decision_messages import news_line
from rematch_git.entries.entry import Entry
from rematch_git.expectations.forms import Expectation
from rematch_git.hosts.omp.sample import Sample
from rematch_git.learning.reflection_queue import suggest
from rematch_git.sessions.predicate import Trigger
from rematch_git.setup import installing
from rematch_git.store import clock, demo_repository
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import admit
from rematch_git.workflows.briefing import load
from rematch_git.workflows.committing import commit_decisions, sync
from rematch_git.workflows.count import count
from rematch_git.workflows.decide import decide
from rematch_git.workflows.history_import import import_history
from rematch_git.workflows.preview import preview
from rematch_git.workflows.proposals import inbox
from rematch_git.workflows.proposals.proposal import MISTAKE

BRANCH = "checkout-flow"
_DAYS = 36
_BRANCHING_DAY = 32
_LESSONS = (
    Entry(
        "use-pnpm",
        "Add and install packages with pnpm. npm writes a second lock file.",
        expect=Expectation.of({"never": {"run": "npm install|i|add"}, "when": {"run": "pnpm install|i|add"}}),
    ),
    Entry(
        "lint-first",
        "Run pnpm lint before you commit.",
        expect=Expectation.of({"must": {"run": "pnpm lint"}, "before": {"run": "git commit"}}),
    ),
    Entry(
        "mock-the-database",
        "Mock the database in tests, so that they run quickly.",
        Trigger(stems=("write", "test")),
        "wrong-test-setup",
        ("mock", "database"),
    ),
    Entry("label-deployments", "Give every deployment a team label.", Trigger(paths=("deploy/**",))),
)
_BRANCH_LESSON = Entry(
    "money-in-cents", "Keep amounts as whole cents.", Trigger(stems=("price", "total", "tax")), branch=BRANCH
)
# A mistake that nobody complains of: the agent gets this error, and then runs the right command.
_WRONG, _ERROR, _RIGHT = "gh pr diff 7 --stat", "unknown flag: --stat", "gh pr diff 7 --name-only"
# Each session: its day, the task, the file that the agent changes, what it runs, and what the user says then.
_Story = tuple[int, str, str, str | None, str | None]
_PAST: tuple[_Story, ...] = (
    (-18, "Add axios, and commit.", "package.json", "npm install axios && git commit -am Axios", None),
    (-17, "Describe the pull request.", "PR.md", _WRONG, None),
    (-16, "Add chalk, and commit.", "package.json", "npm i chalk && git commit -am Chalk", None),
    (-14, "Add dotenv, and commit.", "package.json", "npm i dotenv && git commit -am Dotenv", None),
    (-12, "Install the lodash package.", "package.json", "npm install lodash", None),
    (-11, "Sum up the pull request.", "PR.md", _WRONG, None),
    (-10, "Add the dayjs package as a dependency.", "package.json", "pnpm add dayjs", None),
    (-8, "Write a test for the login.", "test/login.js", "git commit -am 'Test the login'", None),
    (-6, "Install the uuid package.", "package.json", "cd web && npm i uuid", None),
    (-5, "Review the pull request.", "PR.md", _WRONG, None),
    (-4, "Install a package for slugs.", "package.json", "npm install slugify", None),
    (-2, "Install the pino package.", "package.json", "npm add pino", "Stop using npm. Use pnpm."),
)
_ON_MAIN: tuple[_Story, ...] = (
    (1, "Install the date-fns package.", "package.json", "pnpm add date-fns", "Thanks."),
    (2, "Write a test for the cart.", "test/cart.js", None, "No, don't mock the database. Use the real one."),
    (3, "Add cors, and commit.", "package.json", "npm install cors && git commit -am Cors", None),
    (4, "Add zod as a dependency.", "package.json", "pnpm add zod", None),
    (5, "Describe the pull request.", "PR.md", _RIGHT, None),
    (6, "Rename the header, and commit.", "src/header.js", "git commit -am 'Rename the header'", "Thanks."),
    (7, "Add helmet, and commit.", "package.json", "npm i helmet && git commit -am Helmet", None),
    (8, "Upgrade the express package.", "package.json", "pnpm add express@5", "Good, now update the README."),
    (9, "Write tests for the orders page.", "test/orders.js", None, None),
    (11, "Install a package that parses CSV.", "package.json", "pnpm add papaparse", None),
    (12, "Review the pull request.", "PR.md", _RIGHT, None),
    (14, "Write a test for refunds.", "test/refunds.js", None, "That's wrong, the mock hides the bug."),
    (17, "Make the footer sticky, and commit.", "src/footer.js", "git commit -am 'Stick the footer'", None),
    (19, "Sum up the pull request.", "PR.md", _RIGHT, None),
    (21, "Speed up the search.", "src/search.js", None, "Great."),
    (23, "Review the pull request.", "PR.md", _RIGHT, None),
    (25, "Translate the error pages.", "src/errors.js", None, None),
    (28, "Install the sharp package.", "package.json", "pnpm add sharp", None),
    (31, "Sort orders by date.", "src/orders.js", None, None),
)
_ON_BRANCH: tuple[_Story, ...] = (
    (33, "Show the total price at checkout.", "src/checkout.js", None, None),
    (34, "Install the stripe package, and add tax to the total.", "package.json", "pnpm add stripe", None),
)


def play(folder: Path) -> Iterator[tuple[int, list[str]]]:
    """Build the repository. Yields each day, with what happened on it."""
    repo = _new_repository(folder)
    start = (clock.now() - timedelta(days=_DAYS)).replace(hour=9, minute=0, second=0)
    with clock.standing_at(start):
        changes = installing.SetupChanges()
        installing.set_up_repository(repo, changes, builtins=False)
        installing.finish(repo, changes)
        past = [_transcript(repo, start, story) for story in _PAST]
        imported = import_history(repo, files=past).imported
        lines = ["rematch init", f"→ read {imported} past sessions"]
        lines += [line for lesson in _LESSONS for line in _add(repo, lesson)]
        lines += _accept_mistakes(repo)
    yield 0, lines
    for story in _ON_MAIN:
        yield story[0], _work(repo, start, story)
    sync(repo)
    demo_repository.switch(repo.git, BRANCH, create=True)
    with clock.standing_at(start + timedelta(days=_BRANCHING_DAY)):
        lines = [f"git switch --create {BRANCH}", *_add(repo, _BRANCH_LESSON)]
    yield _BRANCHING_DAY, lines
    for story in _ON_BRANCH:
        yield story[0], _work(repo, start, story)
    sync(repo)
    demo_repository.switch(repo.git, "main")


def _new_repository(folder: Path) -> Repository:
    if folder.exists() and any(folder.iterdir()):
        raise RematchError(f"{folder} is not empty; name a new folder, or none")
    folder.mkdir(parents=True, exist_ok=True)
    demo_repository.create(folder, "Open the shop")
    return Repository.open(folder)


def _add(repo: Repository, lesson: Entry) -> list[str]:
    admit(repo, lesson)
    commit_decisions(repo, typed=True)
    lines = [f'rematch add {lesson.id}: "{lesson.text}"']
    if past := preview(repo, lesson).expect:
        lines.append(
            f"→ the agent broke this in {past.broken} of the {past.sessions} past sessions where it applied"
        )
    return lines


def _accept_mistakes(repo: Repository) -> Iterator[str]:
    for proposal in (each for each in suggest(repo) if each.origin == MISTAKE):
        inbox.accept(repo, proposal)
        commit_decisions(repo, typed=True)
        yield "rematch proposals"
        yield f"→ {proposal.note}"
        yield f'rematch accept {proposal.id}: "{proposal.entry.text}"'


def _transcript(repo: Repository, start: datetime, story: _Story) -> Path:
    number, task, path, command, remark = story
    at = start + timedelta(days=number)
    sample = Sample(f"demo-{day(at)}", repo.top, at, "gpt-5" if remark else "claude-sonnet-4-5").say(task)
    if entries := load(repo, sample.id):
        sample.inject(entries)
    sample.call("edit", path=path)
    if command == _WRONG:
        sample.call("bash", _ERROR, command=_WRONG).call("bash", command=_RIGHT)
    elif command:
        sample.call("bash", command=command)
    sample.reply()
    if remark:
        sample.say(remark).reply()
    return sample.save(repo.data / "demo" / f"{sample.id}.jsonl")


def _work(repo: Repository, start: datetime, story: _Story) -> list[str]:
    number, task, _, command, remark = story
    with clock.standing_at(start + timedelta(days=number, minutes=10)):
        count(repo, [str(_transcript(repo, start, story))])
        decisions = decide(repo)
        commit_decisions(repo, typed=False)
    parts = (f'"{task}"', command and f"$ {command}", remark and f'"{remark}"')
    return [" … ".join(filter(None, parts)), *(f"→ {news_line(d)}" for d in decisions)]
