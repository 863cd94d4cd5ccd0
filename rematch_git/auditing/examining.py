"""Making an audit: every rule is checked against every past session."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from rematch_git.auditing.extensions import Extensions
from rematch_git.auditing.failing import CommandRuns
from rematch_git.auditing.in_git import with_git_figures
from rematch_git.auditing.loaded_sizes import files_as_loaded, tokens_per_session
from rematch_git.auditing.measuring import figures_of
from rematch_git.auditing.results import Audit, Result, Team
from rematch_git.auditing.rule_changes import RuleChanges
from rematch_git.auditing.shareable import Shareable, entries_to_share
from rematch_git.auditing.sharing import dry_run
from rematch_git.auditing.start_files import start_files
from rematch_git.auditing.unread import never_loaded
from rematch_git.expectations.wording import in_words
from rematch_git.mistakes.finding import repeated_mistakes
from rematch_git.output.numbers import counted
from rematch_git.replaying.moments import usual_price
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.pointers import is_pointer
from rematch_git.rules.rule import Kind, Rule, Rulebook
from rematch_git.rules.rule_expectation import RuleExpectation
from rematch_git.rules.shortening import shortened
from rematch_git.rules.stale.name import share_of
from rematch_git.rules.tokens import models_in_use
from rematch_git.rules.told import RuleSearch, Told
from rematch_git.sessions.digest import Digest
from rematch_git.store import revisions
from rematch_git.store.committing.waiting import has_uncommitted_history
from rematch_git.store.repository import Repository
from rematch_git.store.working_tree import tracked_files
from rematch_git.workflows.dead_globs import DeadGlobs
from rematch_git.workflows.digests import PAST_SESSIONS, past_sessions
from rematch_git.workflows.history_import import Progress
from rematch_git.workflows.rule_evidence import Evidence
from rematch_git.workflows.rule_expectations import RuleExpectations


class Examination:
    def __init__(self, repo: Repository, files: RuleFiles, expectations: RuleExpectations) -> None:
        self._repo = repo
        self._files = files
        self._expectations = expectations
        self._digests = past_sessions(repo, None)
        self._runs = CommandRuns(self._digests)
        self._evidence = Evidence(repo, files, repo.view(), self._digests)
        self._past, self._ages = self._evidence.past, self._evidence.ages
        self._team_sessions: set[str] = set()
        self._globs = DeadGlobs(repo, files.project.files, lambda: self._digests)
        self._changes = RuleChanges(repo, files.book, self._ages)
        self._stale = files.stale()
        self._tracked = tracked_files(repo.git)
        self._shareable = Shareable(repo, files, self._ages, self._tracked)
        self._search = cache(lambda rule: RuleSearch(rule, files))

    def audit(self, progress: Progress | None = None) -> Audit:
        digests, today = self._digests, self._past.today
        hosts = dict(Counter(digest.host for digest in digests).most_common())
        models = models_in_use(digests)
        # Rules and sections have one size each, so it is the one for the host that ran most sessions.
        model = models[next(iter(hosts))] if hosts else self._files.book.usual_model
        book = files_as_loaded(self._files, {host: today[host] for host in hosts or today}).in_tokens_of(
            model
        )
        results: list[Result] = []
        found = {rule: self._expectations.of(rule, digests) for rule in book.rules}
        copies = self._expectations.copies(found)
        for done, rule in enumerate(book.rules, 1):
            results += self._results(rule, found[rule], copies.get(rule.id))
            if progress:
                progress(done, len(book.rules))
        results = with_git_figures(self._repo, results, (file.source for file in book.files))
        instructions = list(dict.fromkeys(each.rule for each in results if each.kind == "instruction"))
        unread = never_loaded(self._files, self._past, instructions, digests, models)
        shared = {file.source for file in book.files if self._is_shared(file.source)}
        main = next(iter(hosts), None) or max(today, key=book.tokens_per_session)
        in_use = {host: models.get(host, "") for host in (main, *(hosts or today))}
        unchecked = (r for r in instructions if r.source in shared and self._expectations.is_open(r))
        mistakes = repeated_mistakes(digests[-PAST_SESSIONS:], lambda: book.rules, self._repo.top, self._told)
        return Audit(
            results=tuple(_with_repeats(results, book)),
            files=book.files,
            private_files=frozenset(file.source for file in book.files if file.source not in shared),
            hosts=hosts,
            first=digests[0].at if digests else None,
            last=digests[-1].at if digests else None,
            tokens_per_session={
                host: tokens_per_session(host, today[host], book, models) for host in hosts or today
            },
            unread=tuple(sorted(unread, key=lambda each: -each.instructions * hosts[each.host])),
            uncompiled=len(self._expectations.uncompiled()),
            open_rules=len({rule.wording for rule in unchecked if not is_pointer(rule)}),
            problems=book.problems,
            mistakes=tuple(mistakes),
            notes=(*book.notes, *self._gaps(), *self._stale.notes),
            main_host=main,
            start_files=tuple(start_files(main, today[main], in_use[main], shared)),
            extensions=Extensions(self._repo, digests, in_use).all(book.rules),
            team=self._team(),
            coverage=self._expectations.coverage(found),
        )

    def _told(self, rule: Rule, digest: Digest) -> Told | None:
        return self._search(rule).told(digest, self._past.then(digest))

    def _team(self) -> Team:
        others = self._team_sessions - {digest.session for digest in self._digests}
        entries = entries_to_share(self._repo) if self._digests else []
        if not entries or self._ages.history.shallow or not revisions.remotes_of(self._repo.git):
            return Team(len(others))
        # An audit misses a tracked rule that is in another file, or whose check this clone has corrected.
        found = self._shareable if all(map(self._shareable.has_seen, entries)) else dry_run(self._repo)
        left_out, is_waiting = tuple(found.left_out(entries)), has_uncommitted_history(self._repo)
        return Team(len(others), len(found.unshared), left_out, found.files_to_commit, is_waiting)

    def _gaps(self) -> Iterator[str]:
        yield from _gaps(self._digests, self._ages.history.shallow)
        if problems := self._evidence.history.problems:
            files = counted(len(problems), "file")
            yield f"The team's figures leave out {files} of shared history. `rematch check` says why."

    def _results(self, rule: Rule, found: Sequence[RuleExpectation], copy_of: str | None) -> Iterator[Result]:
        """The results share the rule's tokens. What is true of the whole rule goes to the first of them."""
        kind = self._expectations.kind_of(rule, found)
        kept = [each for each in found if each.expectation] or found[:1]
        # A rejected expectation keeps its result, so that the user can find it again.
        found = [each for each in found if each in kept or each.dropped]
        stale = self._stale.names.get(rule.id, ())
        for at, expects in enumerate(found):
            result = self._priced(self._measured(self._expectations.as_meant(rule), expects, kind))
            yield replace(
                result,
                tokens=rule.tokens // len(found) + (at < rule.tokens % len(found)),
                stale=stale if len(found) == 1 else share_of(stale, result.expect_words, is_first=not at),
                copy_of=copy_of,
                failing=() if at else tuple(self._runs.failing(rule)),
            )

    def _measured(self, rule: Rule, expects: RuleExpectation, kind: Kind) -> Result:
        expectation = expects.expectation
        result = Result(rule, expects, kind, rule.tokens, self._ages.written(rule))
        if not expectation:
            return result
        found = self._evidence.of(rule, expectation, is_plain=expects.author == "code")
        figures = figures_of(found, self._evidence, is_guess=expects.author == "model")
        self._team_sessions.update(*found.sessions)
        if self._digests and found.entry and expectation in self._expectations.checks(rule):
            self._shareable.admits(rule, found)
        return replace(
            result,
            expect_words=in_words(shortened(expectation)),
            figures=figures,
            dead_globs=found.dead_globs(self._globs),
            change=self._changes.latest(rule, expectation, found.reach.age, found.outcomes),
        )

    def _priced(self, result: Result) -> Result:
        """Adds the price of a replay, for a rule about which past sessions say too little."""
        has_moments = result.figures.before.sessions or result.figures.since.sessions
        file = self._files.book.file(result.rule.source)
        if file and file.is_page:  # a replay cannot make the agent open it
            return result
        if result.expectation and has_moments and result.finding.name in ("too-few", "no-occasion"):
            return replace(result, replay_tokens=usual_price(result.expectation, self._digests))
        return result

    def _is_shared(self, source: str) -> bool:
        """Whether teammates can read the file in Git. A tracked link may lead to a file that they lack."""
        project = self._files.project
        real = project.real(project.top / source) if source in self._tracked else None
        return real is not None and project.relative(real) in self._tracked


def _with_repeats(results: Sequence[Result], book: Rulebook) -> Iterator[Result]:
    """Marks each result that asks the same, of the same sessions, as an earlier one."""
    firsts: dict[object, str] = {}
    for result in results:
        first = result.expects.same_as or result.id
        if expectation := result.expectation:
            file = book.file(result.rule.source)
            cause = expectation.patterns.get("after") if expectation.settled_at_end else None
            demand = expectation.demand_with_exceptions()
            key = (demand, cause, result.rule.paths, file and file.hosts, bool(result.gone))
            first = firsts.setdefault(key, result.id)
        yield result if first == result.id else replace(result, repeats=first)


def _gaps(digests: Sequence[Digest], is_shallow: bool) -> Iterator[str]:
    """Notes on what the audit could not see."""
    if is_shallow:
        yield "This clone is shallow, so older rules have no date; `git fetch --unshallow` gets them."
    if unknown := sum(digest.steps is None for digest in digests):
        yield f"Not measured: {unknown:,} sessions that an older rematch read, whose transcripts are gone."
