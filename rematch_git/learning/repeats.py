"""Corrections that the user has had to make in several sessions, and that no entry covers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from rematch_git.entries.decision import Status
from rematch_git.entries.library import Library, Trial
from rematch_git.entries.signals import classes_cued, cues_by_class
from rematch_git.learning.motives import Motive
from rematch_git.learning.same_complaint import Gist, gist_of
from rematch_git.rules.english.subjects import subjects
from rematch_git.sessions.digest import Digest

_FEW_SESSIONS = 8


@dataclass(frozen=True, slots=True)
class Repeat:
    motives: tuple[Motive, ...]  # oldest first

    @property
    def sessions(self) -> int:
        return len({motive.digest.session for motive in self.motives})

    @property
    def last(self) -> datetime:
        return self.motives[-1].digest.at

    @property
    def words(self) -> tuple[str, ...]:
        """What most of the complaints mention."""
        found = [subjects(motive.text) for motive in self.motives]
        seen = Counter(root for words in found for root in words)
        spelling = {root: word for words in found for root, word in words.items()}
        return tuple(spelling[root] for root, times in seen.most_common(6) if times * 2 > len(found))

    @property
    def text(self) -> str:
        """Return the most typical complaint, in the user's own words. Remove secrets before showing it."""
        seen = Counter(root for motive in self.motives for root in subjects(motive.text))

        def typical(text: str) -> float:
            return sum(seen[root] - 1 for root in subjects(text)) - len(text) / 200

        return max((motive.text for motive in reversed(self.motives)), key=typical)


class Coverage:
    """Tells whether an entry in use already covers a complaint."""

    def __init__(self, library: Library) -> None:
        live = [trial.entry for trial in library if not trial.status.archived]
        self._cues = cues_by_class(live)
        self._texts = [subjects(entry.text).keys() for entry in live]
        self._used = {evidence for entry in library.entries for evidence in entry.evidence}

    def covers(self, motive: Motive) -> bool:
        if motive.evidence in self._used or motive.redirect_class in self._cues:
            return True
        # A model that was offered a class and named another one knows better than the cues.
        asked = motive.digest.classes_offered if motive.redirect_class else ()
        cues = {name: cues for name, cues in self._cues.items() if name not in asked}
        topic = subjects(motive.text).keys()
        return any(same_topic(topic, text) for text in self._texts) or bool(classes_cued(motive.text, cues))


def retired_for(motive: Motive, library: Library) -> list[Trial]:
    """Return the retired entries that were about this complaint."""
    topic = subjects(motive.text).keys()
    return [
        trial
        for trial in library
        if trial.status is Status.RETIRED
        and (
            (motive.redirect_class and motive.redirect_class == trial.entry.redirect_class)
            or same_topic(topic, subjects(trial.entry.text))
            or classes_cued(motive.text, cues_by_class([trial.entry]))
        )
    ]


def repeated_corrections(digests: Iterable[Digest], library: Library) -> list[Repeat]:
    """Group the corrections that occur in several sessions.

    The most repeated come first, and then the latest.
    """
    coverage = Coverage(library)
    ordered = sorted(digests, key=lambda digest: (digest.at, digest.session))
    motives = (
        Motive.at(digest, index)
        for digest in ordered
        for index, said in enumerate(digest.inputs)
        if said.kind and said.topical
    )
    groups = _grouped((motive for motive in motives if not coverage.covers(motive)), _project_words(ordered))
    repeats = [repeat for group in groups if (repeat := Repeat(tuple(group))).sessions > 1]
    return sorted(repeats, key=lambda repeat: (repeat.sessions, repeat.last), reverse=True)


def same_topic(one: Collection[str], other: Collection[str]) -> bool:
    """Whether two sets of stems are about one thing."""
    shared = sum(root in other for root in one)
    if shared < 2:
        return shared == 1 and len(one) + len(other) <= 3
    return shared >= 0.6 * min(len(one), len(other)) and shared >= 0.25 * max(len(one), len(other))


def _project_words(digests: Sequence[Digest]) -> set[str]:
    """Return the words that many tasks use. Sharing only these does not make two complaints the same."""
    used = Counter(
        root for digest in digests for root in {r for text in digest.asked[:5] for r in subjects(text[:400])}
    )
    return {root for root, sessions in used.items() if sessions > max(_FEW_SESSIONS, len(digests) / 10)}


def _grouped(motives: Iterable[Motive], common: set[str]) -> list[list[Motive]]:
    """Group the complaints.

    Each is compared with the first of a group only, so that a group's topic cannot drift.
    """
    groups: list[list[Motive]] = []
    gists: list[Gist] = []
    by_stem: defaultdict[str, list[int]] = defaultdict(list)
    by_class: dict[str, int] = {}
    for motive in motives:
        gist = gist_of(motive.text)
        shared = Counter(group for root in sorted(gist.stems) for group in by_stem[root])
        close = [group for group in shared if gist.repeats(gists[group], common)]
        group = by_class.get(
            motive.redirect_class or "", max(close, key=shared.__getitem__, default=len(groups))
        )
        if group == len(groups):
            groups.append([])
            gists.append(gist)
            for root in gist.stems:
                by_stem[root].append(group)
        groups[group].append(motive)
        if motive.redirect_class:
            by_class.setdefault(motive.redirect_class, group)
    return groups
