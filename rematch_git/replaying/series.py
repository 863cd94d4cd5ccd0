"""Carries out a plan: makes runs until the verdict is clear, and then writes the result."""

import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.entries.replay_results.result import ReplayResult, TaskResult
from rematch_git.entries.replay_results.runs import Arm, Run, RunCounts, by_task
from rematch_git.entries.replay_results.verdicts import Conclusion, conclude, looks
from rematch_git.replaying.plan import Plan
from rematch_git.replaying.runner import Runner
from rematch_git.store import clock, replays, working_tree
from rematch_git.store.committing import waiting
from rematch_git.store.formats.replay_files import result_bytes, result_name
from rematch_git.store.journal import FileKind
from rematch_git.store.location import REPLAYS
from rematch_git.store.repository import Repository
from rematch_git.store.scratch_clone import remove


class NoVerdict(RematchError):
    """Most runs were void. The others are kept, so the same command resumes."""


def replay(
    repo: Repository,
    plan: Plan,
    on_run: Callable[[Run], None] = lambda run: None,
    warn: Callable[[str], None] = lambda line: None,
) -> tuple[ReplayResult, str]:
    """Run the replay, and return its result and the path of its file, which waits for `commit_changes`.

    Until `close` is called, the same plan returns the same result, so a command for several lessons can
    resume.
    """
    if finished := plan.finished(repo):
        return finished
    plan.require_runnable()
    scratch = Path(tempfile.mkdtemp(prefix="rematch-")).resolve()
    try:
        runs, conclusion = _Series(repo, plan, Runner(repo, plan, scratch, warn), on_run).finish()
    finally:
        remove(scratch)
    result = _fit_to_commit(repo, _result(plan, runs, conclusion))
    path = f"{REPLAYS}/{result.lesson}/{result_name(result)}"
    message = f"rematch: replay {result.lesson}: {result.verdict}\n\n{result.because}\n"
    waiting.write_file(repo, path, FileKind.CHANGE, result_bytes(result), message)
    replays.keep_finished(repo.journal, plan.key, result, path)
    return result, path


def close(repo: Repository, plans: Sequence[Plan]) -> None:
    """Forget the finished plans, so that the same command starts afresh next time."""
    for plan in plans:
        replays.forget_finished(repo.journal, plan.key)


class _Series:
    def __init__(self, repo: Repository, plan: Plan, runner: Runner, on_run: Callable[[Run], None]) -> None:
        self._repo, self._plan, self._runner, self._on_run = repo, plan, runner, on_run
        self._runs = plan.made(repo)

    def finish(self) -> tuple[list[Run], Conclusion]:
        plan = self._plan
        with ThreadPoolExecutor(plan.options.jobs, thread_name_prefix="replay") as pool:
            try:
                for pairs in looks(plan.pairs):
                    self._run_up_to(2 * pairs, pool)
                    runs = list(filter(None, self._runs[: 2 * pairs]))
                    if conclusion := conclude(
                        runs, plan.pairs, "broken" if plan.lesson.expects else "failed"
                    ):
                        return runs, conclusion
            finally:
                self._runner.cancelled.set()
        raise AssertionError("the last look always concludes")

    def _run_up_to(self, count: int, pool: ThreadPoolExecutor) -> None:
        """Make the first `count` runs of the schedule.

        Later ones are not started, as they may not be needed.
        """
        due = [(place, run) for place, run in enumerate(self._plan.schedule[:count]) if not self._runs[place]]
        running: dict[Future[Run], int] = {}
        budget = self._runner.budget
        while due or running:
            while due and len(running) < self._plan.options.jobs:
                if not budget.pays_for(map(self._price, (*running.values(), due[0][0]))):
                    break
                place, (task, arm) = due.pop(0)
                running[pool.submit(self._runner.run, task, arm)] = place
            if not running:
                raise self._out_of_budget()
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                place, run = running.pop(future), future.result()
                if run.void and budget.has_stopped_a_run:
                    due.append((place, self._plan.schedule[place]))  # counting it would leave out long runs
                    continue
                self._runs[place] = run
                sound = [each if each and not each.void else None for each in self._runs]
                replays.keep_runs(self._repo.journal, self._plan.key, sound)
                self._on_run(run)
                self._give_up_if_void(run)

    def _price(self, place: int) -> int:
        task = self._plan.tasks[self._plan.schedule[place][0]]
        return min(task.tokens, self._plan.options.most_tokens)

    def _out_of_budget(self) -> NoVerdict:
        return NoVerdict(
            f"no verdict on {self._plan.lesson.id}: its runs have spent {self._runner.budget.spent:,} "
            "tokens, and the budget does not pay for the next. The same command resumes, and may spend as "
            "much again"
        )

    def _give_up_if_void(self, last: Run) -> None:
        """Raise if at least two runs are void, and so are at least half of the runs in this arm."""
        made = list(filter(None, self._runs))
        arm = RunCounts.of(made, last.arm)
        if last.void and sum(bool(run.void) for run in made) >= 2 and 2 * arm.void >= arm.runs:
            raise NoVerdict(f"no verdict on {self._plan.lesson.id}: {last.void}. The same command resumes")


def _fit_to_commit(repo: Repository, result: ReplayResult) -> ReplayResult:
    """Remove the rule's text from a result if its file is untracked, like CLAUDE.local.md, since results are
    committed.
    """
    if result.lesson != result.rule or result.source in working_tree.tracked_files(repo.git):
        return result
    return replace(result, text="a rule in a file that Git does not track", source="")


def _result(plan: Plan, runs: Sequence[Run], conclusion: Conclusion) -> ReplayResult:
    lesson, models = plan.lesson, Counter(run.model for run in runs if run.model)
    return ReplayResult(
        lesson=lesson.id,
        verdict=conclusion.verdict,
        text=lesson.text,
        because=conclusion.because,
        version=lesson.version,
        at=clock.now(),
        host=plan.host,
        model=max(models, key=models.__getitem__, default=plan.options.model or ""),
        judge="expect" if lesson.expects else "verify",
        p=conclusion.p,
        given=RunCounts.of(runs, Arm.WITH),
        control=RunCounts.of(runs, Arm.WITHOUT),
        tasks=tuple(TaskResult(plan.tasks[task].name, *arms) for task, arms in by_task(runs).items()),
        source=lesson.source,
        rule=lesson.rule,
        runs_to_settle=conclusion.runs_to_settle,
    )
