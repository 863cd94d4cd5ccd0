"""The evidence on one check's card: its counts, its examples and what else bears on them."""

from collections.abc import Iterator

from rematch_git.auditing.results import Figures, Result
from rematch_git.base.plain import plain_line
from rematch_git.base.times import day
from rematch_git.expectations.measurement import Breaks
from rematch_git.hosts import host_named
from rematch_git.output.blocks import Fact
from rematch_git.output.charts import Bars, Share
from rematch_git.output.numbers import counted
from rematch_git.output.spans import Code
from rematch_git.rules.stale.name import first_line

_AUTHORS = {"model": " (from a draft)", "user": " (written by you)"}
_SINCE_THE_CHANGE = {
    "worse": "it is broken more often since",
    "held": "it is broken no more often since",
    "unclear": "the sessions do not show yet whether that made a difference",
}


def evidence_of(result: Result, examples: int) -> list[Fact]:
    facts = [Fact("gone", ", ".join(_gone(result)))] if result.stale else []
    if result.dead_globs:
        globs = " or ".join(f"`{glob}`" for glob in result.dead_globs)
        facts.append(Fact("glob", f"No file has ever matched {globs}, in Git or in a session."))
    facts += _change(result)
    facts += [Fact("replayed", each.summary) for each in result.replays]
    if result.expectation:
        facts.append(Fact("expects", result.expect_words + _AUTHORS.get(result.expects.author or "", "")))
    if result.change and result.change.revert:
        facts += _examples(result, examples)
    elif result.expectation and not result.dead_globs:
        facts += [*_counts(result), *_examples(result, examples), *_remarks(result.figures, examples > 1)]
        facts += _in_git(result)
    if result.expects.dropped:
        facts.append(Fact("dropped", result.expects.dropped))
    if entry := result.entry:
        enforced = f" (enforce: {entry.enforced})" if entry.enforced else ""
        facts.append(Fact("tracked", f"as {entry.id}{enforced}"))
    return facts


def _gone(result: Result) -> Iterator[str]:
    for each in result.stale:
        line = f" on line {each.line}" if each.line not in (None, line_to_look_at(result)) else ""
        yield f"`{each.name}`{line}" + (f" ({each.fate})" if each.fate else "")


def line_to_look_at(result: Result) -> int:
    return first_line(result.stale, result.rule.line)


def _change(result: Result) -> Iterator[Fact]:
    """A change has counts of its own. A card gives them only in place of the rule's, if it got worse."""
    if not (change := result.change):
        return
    what = f"{change.kind} in {change.commit[:8]} on {day(change.at)}"
    is_said = change.outcome == "held" and result.finding.name == "works"  # the card says "less often"
    yield Fact("changed", what if is_said else f"{what}; {_SINCE_THE_CHANGE[change.outcome]}")
    if change.revert:
        yield Fact("broken", f"in {change.since} sessions since that change, and in {change.before} before")
        yield Fact("counted", "Sessions that never got the rule count too, since a change can hide it.")


def _counts(result: Result) -> Iterator[Fact]:
    figures = result.figures
    since = f"since {day(figures.split)}" if figures.split else "since"
    written = "reworded" if figures.first_asked else "written"
    if figures.first_asked and result.change and result.change.kind == "moved":
        written = "moved"
    if figures.clean_edits:
        have = result.git.breaking if result.git else 0
        now = f"; {counted(have, 'file')} {'has' if have == 1 else 'have'} it now" if have else ""
        yield Fact("seen", f"It was never added in {counted(figures.clean_edits, 'such edit')} {since}{now}.")
        if figures.before.broken:
            yield Fact("broken", f"in {figures.before} sessions before it was {written}")
    elif figures.since.sessions:
        before = f", and in {figures.before} before" if figures.before.sessions else ""
        yield Fact("broken", f"in {figures.since} sessions {since}{before}")
    else:
        if figures.given_to:
            yield Fact("seen", f"It never applied in the {counted(figures.given_to, 'session')} {since}.")
        elif result.entry:  # a teammate's row names a tracked rule only where it applied
            yield Fact("seen", "This clone knows of no session that ran with this rule.")
        else:
            yield Fact("seen", "No session has run with this rule yet.")
        if figures.before.sessions:
            yield Fact("broken", f"in {figures.before} sessions before it was {written}")
    total = figures.before.sessions + figures.since.sessions
    if figures.own.sessions < total:
        yield Fact("team", figures.own.of(total))
    if result.finding.name == "works" and figures.same_models:
        yield Fact("effect", f"The same models break it less often since it was {written}.")
    elif result.finding.name == "works":
        yield Fact("effect", "It is broken less often now, but the model changed too.")
    elif figures.forerunner:
        doubt = f"{figures.forerunner} may have asked the same, so the fall may have another cause"
        yield Fact("effect", f"It is broken less often now, but {doubt}.")
    elif figures.since.sessions and not result.record.sees_obeying and result.finding.tone != "bad":
        yield Fact("note", "Sessions show when this ban is broken, but not when the agent holds back.")
    if figures.not_loaded_by:
        hosts = " or ".join(host_named(name).title for name in figures.not_loaded_by)
        yield Fact("but", f"{hosts} does not load this rule, so only sessions that got it count.")
    if figures.untold.sessions:
        yield Fact("left out", f"Sessions that never got the rule. Of those, {figures.untold} broke it.")


