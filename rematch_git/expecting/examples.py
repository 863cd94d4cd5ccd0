"""Choosing the real steps that show whether a draft means what its rule means."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import PurePosixPath

from rematch_git.base.hashes import short_hash
from rematch_git.base.plain import plain_line
from rematch_git.base.private_text import private
from rematch_git.expectations.forms import Ban, Requirement
from rematch_git.expectations.judge import Conduct
from rematch_git.expectations.matched_lines import matched_line
from rematch_git.expectations.measurement import Measurement
from rematch_git.expectations.telling import most_telling_first
from rematch_git.expectations.wording import quote
from rematch_git.rules.shortening import shortened
from rematch_git.sessions.results import is_side_program
from rematch_git.sessions.steps import Action

_SESSIONS_READ = 12
_SIMILAR = 3
_ONLY_LOOK = frozenset({"find", "fd", "gh", "git", "glab", "which", "tree", "ps", "pgrep"})
_SAY_NO_JOB = frozenset({"run", "exec", "all", "npm", "pnpm", "yarn", "bun", "npx", "bunx"})


@dataclass(frozen=True, slots=True)
class Example:
    """It has no date and no session id, since either would tell whether the rule existed then."""

    step: str  # in words, masked
    line: str  # the line of the command or the edit that matched; empty if only the path mattered


def examples_of(sessions: Measurement, conduct: Conduct, most: int) -> tuple[Example, ...]:
    """Examples that differ, each from another session. A hash chooses the sessions, so age plays no part."""
    expectation, found = sessions.expectation, dict[str, Example]()
    having = [
        (each.digest, occasions)
        for each in sessions
        if (occasions := [o for o in each.judgement.occasions if o.conduct is conduct and o.step])
    ]
    for digest, occasions in sorted(having, key=lambda pair: short_hash(pair[0].session, 8))[:_SESSIONS_READ]:
        assert digest.steps
        for occasion in islice(most_telling_first(expectation, occasions, digest.steps), 3):
            assert occasion.step
            step = private(quote(shortened(expectation), occasion))
            if conduct is Conduct.BROKEN and isinstance(expectation, Ban) and expectation.never.unless:
                step += ", with no match of `unless` in all its text"
            line = plain_line(matched_line(expectation, occasion.step))
            if (line or step) not in found:
                found[line or step] = Example(step, line)
                break
        if len(found) == most:
            break
    return tuple(found.values())


def similar_commands(sessions: Measurement) -> list[str]:
    """Commands of the broken sessions that resemble the required one. They may be spellings that it lacks."""
    expectation = sessions.expectation
    if not isinstance(expectation, Requirement) or expectation.must.action is not Action.RUN:
        return []
    must = expectation.must
    telling = {word for value in must.values for word in _job_words(value.split(), last=True)}
    unrelated = _ONLY_LOOK - {value.split()[0] for value in must.values}
    counts: Counter[str] = Counter()
    for each in sessions:
        steps = each.digest.steps.by_action[Action.RUN] if each.digest.steps and each.judgement.broken else ()
        starts = {
            " ".join(step.command.words[:4])
            for step in steps
            if step.command and any(word in step.text for word in telling)
            if step.command.program not in unrelated and telling.intersection(_job_words(step.command.words))
            if not is_side_program(step.command) and not must.matches(step)
        }
        counts.update(sorted(starts))
    return [plain_line(private(start), 60) for start, _ in counts.most_common(_SIMILAR)]


def _job_words(words: Sequence[str], *, last: bool = False) -> list[str]:
    """What a command's name says that it does, as `lint` in `npm run lint --fix`. Its files say nothing.

    With `last`, only the last word that says anything counts, since `cargo` is in many other commands too.
    """
    program, *rest = words[:4] or [""]
    names = [PurePosixPath(program).stem, *takewhile(re.compile(r"\w[\w:|*-]*").fullmatch, rest)]
    jobs = [name for name in names if name not in _SAY_NO_JOB][-1 if last else 0 :]
    return [word for word in re.findall(r"[^\W_]{3,}", " ".join(jobs)) if word not in _SAY_NO_JOB]
