"""What a replay would run and cost. Making a plan starts no agent."""

import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from rematch_git.base.errors import RematchError
from rematch_git.base.hashes import short_hash
from rematch_git.entries.replay_results.result import ReplayResult
from rematch_git.entries.replay_results.runs import Arm, Run, schedule
from rematch_git.entries.replay_results.verdicts import USUAL_RUNS
from rematch_git.hosts import all_hosts, host_named
from rematch_git.replaying.moments import LeftOut, chosen, moments_for, room_for
from rematch_git.replaying.reach import Allowed, RunReach
from rematch_git.replaying.tasks import ReplayTask, Restorer, written
from rematch_git.replaying.treatment import Treatment
from rematch_git.replaying.treatment_lookup import Treatments
from rematch_git.sessions.digest import Digest
from rematch_git.store import clock, replays
from rematch_git.store.repository import Repository
from rematch_git.workflows.digests import past_sessions

_ENOUGH_USABLE = 50  # each moment that is tried costs the reading of a transcript
FEWEST_RUNS = 6
_RESUMES_WITHIN = timedelta(days=1)  # after that the replay starts over, as the model may have changed


@dataclass(frozen=True, slots=True)
class Options:
    host: str | None = None  # None for the one with most sessions here
    model: str | None = None  # None for the host's default
    tasks: tuple[str, ...] = ()  # prompts to use instead of the entry's tasks and past moments
    runs: int = USUAL_RUNS  # at most, in both arms together
    jobs: int = 1
    setup: str | None = None
    verify: str | None = None
    timeout: int = 600  # seconds, for each run
    most_tokens: int = 2_000_000  # for each run, cached ones too
    budget: int | None = None  # tokens for all runs; in a plan, its own share of them
    unconfined: bool = False  # go on where there is no sandbox
    allow_hosts: tuple[str, ...] = ()
    allow_paths: tuple[str, ...] = ()
    allow_variables: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plan:
    lesson: Treatment
    options: Options
    host: str
    reach: RunReach
    tasks: Sequence[ReplayTask]
    moments: int = 0
    usable: int = 0
    left_out: Sequence[tuple[LeftOut, int]] = ()

    @property
    def pairs(self) -> int:
        return self.options.runs // 2 if self.tasks else 0

    @property
    def key(self) -> str:
        """Return a hash of the command and its tasks.

        An interrupted replay resumes by it, and it seeds the order of runs.
        """
        lesson, options, tasks = self.lesson, self.options, [(task.name, task.commit) for task in self.tasks]
        parts = (
            lesson.id,
            lesson.version,
            self.host,
            options.model,
            options.setup,
            options.verify,
            self.pairs,
        )
        return short_hash(repr((parts, tasks)), 16)

    @property
    def schedule(self) -> list[tuple[int, Arm]]:
        return schedule(len(self.tasks), self.pairs, self.key)

    @property
    def tokens(self) -> int:
        """Estimate the tokens of all its runs."""
        return sum(min(self.tasks[task].tokens, self.options.most_tokens) for task, _ in self.schedule)

    def made(self, repo: Repository) -> list[Run | None]:
        """For each place in the schedule, its run if an earlier, unfinished replay made it."""
        return replays.runs_so_far(repo.journal, self.key) or [None] * (2 * self.pairs)

    def finished(self, repo: Repository) -> tuple[ReplayResult, str] | None:
        """Return the result and its path, if an interrupted command for several lessons had already finished
        this one.
        """
        found = replays.finished(repo.journal, self.key)
        is_fresh = found and clock.now() - found[0].at < _RESUMES_WITHIN and (repo.top / found[1]).exists()
        return found if is_fresh else None

    def left(self, repo: Repository) -> list[ReplayTask]:
        """Return the task of each run that is still to be made, supposing that the replay does not stop
        early.
        """
        due = () if self.finished(repo) else zip(self.schedule, self.made(repo), strict=True)
        return [self.tasks[task] for (task, _), run in due if not run]

    def tokens_left(self, repo: Repository) -> int:
        """Estimate the tokens that the remaining runs will use."""
        return sum(min(task.tokens, self.options.most_tokens) for task in self.left(repo))

    def require_runnable(self) -> None:
        self.reach.require_runnable(self.options.unconfined)


