from dataclasses import replace

from rematch_git.entries.entry import Entry
from rematch_git.entries.library import Library
from rematch_git.entries.signals import reading_of
from rematch_git.learning.tuning import TriggerHits, tune
from rematch_git.sessions.predicate import Trigger
from tests.learning.digests import CORRECTION, TASK, digest, edited

ENTRY = Entry("use-pnpm", "Use pnpm.", Trigger(("install", "package")), "package-manager", ("npm",))
HIT = digest(1, TASK, CORRECTION)
OTHERS = [digest(9, "Explain the cart total"), digest(10, "Restyle the banner")]


def tuned(entry, *digests):
    return tune(entry, [reading_of(one, Library([entry], [])) for one in (*digests, *OTHERS)])


def test_stems_are_added_until_the_missed_session_hits():
    tuning = tuned(ENTRY, HIT, digest(2, "Upgrade the lodash package", CORRECTION))
    assert tuning.after == TriggerHits(2, 0)
    assert tuning.trigger == Trigger(("install", "package", "upgrade"))
    assert tuning.before == TriggerHits(1, 0)


def test_a_glob_is_added_for_a_missed_kind_of_file():
    entry = replace(ENTRY, trigger=Trigger(paths=("*.js",)))
    sessions = (
        digest(1, TASK, edited("a.js"), CORRECTION),
        digest(2, "Bump react", edited("b.ts"), CORRECTION),
    )
    assert tuned(entry, *sessions).trigger == Trigger(paths=("*.js", "**/*.ts"))


def test_without_a_miss_of_its_class_nothing_is_proposed():
    assert tuned(ENTRY, HIT, digest(2, "Bump react", "No, undo that.")) is None
