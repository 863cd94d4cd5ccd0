"""An audit from scratch: every rule against every session."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from rematch_git.core.digest import Digest
from rematch_git.core.expect.expectation import Expectation
from rematch_git.core.rulebook.audited import Audit, AuditedRule, finding_of
from rematch_git.core.rulebook.failing import Runs
from rematch_git.core.rulebook.kinds import kind_of
from rematch_git.core.rulebook.measuring import judged, measured
from rematch_git.core.rulebook.rules import Rule, Rulebook
from rematch_git.hosts import HOSTS
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD
from rematch_git.hosts.lessons.rulebook import personal_files
from rematch_git.rules.english.reader import demand_of
from rematch_git.store.repository import Repository
from rematch_git.workflows.auditing.ages import Ages
from rematch_git.workflows.auditing.demands import Demand, Demands
from rematch_git.workflows.digests import PAST_SESSIONS, past_sessions
from rematch_git.workflows.history import Progress
from rematch_git.workflows.rulebook import RuleFiles


class Examination:
    def __init__(self, repo: Repository, files: RuleFiles, demands: Demands) -> None:
        self._files = files
        self._demands = demands
        self._digests = past_sessions(repo) if files.book.rules else []
        self._runs = Runs(self._digests)
        self._ages = Ages(repo, files)
        self._stale = files.stale()
        self._first_with: dict[object, str] = {}

    def audit(self, progress: Progress | None = None) -> Audit:
        book, digests = self._files.book, self._digests
        rows: list[AuditedRule] = []
        for done, rule in enumerate(book.rules, 1):
            rows += self._rows(rule)
            if progress:
                progress(done, len(book.rules))
        hosts = dict(Counter(digest.host for digest in digests).most_common())
        book = replace(book, files=(*book.files, *personal_files()))
        return Audit(
            len(digests),
            tuple(rows),
            book.problems,
            files=book.files,
            hosts=hosts,
            tokens_per_session={host: book.tokens_per_session(host) for host in hosts or HOSTS},
            unread={host: found for host in hosts if (found := _unread(book, host))},
            first=digests[0].at if digests else None,
            last=digests[-1].at if digests else None,
            uncompiled=len(self._demands.uncompiled()),
            notes=(*book.notes, *_missing(digests, self._ages.history.shallow)),
        )

    def _rows(self, rule: Rule) -> Iterator[AuditedRule]:
        demands = self._demands.of(rule, self._digests)
        kept = [demand for demand in demands if demand.expectation] or demands[:1]
        # A rejected demand keeps its row, so that the user can find it again.
        demands = [demand for demand in demands if demand in kept or demand.dropped]
        gone, failing = self._stale.get(rule.id, ()), tuple(self._runs.failing(rule))
        for place, demand in enumerate(demands):
            row = self._row(rule, demand)
            own = [name for name in gone if name.split()[-1] in row.expect_words.replace("`", " ").split()]
            row = replace(
                row,
                tokens=rule.tokens // len(demands) + (place < rule.tokens % len(demands)),
                gone=tuple(own) if place else gone if len(demands) == 1 else tuple(own) or _paths(gone),
                failing=() if place else failing,
            )
            row = replace(row, finding=finding_of(row))
            if demand.expectation:
                file = self._files.book.file(rule.source)
                cause = (
                    demand.expectation.patterns.get("after") if demand.expectation.settled_at_end else None
                )
                same = (demand_of(demand.expectation), cause, rule.paths, file and file.hosts, bool(row.gone))
                first = self._first_with.setdefault(same, row.id)
                row = replace(row, repeats=first if first != row.id else None)
            yield row

    def _row(self, rule: Rule, demand: Demand) -> AuditedRule:
        expectation, written = demand.expectation, self._ages.written(rule)
        kind = "instruction" if expectation else kind_of(rule.text, rule.headings)
        file = self._files.book.file(rule.source)
        sessions = None
        if expectation:
            sessions = judged(rule, file, expectation, self._digests, self._lacking(rule, expectation))
        row = AuditedRule(
            source=rule.source,
            line=self._files.lessons[rule.id].line,
            text=rule.text,
            written=written,
            id=demand.id,
            kind=kind,
            last_line=rule.last_line,
            headings=rule.headings,
            lead=rule.lead,
            expect=expectation.fields() if expectation else None,
            expect_by=demand.author,
            dropped=demand.dropped,
        )
        if not expectation or sessions is None:
            return row
        age = self._ages.of(rule, expectation, is_plain=demand.author == "code")
        return measured(row, rule, file, sessions, age)

    def _lacking(self, rule: Rule, expectation: Expectation) -> set[str]:
        """The hosts of which no file asks this. Other files than the main ones are meant for one host."""
        if PurePosixPath(rule.source).name not in (AGENTS_MD, CLAUDE_MD):
            return set()
        book = self._files.book
        asking = (book.file(other.source) for other in self._demands.sharing(expectation))
        return set(HOSTS).difference(*(file.hosts for file in asking if file))


def _paths(gone: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in gone if " " not in name)


def _unread(book: Rulebook, host: str) -> tuple[str, ...]:
    """The main rule files with instructions that the host gets from no other file."""
    loaded = {file.source for file in book.files if host in file.hosts}
    given = {rule.text for rule in book.rules if rule.source in loaded}
    missed = (
        rule.source
        for rule in book.rules
        if rule.source in {AGENTS_MD, CLAUDE_MD} - loaded
        and rule.text not in given
        and not any(rule.source in text for text in given)  # the agent is told to read it
        and kind_of(rule.text, rule.headings) == "instruction"
    )
    return tuple(dict.fromkeys(missed))


def _missing(digests: Sequence[Digest], is_shallow: bool) -> Iterator[str]:
    if is_shallow:
        yield "This clone is shallow, so older rules have no date; `git fetch --unshallow` gets them."
    if unknown := sum(digest.steps is None for digest in digests):
        yield f"Not measured: {unknown:,} sessions that an older rematch read, whose transcripts are gone."
    if len(digests) == PAST_SESSIONS:
        yield f"Only the latest {PAST_SESSIONS:,} sessions were read."
