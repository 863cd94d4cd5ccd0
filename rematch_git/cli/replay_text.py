"""Plans and results of replays, for the terminal and as JSON."""

from collections.abc import Iterator, Sequence

from rematch_git.base.plain import plain_line
from rematch_git.base.private_text import private
from rematch_git.base.times import day
from rematch_git.cli.output import print_table, say
from rematch_git.entries.replay_results.result import ReplayResult
from rematch_git.entries.replay_results.runs import Run
from rematch_git.entries.replay_results.verdicts import ReplayVerdict
from rematch_git.expectations.judge import Conduct
from rematch_git.expectations.wording import in_words
from rematch_git.hosts import host_named
from rematch_git.hosts.sandbox.system import NoSandbox
from rematch_git.output.numbers import counted
from rematch_git.replaying.plan import Plan
from rematch_git.replaying.shown_result import Shown
from rematch_git.replaying.tasks import ReplayTask
from rematch_git.store.repository import Repository

_CAN_GO = (ReplayVerdict.HURTS, ReplayVerdict.NEEDLESS)


def plan_lines(repo: Repository, plans: Sequence[Plan]) -> Iterator[str]:
    if not plans:
        yield "No entry in use and no rule has an expectation."
    for plan in plans:
        lesson = plan.lesson
        place = f" ({lesson.source}:{lesson.lines[0]})" if lesson.source else ""
        yield f"{lesson.id}{place}: {plain_line(lesson.text, 200)}"
        yield from (f"  expects  {plain_line(in_words(expect), 200)}" for expect in lesson.expects)
        if not lesson.reaches(plan.host):
            yield f"  left out: {host_named(plan.host).title} does not load {lesson.source}"
        elif not plan.options.tasks:
            yield f"  history  {_moments(plan)}"
            yield from (f"           {count} left out: {why}" for why, count in plan.left_out)
        yield from (f"  task {number:<3} {_task(task)}" for number, task in enumerate(plan.tasks, 1))
        if finished := plan.finished(repo):
            yield f"  finished before the command stopped: {finished[0].verdict}"
        elif made := sum(map(bool, plan.made(repo))):
            yield f"  resumes after {counted(made, 'run')}"
        yield ""
    if runs := sum(len(plan.left(repo)) for plan in plans):
        first, tokens = plans[0], sum(plan.tokens_left(repo) for plan in plans)
        options, title = first.options, host_named(first.host).title
        yield (
            f"Up to {counted(runs, 'run')} of {title} with {options.model or 'its default model'}, "
            f"on your login: roughly {round(tokens, 2 - len(str(tokens))):,} tokens, cached ones too."
        )
        yield (
            f"A run is stopped, and does not count, after {options.most_tokens:,} tokens or "
            f"{options.timeout} seconds."
        )
        yield ""
        yield from _reach_lines(first)


def _reach_lines(plan: Plan) -> Iterator[str]:
    reach, title = plan.reach, plan.reach.host.title
    if isinstance(reach.sandbox, NoSandbox):
        yield f"No sandbox works here: {reach.sandbox.cause}."
        yield "Without one, the agent could read your files, keys included, and act in your name."
        return
    paths = "".join(f" It can also read {path}." for path in reach.allowed.paths)
    names = sorted({*reach.model.variables, *reach.allowed.variables})
    variables = f", and {', '.join(names)}" if names else ""
    model = ", ".join(map(str, reach.model.addresses))
    hosts = [f"its model ({model})"] if model else []
    hosts += map(str, reach.allowed.addresses)
    yield f"Each run is in a sandbox ({reach.sandbox.name}), and can write only to its own scratch folders."
    yield (
        "  It can read a clone of your committed files, your rule files, the system's programs, the folders "
        f"on your PATH with their libraries, and {title}'s login.{paths} "
        "It cannot read the rest of your home or your checkout."
    )
    yield f"  Of your variables it gets only PATH, the locale and the like{variables}."
    yield (
        f"  It can connect to {' and '.join(hosts)}, and to nothing else."
        if hosts
        else "  It has no network."
    )
    if not plan.options.tasks:
        yield "  A task from a past session also has that session's earlier messages and edits."
    if plan.options.setup:
        yield "  Your --setup command reads the same files, without the login, and may use the whole network."
    yield "  A call that another entry blocks is blocked here too."
    if reach.model.obstacle:
        yield f"{title} may not reach its model from there: {reach.model.obstacle}."


def _moments(plan: Plan) -> str:
    if not plan.moments:
        return "it applied after no past prompt"
    tried = plan.usable + sum(count for _, count in plan.left_out)
    first = f"the first {tried} of " if tried < plan.moments else ""
    return f"{plan.usable} usable among {first}{counted(plan.moments, 'past prompt')}"


def _task(task: ReplayTask) -> str:
    if not (moment := task.moment):
        return "\n           ".join(
            task.prompt.strip().split("\n")
        )  # whole: it may come from someone's branch
    digest, then = moment.digest, "broken" if moment.broken else "followed"
    where = f"{day(digest.at)} {digest.session[:8]}, prompt {moment.input + 1}, {then}"
    return f"{where}: {plain_line(private(task.prompt), 60)}"


def plan_fields(repo: Repository, plans: Sequence[Plan]) -> dict[str, object]:
    def totals(plans: Sequence[Plan]) -> dict[str, int]:
        return {
            "tasks": sum(len(plan.tasks) for plan in plans),
            "runs": sum(len(plan.left(repo)) for plan in plans),
            "tokens": sum(plan.tokens_left(repo) for plan in plans),
            "moments": sum(plan.moments for plan in plans),
            "usable": sum(plan.usable for plan in plans),
        }

    lessons = [
        {
            "id": plan.lesson.id,
            **totals([plan]),
            "left_out": {why.name.lower().replace("_", "-"): count for why, count in plan.left_out},
            "written": [task.prompt for task in plan.tasks if not task.moment],
            "host": plan.host,
            "sandbox": plan.reach.box.name if plan.reach.box else None,
        }
        for plan in plans
    ]
    return {**totals(plans), "lessons": lessons}


def run_line(plan: Plan, run: Run) -> str:
    by_check = {Conduct.FOLLOWED: "passed", Conduct.BROKEN: "failed"}.get(run.conduct, "")
    outcome = f"void: {run.void}" if run.void else run.conduct if plan.lesson.expects else by_check
    check = {True: ", check passed", False: ", check failed", None: ""}[run.verified]
    return f"{plan.lesson.id}  task {run.task + 1}  {run.arm:<7}  {run.tokens:>9,} tokens  {outcome}{check}"


def show_results(results: Sequence[ReplayResult]) -> None:
    """Several end in one table, with what can go at its top."""
    for each in map(Shown.of, results):
        say("", f"{each.name}: {each.summary}. It took {each.tokens:,} tokens.", each.next)
    if len(results) > 1:
        rows = [
            [
                r.lesson,
                ("yes" if r.verdict in _CAN_GO else ""),
                r.verdict,
                r.given,
                r.control,
                plain_line(r.text, 60),
            ]
            for r in sorted(results, key=lambda result: result.verdict not in _CAN_GO)
        ]
        say("")
        print_table(["lesson", "can go", "verdict", "broken with", "without", "text"], rows, cut=["text"])
