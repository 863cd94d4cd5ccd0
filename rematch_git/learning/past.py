"""The clone's past sessions, as learning reads them."""

from collections.abc import Sequence
from functools import cached_property

from rematch_git.base.plain import plain_line
from rematch_git.base.private_text import private
from rematch_git.entries.entry import Entry, one_line
from rematch_git.expectations.judge import judge
from rematch_git.expectations.wording import quotes
from rematch_git.learning.candidates import plain_candidate
from rematch_git.learning.existing_rules import loaded_rules
from rematch_git.learning.motives import Motive
from rematch_git.learning.repeats import Coverage, Repeat, repeated_corrections, same_topic
from rematch_git.mistakes.finding import repeated_mistakes
from rematch_git.mistakes.mistake import Mistake
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.english.subjects import subjects
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.meaning import Meaning
from rematch_git.sessions.digest import Digest
from rematch_git.store.repository import Repository
from rematch_git.workflows.digests import marked, past_sessions
from rematch_git.workflows.proposals import inbox
from rematch_git.workflows.proposals.mistakes import with_answers
from rematch_git.workflows.proposals.proposal import Proposal

_QUOTED = 120


class Past:
    """A snapshot of the past sessions, entries and proposals. Make a new one after any of them changes."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.view = repo.view()
        self.proposals = inbox.everything(repo)

    @cached_property
    def digests(self) -> list[Digest]:
        """Return the past sessions, oldest first, with the user's marks applied."""
        return past_sessions(self.repo)

    def marked(self, digest: Digest) -> Digest:
        return marked(self.view, digest)

    @cached_property
    def repeats(self) -> list[Repeat]:
        return repeated_corrections(self.digests, self.view.library)

    @cached_property
    def _rule_files(self) -> RuleFiles:
        return RuleFiles(self.repo)

    @cached_property
    def scope(self) -> Scope:
        return Scope(self._rule_files.contents)

    @cached_property
    def rules(self) -> list[Meaning]:
        """What agents are given already: entries, and the rules in rule files."""
        live = (trial.entry for trial in self.view.library if not trial.status.archived)
        return loaded_rules(live, self._rule_files.book.rules, self.scope)

    @cached_property
    def mistakes(self) -> list[Mistake]:
        found = repeated_mistakes(self.digests, lambda: self._rule_files.book.rules, self.repo.top)
        return with_answers(found, self.view.library, self.proposals)

    def candidate(self, motives: Sequence[Motive], text: str) -> Entry:
        """An entry in the user's own words."""
        return plain_candidate(motives, text, self.digests, self.view.library, self.scope)

    def quotes(self, entry: Entry) -> list[str]:
        """Quote the entry's evidence from this clone's sessions: the user's words, or the step that
        broke it.
        """
        found = []
        for evidence in entry.evidence:
            for digest in (each for each in self.digests if each.session == evidence.session):
                place = Motive(digest, evidence.input, "").place
                if evidence.input is not None and evidence.input < len(digest.inputs):
                    said = one_line(private(digest.inputs[evidence.input].text))
                    found.append(f'{place}: "{plain_line(said, _QUOTED)}"')
                elif entry.expect and (broken := judge(entry.expect, digest.steps).broken):
                    found.append(f"{place}: {private(quotes(entry.expect, broken[:1])[0])}")
        return found

    @cached_property
    def _coverage(self) -> Coverage:
        return Coverage(self.view.library)

    def is_open(self, motive: Motive) -> bool:
        """Whether the complaint still needs an entry: none covers it, and no draft for it was declined or is
        waiting.
        """
        answered = (p.binds_reflection and answers(p, motive) for p in self.proposals)
        return not self._coverage.covers(motive) and not any(answered)

    def with_repeats(self, motive: Motive) -> list[Motive]:
        """The motive, then the same complaint elsewhere, the latest first."""
        for repeat in self.repeats:
            if any(other.evidence == motive.evidence for other in repeat.motives):
                return [motive, *(m for m in reversed(repeat.motives) if m.evidence != motive.evidence)]
        return [motive]


def answers(proposal: Proposal, motive: Motive) -> bool:
    """Whether the proposal was made for this complaint, or for one like it."""
    return motive.evidence in proposal.entry.evidence or same_topic(proposal.topic, subjects(motive.text))
