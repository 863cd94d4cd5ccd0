"""Says for each repeated mistake whether the user has answered it, with an entry or by declining one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rematch_git.entries.library import Library
from rematch_git.mistakes.mistake import Mistake
from rematch_git.workflows.proposals.proposal import MISTAKE, Proposal, ProposalState


def with_answers(
    mistakes: Iterable[Mistake], library: Library, proposals: Sequence[Proposal]
) -> list[Mistake]:
    states = {p.topic: p.state for p in proposals if p.origin == MISTAKE}
    found = []
    for mistake in mistakes:
        entry, state = _entry_against(mistake, library), states.get((mistake.id,))
        if entry or state is ProposalState.ACCEPTED:
            found.append(replace(mistake, answer="accepted", entry=entry))
        else:
            found.append(replace(mistake, answer="declined") if state is ProposalState.DECLINED else mistake)
    return found


def _entry_against(mistake: Mistake, library: Library) -> str | None:
    """The entry may have another name, if the user renamed it or a teammate wrote it."""
    ours = mistake.lesson.expect
    for entry in library.entries:
        if entry.id == mistake.id or (ours and entry.expect and entry.expect.demand() == ours.demand()):
            return entry.id
    return None
