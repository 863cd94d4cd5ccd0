"""Makes one run: starts the host in its sandbox, and checks that it got the lesson only if it was
meant to.
"""

import subprocess
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.base.plain import plain_line
from rematch_git.entries.replay_results.runs import Arm, Run
from rematch_git.expectations.judge import Conduct
from rematch_git.hosts import cutting, host_named, transcripts
from rematch_git.hosts.replaying import Launch, Record, Stage
from rematch_git.replaying.arms import ReplayArms
from rematch_git.replaying.budget import Budget
from rematch_git.replaying.gate import Gate
from rematch_git.replaying.login_lending import Lender
from rematch_git.replaying.plan import Plan
from rematch_git.replaying.processes import Confined, RunPart
from rematch_git.replaying.referee import Referee
from rematch_git.replaying.staging import Stager
from rematch_git.replaying.surroundings import Surroundings
from rematch_git.replaying.team_blocks import Blocks
from rematch_git.sessions.session import Reply
from rematch_git.store.repository import Repository

_POLL = 0.02
_TIME_TO_STOP = 10  # seconds for a host that was told to stop, in which it writes its transcript


class _Void(Exception):
    """The run cannot be used. The message gives the cause and the remedy."""


@dataclass(frozen=True)
class _Spent:
    tokens: int = 0
    model: str = ""
    latest: int = 0  # the tokens of the last reply; the next one costs at least as much


def _refusals(place: Confined) -> str:
    names = list(dict.fromkeys(map(str, place.refused)))[:3]
    hint = f". The sandbox refused connections to {', '.join(names)}; if it needs one, give --allow-host"
    return hint if names else ""


def _files_hint(place: Confined) -> str:
    hint = ", or give --allow-read or --allow-env if it needs one of your files or variables"
    return hint if place.stage.sandboxed else ""