def _in_git(result: Result) -> Iterator[Fact]:
    if not (git := result.git):
        return
    if git.files:
        such = f", such as {git.examples[0]}" if git.examples else ""
        yield Fact("files", f"{git.breaking:,} of {git.files:,} in Git break it now{such}.")
    if git.before and git.since and (git.before.sessions or git.since.sessions):
        sides = {"since": git.since, "before": git.before}
        # Without an approved form to look for, only the commits that broke it had an occasion.
        counts = (
            f"{each if result.record.sees_obeying else each.broken} {side}" for side, each in sides.items()
        )
        yield Fact("commits", f"{' and '.join(counts)} added a breach, by people or agents.")


def _examples(result: Result, most: int) -> Iterator[Fact]:
    """Steps that bear out the finding, or what is left of the breaches if the rule works.

    With room for several, it also gives steps that went the other way. So it does if a rule works and no
    breach is left, since that finding rests on the earlier breaches.
    """
    figures, finding = result.figures, result.finding.name
    breaches_first = bool(figures.since.broken) and finding != "followed"
    has_both = most > 1 or (finding == "works" and not breaches_first)
    for broken in (breaches_first, not breaches_first) if has_both else (breaches_first,):
        for each in [each for each in figures.examples if each.broken == broken][:most]:
            when = f"before {day(figures.split)}: " if figures.split and each.at < figures.split else ""
            yield Fact("broke it" if broken else "kept it", when + each.step, private=True)
            if each.line not in each.step:
                yield Fact("line", Code(plain_line(each.line)), private=True)
            where = f"{plain_line(each.session_id)} in {host_named(each.host).title}, {day(each.at)}"
            yield Fact("session", where, private=True)


def _remarks(figures: Figures, in_full: bool) -> Iterator[Fact]:
    if figures.lacked_in:
        left_out = counted(figures.lacked_in, "earlier session")
        lacked = f"`{figures.lacked}`" if figures.lacked else "what the rule asks for"
        yield Fact("note", f"Left out: {left_out}, from before the project had {lacked}.")
    if figures.outdated:
        yield Fact(
            "note", f"Left out: {counted(figures.outdated, 'session')} shared before the rule changed."
        )
    if figures.first_asked and figures.before.sessions:
        yield Fact("note", f"An earlier wording asked for the same from {day(figures.first_asked)}.")
    if figures.before.sessions and not figures.split_is_sure:
        yield Fact("note", "Git cannot date this rule, so the earlier sessions may have had it.")
    if len(figures.models) > 1:
        models = (
            f"{each.model} "
            + ", ".join(f"{arm.part}/{arm.whole} {name}" for name, arm in _shares(each.before, each.since))
            for each in figures.models
        )
        yield Fact("by model", "; ".join(models), is_drawn=True)
    elif figures.models and in_full:
        yield Fact("model", figures.models[0].model)


def bars_of(figures: Figures) -> list[Bars]:
    if not figures.models:
        return []
    models = figures.models if len(figures.models) > 1 else ()
    return [
        Bars("Sessions that broke it", _shares(figures.before, figures.since)),
        *(Bars(each.model, _shares(each.before, each.since)) for each in models),
    ]


def _shares(before: Breaks, since: Breaks) -> list[tuple[str, Share]]:
    arms = {"before": before, "since": since}
    return [(name, Share(arm.broken, arm.sessions)) for name, arm in arms.items() if arm.sessions]
