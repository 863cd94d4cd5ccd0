"""The clone's past sessions, as learning reads them."""

from functools import cached_property

from rematch_git.core.digest import Digest
from rematch_git.core.learning.motives import Motive
from rematch_git.core.learning.repeats import Coverage, Repeat, repeated_corrections
from rematch_git.store.repository import Repository
from rematch_git.workflows.digests import marked, past_sessions
from rematch_git.workflows.learning import inbox


class Past:
    """A snapshot. Take a new one after a change."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.view = repo.view()
        self.proposals = inbox.everything(repo)

    @cached_property
    def digests(self) -> list[Digest]:
        """Oldest first, with the user's marks applied."""
        return past_sessions(self.repo)

    def marked(self, digest: Digest) -> Digest:
        return marked(self.view, digest)

    @cached_property
    def repeats(self) -> list[Repeat]:
        return repeated_corrections(self.digests, self.view.library)

    @cached_property
    def _coverage(self) -> Coverage:
        return Coverage(self.view.library)

    def is_open(self, motive: Motive) -> bool:
        """Whether no entry covers it, and the user has neither declined it nor a model's draft to answer."""
        answered = (p.binds_reflection and p.answers(motive) for p in self.proposals)
        return not self._coverage.covers(motive) and not any(answered)

    def with_repeats(self, motive: Motive) -> list[Motive]:
        """The motive, then the same complaint elsewhere, the latest first."""
        for repeat in self.repeats:
            if any(other.evidence == motive.evidence for other in repeat.motives):
                return [motive, *(m for m in reversed(repeat.motives) if m.evidence != motive.evidence)]
        return [motive]
