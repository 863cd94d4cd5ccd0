"""The report's figures that come from this clone's sessions. Unlike the rest, they differ between clones."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from rematch_git.base.secrets import redact
from rematch_git.base.statistics import Rate
from rematch_git.entries.library import Library
from rematch_git.learning.motives import Motive
from rematch_git.learning.repeats import Coverage, repeated_corrections
from rematch_git.sessions.clusters import Failure
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.families import model_name

LISTED = 5
QUOTE_CHARACTERS = 200
_LENGTHS = {"1 or 2 inputs": 2, "3 to 9 inputs": 9, "10 or more inputs": float("inf")}


@dataclass(frozen=True, slots=True)
class Friction:
    """How many sessions had each kind of trouble."""

    name: str
    sessions: int
    redirected: int
    interrupted: int
    clustered: int

    @classmethod
    def of(cls, name: str, digests: Sequence[Digest]) -> "Friction":
        return cls(
            name,
            sessions=len(digests),
            redirected=sum(any(said.kind for said in digest.inputs) for digest in digests),
            interrupted=sum(bool(digest.interrupts) for digest in digests),
            clustered=sum(bool(digest.clusters) for digest in digests),
        )


@dataclass(frozen=True, slots=True)
class Quote:
    """Words from a transcript, shortened and without secrets."""

    text: str
    sessions: int
    last: datetime


@dataclass(frozen=True, slots=True)
class Local:
    stored: int  # sessions in the journal, of which only the latest may have been read
    first: datetime
    last: datetime
    hosts: tuple[tuple[str, int], ...]
    inputs: int
    redirects: int
    overall: Friction
    by_length: tuple[Friction, ...]
    by_family: tuple[Friction, ...]
    by_model: tuple[Friction, ...]
    by_week: tuple[tuple[date, Rate], ...]  # sessions with a redirect
    repeated: tuple[Quote, ...]  # corrections that no entry covers
    single: tuple[Quote, ...]  # the latest of those made in one session only, to fill a short list
    failures: tuple[Quote, ...]  # errors in the clusters of several sessions


def local_of(digests: Iterable[Digest], library: Library, stored: int) -> Local:
    """Work out the figures for this clone's sessions. There must be at least one digest."""
    ordered = sorted(digests, key=lambda digest: (digest.at, digest.session))
    repeats = repeated_corrections(ordered, library)
    grouped = {motive.evidence for repeat in repeats for motive in repeat.motives}
    coverage = Coverage(library)
    single = (m for m in _complaints(ordered) if m.evidence not in grouped and not coverage.covers(m))
    lengths = {part.name: part for part in _split(ordered, _length_of)}
    return Local(
        stored=stored,
        first=ordered[0].at,
        last=ordered[-1].at,
        hosts=tuple(Counter(digest.host for digest in ordered).most_common()),
        inputs=sum(len(digest.inputs) for digest in ordered),
        redirects=sum(bool(said.kind) for digest in ordered for said in digest.inputs),
        overall=Friction.of("all", ordered),
        by_length=tuple(lengths[name] for name in _LENGTHS if name in lengths),
        by_family=tuple(sorted(_split(ordered, lambda digest: digest.family), key=lambda f: -f.sessions)),
        by_model=tuple(sorted(_split(ordered, _model_of), key=lambda f: -f.sessions)),
        by_week=tuple(
            (date.fromisoformat(week.name), Rate(week.redirected, week.sessions))
            for week in _split(ordered, _monday_of)
        ),
        repeated=tuple(Quote(_quoted(r.text), r.sessions, r.last) for r in repeats[:LISTED]),
        single=_one_a_session(single, LISTED - len(repeats)),
        failures=_failures(ordered),
    )


def _split(digests: Iterable[Digest], name_of: Callable[[Digest], str]) -> list[Friction]:
    parts = defaultdict(list)
    for digest in digests:
        parts[name_of(digest)].append(digest)
    return [Friction.of(name, part) for name, part in parts.items()]


def _length_of(digest: Digest) -> str:
    return next(name for name, most in _LENGTHS.items() if len(digest.inputs) <= most)


def _model_of(digest: Digest) -> str:
    return model_name(digest.model) if digest.model else digest.family


def _monday_of(digest: Digest) -> str:
    return (digest.at.date() - timedelta(days=digest.at.weekday())).isoformat()


def _complaints(digests: Sequence[Digest]) -> Iterable[Motive]:
    """Redirects that name a topic, from the latest session back."""
    for digest in reversed(digests):
        yield from (
            Motive.at(digest, at) for at, said in enumerate(digest.inputs) if said.kind and said.topical
        )


def _one_a_session(motives: Iterable[Motive], most: int) -> tuple[Quote, ...]:
    quotes: dict[str, Quote] = {}
    for motive in motives:
        if len(quotes) >= most:
            break
        if motive.digest.session not in quotes:
            quotes[motive.digest.session] = Quote(_quoted(motive.text), 1, motive.digest.at)
    return tuple(quotes.values())


def _failures(digests: Sequence[Digest]) -> tuple[Quote, ...]:
    sessions: Counter[str] = Counter()
    latest: dict[str, tuple[Failure, datetime]] = {}
    for digest in digests:
        errors = {e.signature: (e, digest.at) for cluster in digest.clusters for e in cluster if e.message}
        sessions.update(errors.keys())
        latest.update(errors)
    return tuple(
        Quote(_quoted(_named(error)), count, at)
        for signature, count in sessions.most_common(LISTED)
        if count > 1
        for error, at in [latest[signature]]
    )


def _named(error: Failure) -> str:
    prefix = f"{error.program or error.tool}: "
    return prefix + error.message.removeprefix(prefix)


def _quoted(text: str) -> str:
    # Secrets are removed before shortening, because half of one would not be recognised.
    line = " ".join(redact(text).split())
    return line if len(line) <= QUOTE_CHARACTERS else line[: QUOTE_CHARACTERS - 1].rstrip() + "…"
