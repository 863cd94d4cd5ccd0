from dataclasses import replace

from rematch_git.entries.decision import Stratum
from rematch_git.entries.entry import Entry, Evidence
from rematch_git.entries.evidence.history import harmed, without_arm
from rematch_git.entries.rows import MarkRow
from rematch_git.entries.signals import Reading
from rematch_git.sessions.clusters import Failure
from rematch_git.sessions.digest import LabelledInput
from rematch_git.sessions.predicate import Trigger
from rematch_git.sessions.redirects import Kind
from tests.entries.builders import START, decision, digest

ADMISSION = decision(Entry("use-pnpm", "Use pnpm.", Trigger(("install",))))
NO = LabelledInput("No.", kind=Kind.NEGATION)


def failing(message):
    failure = Failure("bash", "make", message)
    return digest("Install it.", clusters=((failure,) * 3,), errors=(failure.signature,))


def arm(*digests, admission=ADMISSION, evidence=(), marks=None):
    return without_arm(admission, [Reading(one, {}, marks or {}) for one in digests], evidence)


def test_a_past_cluster_is_new_when_no_other_session_had_its_error():
    sessions = [
        failing("usual"),
        failing("usual"),
        failing("odd"),
        digest("Hi.", interrupts=(0,)),
        digest("Hi."),
    ]
    assert harmed(sessions) == [False, False, True, True, False]


def test_the_baseline_that_the_past_itself_made_does_not_excuse_it():
    odd = failing("odd")
    assert arm(odd, admission=replace(ADMISSION, baseline=frozenset(odd.errors))) == (Stratum(1, 1, 0, 1),)


def test_the_arm_is_the_sessions_that_the_predicate_hits_by_length():
    sessions = [
        digest("Install it.", NO),
        digest("Install it.", "Thanks."),
        digest("Install."),
        digest("Hi.", NO),
    ]
    assert arm(*sessions) == (Stratum(1, 1, 0, 0), Stratum(2, 2, 1, 0))


def test_sessions_that_motivated_the_entry_or_had_any_version_of_it_are_left_out():
    had = [digest("Install.", **{how: ("use-pnpm@00000000",)}) for how in ("loaded", "exported", "guarded")]
    motive = digest("Install.", NO, session="motive")
    other = digest("Install.", loaded=("use-pnpm-too@00000000",))
    assert arm(*had, motive, other, evidence=[Evidence("motive", 1)]) == (Stratum(1, 1, 0, 0),)


def test_marks_count_in_the_past_as_they_do_live():
    denial = MarkRow(1, "s1", START, "main", input=1, redirect=False, serial=0)
    assert arm(digest("Install.", NO), marks={1: denial}) == (Stratum(2, 1, 0, 0),)
