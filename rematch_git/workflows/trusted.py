"""A clone in which an agent works unattended, as in CI. Its entries come from one trusted commit.

The working tree may hold a stranger's pull request, which must neither instruct the agent nor lift a block.
"""

from rematch_git.entries.approval import approval_hash
from rematch_git.entries.library import Library
from rematch_git.store.repository import Repository
from rematch_git.store.view import View


def delivered_view(repo: Repository) -> View:
    """The view whose entries agents get in this clone."""
    commit = repo.settings.trusted
    return repo.at(commit) if commit else repo.view()


def all_approved(view: View) -> frozenset[str]:
    """To trust a commit is to approve its scripts and blocks."""
    return frozenset(filter(None, map(approval_hash, view.library.entries)))


def counted_library(repo: Repository, checked_out: Library) -> Library:
    """The library by which sessions are counted in this clone."""
    if not (commit := repo.settings.trusted):
        return checked_out
    library = repo.at(commit).library
    # An entry that was committed without the Git hook has been admitted only here.
    admissions = (checked_out.admission_of(trial.key) for trial in library if not trial.admission)
    return library.adding(*filter(None, admissions))
