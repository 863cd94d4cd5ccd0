"""How far reflection has got with each session, so that no call is paid for twice and none is lost."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from rematch_git.learning.labels import Label
from rematch_git.store.repository import Repository

ATTEMPTS = 3
_PAUSES = (timedelta(minutes=10), timedelta(hours=2))
_KIND = "reflection"


@dataclass(frozen=True, slots=True)
class ReflectionProgress:
    events: int = 0  # how many events the session had at its last finished reflection
    inputs: tuple[str, ...] = ()  # a hash of each input that the labeller has been asked about
    labels: tuple[Label, ...] = ()
    classes_offered: tuple[str, ...] = ()
    edited: tuple[int | None, ...] = ()  # the inputs already sent for drafting; None is the error cluster
    attempts: int = 0  # since the last success
    attempted: datetime | None = None
    failure: str = ""
    queued: tuple[int, ...] = ()  # the inputs with a lasting lesson that is not drafted yet

    @property
    def given_up(self) -> bool:
        return self.attempts >= ATTEMPTS

    def is_pausing(self, now: datetime) -> bool:
        if not self.attempted or not 0 < self.attempts < ATTEMPTS:
            return False
        return self.attempted <= now < self.attempted + _PAUSES[self.attempts - 1]


def all_progress(repo: Repository) -> dict[str, ReflectionProgress]:
    return repo.journal.all(_KIND, ReflectionProgress)


def progress_of(repo: Repository, session: str) -> ReflectionProgress:
    return repo.journal.get(_KIND, session, ReflectionProgress) or ReflectionProgress()


def note_progress(repo: Repository, session: str, **changes: object) -> None:
    with repo.journal.transaction():
        repo.journal.put(_KIND, session, replace(progress_of(repo, session), **changes))  # type: ignore[arg-type]


def forgive_failures(repo: Repository) -> None:
    for session, progress in all_progress(repo).items():
        if progress.attempts:
            note_progress(repo, session, attempts=0, failure="")
