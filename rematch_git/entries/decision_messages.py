"""How a decision is put into words: in a commit, and in the line that tells the user."""

from textwrap import fill

from rematch_git.base.plain import plain_line
from rematch_git.entries.decision import Decision, Status

_PAST = {"admit": "admitted", "revive": "revived", "keep": "kept", "retire": "retired", "shelve": "shelved"}


def commit_message(decision: Decision) -> str:
    """Word the commit for a decision.

    The entry's text is left out, because forges act on "fixes #1" or "[skip ci]".
    """
    paragraphs = [f"rematch: {decision.verb} {decision.entry}"]
    if decision.by != "user" or decision.status is Status.PROVISIONAL:
        paragraphs.append(fill(plain_line(decision.because[:1].upper() + decision.because[1:]) + ".", 72))
    else:
        paragraphs.append("Decided by hand.")
    paragraphs.append(f"{decision.counters}\nversion {decision.version}, round {decision.round}")
    return "\n\n".join(paragraphs) + "\n"


def news_line(decision: Decision) -> str:
    return plain_line(f"{_PAST[decision.verb]} {decision.entry}: {decision.because}")
