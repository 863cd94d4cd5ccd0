"""Replay: its error rates in simulation, its own work for each run, and the moments of real projects."""

import os
import resource
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median
from unittest import mock

from rematch_git.entries.replay_results.runs import Arm
from rematch_git.expectations.forms import Expectation
from rematch_git.hosts import transcripts
from rematch_git.replaying.moments import moments_for
from rematch_git.replaying.plan import Options, plans
from rematch_git.replaying.runner import Runner
from rematch_git.replaying.tasks import ReplayTask, Restorer
from rematch_git.replaying.treatment import Treatment
from rematch_git.sessions.recording import in_time_order
from rematch_git.sessions.session import Call, Input, Reply
from rematch_git.store.repository import Repository
from rematch_git.workflows.digests import past_sessions
from rematch_git.workflows.history_import import import_history
from tests.benchmarks.real_projects import unpacked
from tests.replaying.simulation import simulated

FILES = 10_000
ORDER = {
    "after": {"edit": "**"},
    "must": {"run": ["* test*", "* run test*"]},
    "before": {"run": "git commit"},
}
BAN = {"never": {"run": "grep|find"}, "when": {"tool": ["grep", "glob"]}}


def error_rates():
    for given, control in ((0.2, 0.2), (0.5, 0.5), (0.8, 0.8), (0.1, 0.8), (0.2, 0.5), (0, 0.1)):
        for tasks in (1, 6):
            shares, runs = simulated([(given, control)] * tasks, times=2_000)
            verdicts = ", ".join(f"{verdict} {share:.1%}" for verdict, share in shares.most_common())
            print(f"{control:.0%} to {given:.0%}, {tasks} tasks: {verdicts}; {runs:.1f} runs")


def processor_time():
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def own_work(folder):
    """A whole run, with a program that exits at once in the host's place."""
    top = folder / "large"
    for number in range(FILES):
        (top / f"src/{number // 100}").mkdir(parents=True, exist_ok=True)
        (top / f"src/{number // 100}/{number}.py").write_text(f"NUMBER = {number}\n" * 200)
    (top / "AGENTS.md").write_text("- Never run `npm install`.\n")
    identity = "-c user.name=Bench -c user.email=bench@example.com -c gc.auto=0"
    subprocess.run(
        f"git init -q && git add . && git {identity} commit -qm All && git gc -q",
        shell=True,
        cwd=top,
        check=True,
    )
    (folder / "bin").mkdir()
    (folder / "bin/pi").symlink_to("/bin/true")
    os.environ["PATH"] = f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"
    repo, costs = Repository.open(top), []
    (plan,) = plans(repo, ["AGENTS.md:1"], Options(host="pi", tasks=("Add a package.",)))
    runner = Runner(repo, plan, folder / "scratch")
    for arm in list(Arm) * 12:
        start = processor_time(), time.monotonic()
        runner.run(0, arm)
        costs.append((processor_time() - start[0], time.monotonic() - start[1]))
    for title, (used, passed) in (
        ("the first run", costs[0]),
        ("a later run", map(median, zip(*costs[1:], strict=True))),
        ("the mean of 24", (sum(each) / len(costs) for each in zip(*costs, strict=True))),
    ):
        print(f"{FILES:,} files, {title}: {used:.2f} s of processor time, {passed:.2f} s by the clock")


def turn_tokens(moment):
    """Those that the original turn spent up to its settling call, and in all."""
    prompt, calls, early, whole = -1, 0, 0, 0
    for event in in_time_order(transcripts.read(moment.digest.source).events):
        prompt += isinstance(event, Input) and not (event.subagent or event.inherited)
        if prompt == moment.input and isinstance(event, Reply):
            whole += event.tokens
            early += event.tokens * (calls < moment.calls)
        calls += prompt == moment.input and isinstance(event, Call)
    return early, whole


def moments(name, folder):
    top, home = unpacked(name, folder)
    os.environ["HOME"] = str(home)
    repo = Repository.open(top)
    import_history(repo)
    digests = past_sessions(repo)
    host = Counter(digest.host for digest in digests).most_common(1)[0][0]
    for title, fields in (("order", ORDER), ("ban", BAN)):
        lesson = Treatment("lesson", "0", "No session says this.", (Expectation.of(fields),))
        found = moments_for(lesson, digests)

        def outcomes(restorer, lesson=lesson, found=found):
            tasks = (restorer.task(lesson, moment) for moment in found)
            return Counter("usable" if isinstance(task, ReplayTask) else task.name.lower() for task in tasks)

        as_packed = outcomes(Restorer(repo, host))["usable"]
        # The packs have the names of the projects' files, but not their contents.
        with mock.patch(
            "rematch_git.replaying.tasks.restored",
            lambda touches, _, since, until: ({t.path: "" for t in touches if t.at < until}, 1),
        ):
            counts = outcomes(Restorer(repo, host))
        print(f"{name}, {title}: {len(found)} moments, {as_packed} usable; contents aside: {dict(counts)}")
        early, whole = map(sum, zip((0, 0), *map(turn_tokens, found), strict=True))
        print(f"  ending at the settling call saves {1 - early / max(1, whole):.0%} of {whole:,} tokens")


def main():
    error_rates()
    with tempfile.TemporaryDirectory() as folder:
        own_work(Path(folder))
    for name in ("cli", "cc-backend", "chkit", "agentv"):
        with tempfile.TemporaryDirectory() as folder:
            moments(name, folder)


if __name__ == "__main__":
    main()
