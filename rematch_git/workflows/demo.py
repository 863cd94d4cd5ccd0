"""Five weeks in a scratch repository. The sessions are made up; all that happens to them is real."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from rematch_git.core.entry import Entry
from rematch_git.core.errors import RematchError
from rematch_git.core.messages import news_line
from rematch_git.core.predicate import Trigger
from rematch_git.core.times import day
from rematch_git.hosts.omp.sample import Sample
from rematch_git.store import clock
from rematch_git.store.git import Git
from rematch_git.store.repository import Repository
from rematch_git.workflows import setup
from rematch_git.workflows.admit import admit
from rematch_git.workflows.briefing import load
from rematch_git.workflows.committing import commit_decisions, sync
from rematch_git.workflows.count import count
from rematch_git.workflows.decide import decide
from rematch_git.workflows.history import import_history

BRANCH = "checkout-flow"
_DAYS = 36
_BRANCHING_DAY = 32
_LESSONS = (
    Entry(
        "use-pnpm",
        "Add and install packages with pnpm. npm writes a second lock file.",
        Trigger(stems=("install", "dependency", "package")),
        "wrong-package-manager",
        ("pnpm", "npm"),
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
# Each session: its day, the task, the file that the agent changes, and what the user says after that.
_PAST = (
    (-12, "Install the lodash package.", "package.json", "No, don't use npm here. We use pnpm."),
    (-10, "Add the dayjs package as a dependency.", "package.json", None),
    (-8, "Write a test for the login.", "test/login.js", None),
    (-6, "Install the uuid package.", "package.json", "No, not npm again. Use pnpm."),
    (-4, "Install a package for slugs.", "package.json", None),
    (-2, "Install the pino package.", "package.json", "Stop using npm, it wrote a second lock file."),
)
_ON_MAIN = (
    (1, "Install the date-fns package.", "package.json", "Thanks."),
    (2, "Write a test for the cart.", "test/cart.js", "No, don't mock the database. Use the real one."),
    (4, "Add zod as a dependency and install it.", "package.json", None),
    (6, "Rename the header component.", "src/header.js", None),
    (8, "Upgrade the express package and install it.", "package.json", "Good, now update the README."),
    (9, "Write tests for the orders page.", "test/orders.js", None),
    (11, "Install a package that parses CSV.", "package.json", None),
    (14, "Write a test for refunds.", "test/refunds.js", "That's wrong, the mock hides the bug. Remove it."),
    (17, "Make the footer sticky.", "src/footer.js", None),
    (21, "Speed up the search page.", "src/search.js", None),
    (25, "Translate the error pages.", "src/errors.js", None),
    (28, "Install the sharp package.", "package.json", None),
    (31, "Sort orders by date.", "src/orders.js", None),
)
_ON_BRANCH = (
    (33, "Show the total price at checkout.", "src/checkout.js", None),
    (34, "Install the stripe package, and add tax to the total.", "package.json", None),
)


def play(folder: Path) -> Iterator[tuple[int, list[str]]]:
    """Build the repository. Yields each day, with what happened on it."""
    repo = _new_repository(folder)
    start = (clock.now() - timedelta(days=_DAYS)).replace(hour=9, minute=0, second=0)
    with clock.standing_at(start):
        changes = setup.Changes()
        setup.set_up_repository(repo, changes, builtins=False)
        setup.finish(repo, changes)
        past = [
            _transcript(repo, start + timedelta(days=number), task, path, remark)
            for number, task, path, remark in _PAST
        ]
        imported = import_history(repo, files=past).imported
        lines = ["rematch init", f"rematch import --history: {imported} past sessions"]
        lines += [_add(repo, lesson) for lesson in _LESSONS]
    yield 0, lines
    for number, task, path, remark in _ON_MAIN:
        yield number, _work(repo, start + timedelta(days=number), task, path, remark)
    sync(repo)
    repo.git.run("switch", "--create", BRANCH)
    with clock.standing_at(start + timedelta(days=_BRANCHING_DAY)):
        lines = [f"git switch --create {BRANCH}", _add(repo, _BRANCH_LESSON)]
    yield _BRANCHING_DAY, lines
    for number, task, path, remark in _ON_BRANCH:
        yield number, _work(repo, start + timedelta(days=number), task, path, remark)
    sync(repo)
    repo.git.run("switch", "main")


def _new_repository(folder: Path) -> Repository:
    if folder.exists() and any(folder.iterdir()):
        raise RematchError(f"{folder} is not empty; name a new folder, or none")
    folder.mkdir(parents=True, exist_ok=True)
    git = Git(folder)
    git.run("init", "--initial-branch=main", "--template=")
    for name, value in {
        "user.name": "Demo",
        "user.email": "demo@example.com",
        "commit.gpgSign": "false",
    }.items():
        git.run("config", name, value)
    git.run("commit", "--allow-empty", "--message=Open the shop")
    return Repository.open(folder)


def _add(repo: Repository, lesson: Entry) -> str:
    admit(repo, lesson)
    commit_decisions(repo, typed=True)
    return f'rematch add {lesson.id}: "{lesson.text}"'


def _transcript(repo: Repository, at: datetime, task: str, path: str, remark: str | None) -> Path:
    sample = Sample(f"demo-{day(at)}", repo.top, at, "gpt-5" if remark else "claude-sonnet-4-5").say(task)
    if entries := load(repo, sample.id):
        sample.inject(entries)
    sample.call("edit", path=path).reply()
    if remark:
        sample.say(remark).reply()
    return sample.save(repo.data / "demo" / f"{sample.id}.jsonl")


def _work(repo: Repository, at: datetime, task: str, path: str, remark: str | None) -> list[str]:
    with clock.standing_at(at + timedelta(minutes=10)):
        count(repo, [str(_transcript(repo, at, task, path, remark))])
        decisions = decide(repo)
        commit_decisions(repo, typed=False)
    return [
        " … ".join(f'"{text}"' for text in (task, remark) if text),
        *(f"→ {news_line(d)}" for d in decisions),
    ]