def plans(repo: Repository, names: Sequence[str], options: Options) -> list[Plan]:
    """Plan a replay of each named entry or rule. Without names, plan all in use that have an expectation."""
    digests = past_sessions(repo)
    treatments = Treatments(repo, digests)
    lessons = list(dict.fromkeys(map(treatments.named, names))) or treatments.all()
    if not options.verify and (unjudged := next((each for each in lessons if not each.expects), None)):
        raise RematchError(
            f"{unjudged.id} has no expectation to judge a run by; give it one, or give --verify CMD"
        )
    host = _host(options.host, digests, lessons if names else ())
    allowed = Allowed.of(options.allow_hosts, options.allow_paths, options.allow_variables)
    reach = RunReach.of(host_named(host), options.model, allowed)
    restorer = Restorer(repo, host)

    def plan(lesson: Treatment) -> Plan:
        if not lesson.reaches(host):
            if names:
                raise RematchError(
                    f"{host_named(host).title} does not load {lesson.source}; choose another --host"
                )
            return Plan(lesson, options, host, reach, [])
        tasks = [written(repo, prompt) for prompt in dict.fromkeys(options.tasks or lesson.tasks)]
        if said := next((task for task in tasks if lesson.is_in(task.prompt)), None):
            raise RematchError(
                f"the task {said.prompt[:60]!r} states {lesson.id}, so the runs without it would have it "
                "too; reword it"
            )
        moments = [] if options.tasks else moments_for(lesson, digests)
        usable: dict[str, ReplayTask] = {}
        left_out: Counter[LeftOut] = Counter()
        for moment in moments:
            if len(usable) >= _ENOUGH_USABLE:
                break
            if isinstance(task := restorer.task(lesson, moment), ReplayTask):
                usable[task.name] = task
            else:
                left_out[task] += 1
        restored = [task.moment for task in usable.values() if task.moment]

        def with_runs(runs: int) -> Plan:
            best = chosen(restored, max(0, room_for(runs) - len(tasks)))
            used = [*tasks[: runs // 2], *(usable[moment.name] for moment in best)]
            own = replace(options, runs=runs, budget=share)
            return Plan(lesson, own, host, reach, used, len(moments), len(usable), left_out.most_common())

        return _within_budget(
            map(with_runs, range(options.runs, FEWEST_RUNS - 1, -2)), with_runs(options.runs)
        )

    share = options.budget and max(1, options.budget // max(1, len(lessons)))
    return list(map(plan, lessons))


def _within_budget(shrinking: Iterable[Plan], whole: Plan) -> Plan:
    """The first plan that its budget pays for. Fewer runs also use fewer tasks, and so the cheaper ones."""
    if not (budget := whole.options.budget):
        return whole
    plan = whole
    for plan in shrinking:
        if plan.tokens <= budget:
            return plan
    raise RematchError(
        f"the smallest replay of {plan.lesson.id} needs about {plan.tokens:,} tokens, and the budget leaves "
        f"it {budget:,}; raise --budget, or replay fewer rules"
    )


def _host(name: str | None, digests: Sequence[Digest], lessons: Sequence[Treatment]) -> str:
    able = [host for host in all_hosts() if host.replays]
    if name and name not in (host.name for host in able):
        raise RematchError(f"replay cannot drive {name}; choose from {', '.join(host.name for host in able)}")
    used = Counter(digest.host for digest in digests)
    fit = [host for host in able if all(lesson.reaches(host.name) for lesson in lessons)] or able
    return name or max(fit, key=lambda host: (bool(shutil.which(host.setup.PROGRAM)), used[host.name])).name
