"""Moved to `rematch_git.auditing.pages`."""

from rematch_git.auditing.pages import first_screen
from rematch_git.auditing.results import Audit
from rematch_git.output.terminal import print_document


def print_first_screen(audit: Audit) -> None:
    print_document(first_screen(audit))
