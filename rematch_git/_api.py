"""Where the names of `rematch_git.__all__` come from."""

from rematch_git.auditing.running import audit as audit
from rematch_git.core.decision import Status as Status
from rematch_git.core.entry import Entry as Entry
from rematch_git.core.entry import Guard as Guard
from rematch_git.core.errors import RematchError as RematchError
from rematch_git.core.expect.expectation import Expectation as Expectation
from rematch_git.core.predicate import Trigger as Trigger
from rematch_git.reporting.report import report as report
from rematch_git.store.repository import Repository as Repository
from rematch_git.workflows.admit import admit as admit
from rematch_git.workflows.backtest import backtest as backtest
from rematch_git.workflows.briefing import load as load
from rematch_git.workflows.check import check as check
from rematch_git.workflows.committing import commit_decisions as commit_decisions
from rematch_git.workflows.committing import sync as sync
from rematch_git.workflows.count import count as count
from rematch_git.workflows.decide import decide as decide
from rematch_git.workflows.diff import diff as diff
from rematch_git.workflows.explain_entry import explain_entry as explain_entry
from rematch_git.workflows.explain_session import explain_session as explain_session
from rematch_git.workflows.history import import_history as import_history
from rematch_git.workflows.listing import listing as listing
from rematch_git.workflows.preview import preview as preview
from rematch_git.workflows.trace import trace as trace