class Runner:
    """Makes the runs of one plan. Any number of threads may call `run`, and each gets its own clone."""

    def __init__(self, repo: Repository, plan: Plan, scratch: Path, warn: Callable[[str], None]) -> None:
        self.cancelled = threading.Event()
        self.budget = Budget(plan.options.budget)
        self._plan, self._warn = plan, warn
        self._options, self._host = plan.options, host_named(plan.host)
        self._blocks = Blocks(repo, plan.lesson, plan.options.model)
        self._arms = ReplayArms(repo, plan.lesson)
        self._stager = Stager(repo, plan, self._arms, scratch)
        self._surroundings = Surroundings(repo, plan.lesson, plan.reach, scratch)
        self._lender = Lender(self._host.replaying, plan.options.timeout)

    def run(self, number: int, arm: Arm) -> Run:
        task, started = self._plan.tasks[number], time.time()
        place = Confined(self._stager.stage(task, arm), self._plan.reach, self._surroundings)
        if place.stage.sandboxed:
            self._surroundings.furnish(place.stage.home)
        referee = Referee(self._plan.lesson.expects, to_the_end=bool(self._options.verify))
        if moment := task.moment:
            earlier = [call for call in moment.digest.calls if call.input < moment.input]
            referee = replace(referee, earlier=earlier, occasions=moment.occasions)
        injection = self._arms.injection(arm, self._host, self._options.model)
        gate = Gate(self._host.replaying, place.stage, injection, referee, self._blocks)
        try:
            if self._options.setup and (failure := self._command(place, RunPart.SETUP, self._options.setup)):
                raise _Void(f"--setup failed ({failure}); fix the command{_files_hint(place)}")
            self._converse(place, self._stager.moved(task.prompt, task, place.stage.clone), gate, started)
            self._prove(place.stage, gate, arm)
            run = Run(number, arm, gate.settled or referee.at_end(gate.calls))
            if self._options.verify and not gate.settled:
                passed = not self._command(place, RunPart.VERIFY, self._options.verify)
                by_check = Conduct.FOLLOWED if passed else Conduct.BROKEN
                run = replace(run, verified=passed) if referee.expects else replace(run, conduct=by_check)
        except _Void as void:
            run = Run(number, arm, void=str(void))
        spent = self._spent(place.stage, started)
        self.budget.end(place.stage.clone, spent.tokens)
        return replace(run, tokens=spent.tokens, model=spent.model)

    def _converse(self, place: Confined, prompt: str, gate: Gate, started: float) -> None:
        host, stage, options = self._host.replaying, place.stage, self._options

        def is_settled() -> bool:
            if gate.answer() and not gate.settled:
                spent = self._spent(stage, started)
                if spent.tokens > options.most_tokens:
                    raise _Void(f"it passed {options.most_tokens:,} tokens; raise --max-tokens")
                if not self.budget.may_go_on(stage.clone, spent.tokens + spent.latest):
                    raise _Void("the budget is spent")
            return gate.settled is not None

        with (
            self._lender.lent(stage) as login,
            place.running(host.launch(stage, login), RunPart.HOST, prompt) as process,
        ):
            if in_time := self._wait(process, is_settled, options.timeout):
                # Give the host a moment to write its last reply, which it does even if its hook is never
                # answered.
                self._wait(process, lambda: gate.answer() and False, _TIME_TO_STOP if host.STOP else 0.2)
        if not in_time:
            raise _Void(
                f"{self._host.title} did not finish in {options.timeout} seconds; "
                f"raise --timeout, or see whether it answers at all{_refusals(place)}"
            )
        output = place.output(process)
        if not gate.settled and ((cause := host.failure(output)) or output.exit_code):
            cause = cause or output.stderr.strip()[-300:] or f"exit code {output.exit_code}"
            program = self._host.setup.PROGRAM
            raise _Void(
                f"{self._host.title} failed ({plain_line(cause, 300)}); "
                f"check that `{program}` is logged in and has this model{_refusals(place)}"
            )

    def _prove(self, stage: Stage, gate: Gate, arm: Arm) -> None:
        if not gate.starts or not self._host.replaying.transcript(stage):
            raise _Void(
                f"{self._host.title} ran no hook or kept no transcript; "
                f"rematch is tested with its version {self._host.tested[-1]}"
            )
        records: list[Record] = [
            *gate.starts,
            *(r for file in stage.settings.rglob("*.jsonl") for r in cutting.records_in(file)),
        ]
        lesson = self._plan.lesson
        had_it = any(lesson.is_in(cutting.heard_in(record)) for record in records)
        if had_it and arm is Arm.WITHOUT:
            raise _Void(
                "the text reached the control, which is the run without it; look for its words in your "
                "skills, settings and other files"
            )
        if not had_it and arm is Arm.WITH:
            where = (
                f"see whether it loads {lesson.source} for this task"
                if lesson.source
                else "it may be too long"
            )
            raise _Void(f"the record does not show that {self._host.title} had the text; {where}")

    def _command(self, place: Confined, part: RunPart, command: str) -> str:
        """Run the user's setup or verify command. Returns why it failed, or an empty string."""
        flag = f"--{part.name.lower()}"
        place.refused.clear()
        with place.running(Launch(["sh", "-c", command]), part) as process:
            if not self._wait(process, lambda: False, self._options.timeout):
                raise _Void(f"{flag} did not finish in {self._options.timeout} seconds; raise --timeout")
        output = place.output(process)
        if output.exit_code == 127 and part is RunPart.VERIFY:
            raise _Void(f"--verify found no such command ({plain_line(output.stderr[-200:])}); fix it")
        if output.exit_code and place.refused:
            self._warn(f"{flag} failed{_refusals(place)}")
        said = plain_line((output.stderr or output.stdout)[-200:])
        return f"exit code {output.exit_code}: {said}".removesuffix(": ") if output.exit_code else ""

    def _wait(self, process: subprocess.Popen[bytes], is_over: Callable[[], bool], seconds: float) -> bool:
        """Wait until the process ends or `is_over` says so. Returns False if the time ran out first."""
        deadline = time.monotonic() + seconds
        while process.poll() is None and not is_over():
            if self.cancelled.wait(_POLL):
                raise _Void("it was cancelled")
            if time.monotonic() > deadline:
                return False
        return True

    def _spent(self, stage: Stage, since: float) -> _Spent:
        try:
            path = self._host.replaying.transcript(stage)
            events = transcripts.read(str(path)).events if path else ()
        except (OSError, RematchError):
            return _Spent()
        replies = [each for each in events if isinstance(each, Reply) and each.at >= since]
        model = next((reply.model for reply in replies if not reply.subagent), "")
        return _Spent(sum(reply.tokens for reply in replies), model, replies[-1].tokens if replies else 0)
