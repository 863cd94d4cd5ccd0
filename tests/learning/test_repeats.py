from dataclasses import replace

import pytest

from rematch_git.entries.decision import Decision, Status
from rematch_git.entries.entry import Entry
from rematch_git.entries.library import Library
from rematch_git.learning.repeats import repeated_corrections
from rematch_git.sessions.redirects import Kind
from tests.learning.digests import CORRECTION, START, TASK, digest

EMPTY = Library([], [])
PNPM = Entry("use-pnpm", "Mind the package manager.", redirect_class="package-manager", cues=("pnpm",))


def sessions(*complaints):
    return [digest(number, TASK, complaint) for number, complaint in enumerate(complaints)]


def test_rewordings_are_one_repeat_and_the_most_repeated_goes_first():
    found = repeated_corrections(
        sessions(
            "No, use tabs.",
            CORRECTION,
            "No, that's wrong, the banner is blue.",
            "Stop using npm, we use pnpm for the lockfile.",
            "No, use tabs, not spaces.",
            "I told you to use pnpm",
        ),
        EMPTY,
    )
    assert [(repeat.sessions, repeat.words) for repeat in found] == [(3, ("pnpm", "npm")), (2, ("tabs",))]
    assert found[0].text == CORRECTION


@pytest.mark.parametrize(
    ("one", "other", "repeats"),
    [
        ("No, never squash migrations, it hurts reviewers.", "No, don't squash the migrations again", 1),
        ("No, I did not ask for a commit.", "No, don't commit.", 1),
        ("No, don't use npm, use pnpm.", "No, don't use pnpm, use npm.", 0),
        ("No, the login button is still broken", "No, the login button is too big", 0),
        ("No. Is the invoice rounded here?", "No. Where is the invoice rounded?", 0),
        ("No, the invoice shows the refund date twice.", "No, mail the invoice and refund to accounting.", 0),
    ],
)
def test_only_the_same_demand_is_a_repeat(one, other, repeats):
    marked = [
        replace(each, inputs=(each.inputs[0], replace(each.inputs[1], kind=Kind.MARK, topical=True)))
        for each in sessions(one, other)
    ]
    assert len(repeated_corrections(marked, EMPTY)) == repeats


def test_saying_it_twice_in_one_session_is_no_repeat():
    assert repeated_corrections([digest(1, TASK, CORRECTION, CORRECTION)], EMPTY) == []


def test_redirects_without_a_subject_are_no_repeat():
    assert repeated_corrections(sessions(*["No, undo that.", "No, wrong file."] * 2), EMPTY) == []


def test_an_entry_covers_its_class_until_it_is_retired():
    twice = sessions(CORRECTION, CORRECTION)
    retired = Decision(PNPM.id, Status.RETIRED, PNPM.text, "", PNPM.version, 1, START, "user")
    assert repeated_corrections(twice, Library([PNPM], [])) == []
    assert len(repeated_corrections(twice, Library([PNPM], [retired]))) == 1


def test_an_entry_without_a_class_covers_what_its_text_says():
    library = Library([Entry("pnpm", "Use pnpm, never npm.")], [])
    assert repeated_corrections(sessions(CORRECTION, CORRECTION), library) == []


def test_a_models_class_joins_complaints_that_share_no_word():
    labelled = [
        replace(one, inputs=(one.inputs[0], replace(one.inputs[1], redirect_class="verbosity")))
        for one in sessions("No, stop adding comments.", "No, don't write docstrings.")
    ]
    assert [repeat.sessions for repeat in repeated_corrections(labelled, EMPTY)] == [2]
