"""The verdict on a rule in place. It is the audit's finding, made from live counters, and only advice."""

from dataclasses import dataclass

from rematch_git.core.counters import Flag, Tally
from rematch_git.core.expect.measurement import Breaks, has_fallen
from rematch_git.core.library import Trial
from rematch_git.core.rulebook.audited import AuditedRule, RuleFinding, finding_of
from rematch_git.core.rulebook.in_place import Whereabouts


@dataclass(frozen=True, slots=True)
class Advice:
    finding: RuleFinding
    before: Breaks  # the rule was written
    since: Breaks  # this version is tracked
    words: str  # the figures, and what to do


@dataclass(frozen=True, slots=True)
class RuleInPlace:
    rule: Whereabouts
    advice: Advice


def advice_on(trial: Trial, tally: Tally) -> Advice:
    entry, past = trial.entry, trial.admission.without if trial.admission else ()
    before = Breaks(sum(stratum.sessions for stratum in past), sum(stratum.recurrence for stratum in past))
    since = Breaks(tally.counters.matched, tally.having(Flag.MATCHED | Flag.BROKEN))
    given_to = tally.having(Flag.LOADED)
    finding = finding_of(
        AuditedRule(
            *("", None, entry.text, None),
            expect=entry.expect.fields() if entry.expect else None,
            since=since,
            given_to=given_to,
            improved=has_fallen(before, since),
        )
    )
    figures = f"broken in {since} sessions" if since.sessions else "no occasion so far"
    figures += f" ({before} broke it before it was written)" * bool(before.sessions)
    stronger = {None: "warn", "warn": "block"}.get(entry.enforcement)
    words = {
        "ignored": f"{figures}; reword it"
        + f", or `rematch edit {entry.id} --enforce {stronger}`" * bool(stronger),
        "works": f"{figures}; keep it",
        "followed": f"{figures}; `rematch replay {entry.id}` shows whether it is needed",
        "no-occasion": f"no occasion in {given_to:,} sessions; move it out of every session's way",
        "too-few": f"{figures}; wait, or `rematch replay {entry.id}`",
        "unchecked": f"it expects nothing; `rematch edit {entry.id} --help` lists the flags that say what",
    }
    return Advice(finding, before, since, words[finding])
