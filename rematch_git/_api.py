"""Where the names of `rematch_git.__all__` come from."""

from rematch_git.auditing.running import audit as audit
from rematch_git.base.errors import RematchError as RematchError
from rematch_git.entries.decision import Status as Status
from rematch_git.entries.entry import Entry as Entry
from rematch_git.entries.entry import Guard as Guard
from rematch_git.expectations.forms import Expectation as Expectation
from rematch_git.reporting.explain_entry import explain_entry as explain_entry
from rematch_git.reporting.explain_session import explain_session as explain_session
from rematch_git.reporting.report import report as report
from rematch_git.reporting.trace import trace as trace
from rematch_git.reviewing.check import check as check
from rematch_git.reviewing.diff import diff as diff
from rematch_git.sessions.predicate import Trigger as Trigger
from rematch_git.store.repository import Repository as Repository
from rematch_git.workflows.admit import admit as admit
from rematch_git.workflows.backtest import backtest as backtest
from rematch_git.workflows.briefing import load as load
from rematch_git.workflows.committing import commit_decisions as commit_decisions
from rematch_git.workflows.committing import sync as sync
from rematch_git.workflows.count import count as count
from rematch_git.workflows.decide import decide as decide
from rematch_git.workflows.history_import import import_history as import_history
from rematch_git.workflows.listing import listing as listing
from rematch_git.workflows.preview import preview as preview
