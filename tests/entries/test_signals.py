from dataclasses import replace

import pytest

from rematch_git.entries.decision import Status
from rematch_git.entries.entry import Entry, Evidence
from rematch_git.entries.library import Library
from rematch_git.entries.rows import MarkRow, line_of
from rematch_git.entries.signals import row_of
from rematch_git.sessions.clusters import Failure
from rematch_git.sessions.digest import LabelledInput
from rematch_git.sessions.predicate import Trigger
from rematch_git.sessions.redirects import Kind
from tests.entries.builders import START, day, decision, digest, library

PNPM = Entry("use-pnpm", "Use pnpm.", Trigger(("install",)), "wrong-package-manager", ("pnpm", "npm"))
TABS = Entry("use-tabs", "Indent with tabs.", redirect_class="indentation", cues=("tabs",))
PLAIN = Entry("plain", "Be careful.")
TASK = "Install left-pad."
OLD, NEW = Failure("bash", "make", "error: old"), Failure("bash", "make", "error: new")


def key(entry):
    return f"{entry.id}@{entry.version}"


def result(entry, *inputs, within=None, earlier=(), **fields):
    session = digest(*inputs, **{"loaded": (key(entry),), **fields})
    results = row_of(session, within or library(entry, TABS), earlier).results
    return next((found for found in results if found.entry == entry.id), None)


def test_the_predicate_is_the_same_test_whether_or_not_the_entry_was_loaded():
    for loaded in ((key(PNPM),), ()):
        found = result(PNPM, TASK, loaded=loaded)
        assert (found.loaded, found.hit) == (bool(loaded), True)
    assert not result(PNPM, "Fix the build.").hit
    assert not result(PNPM, "Fix the build.", loaded=()).hit


def test_redirects_neither_feed_the_predicate_nor_use_up_its_five_inputs():
    assert not result(PNPM, "Fix it.", LabelledInput("No, install it.", kind=Kind.NEGATION)).hit
    assert result(PNPM, "Fix it.", *[LabelledInput("No.", kind=Kind.NEGATION)] * 5, TASK).hit


def test_a_mark_or_unmark_changes_what_the_predicate_reads():
    def mark(redirect):
        return [MarkRow(1, "s1", START, "main", input=1, redirect=redirect, serial=0)]

    assert not result(PNPM, "Fix it.", TASK, earlier=mark(True)).hit
    assert result(PNPM, "Fix it.", LabelledInput(TASK, kind=Kind.NEGATION), earlier=mark(False)).hit


@pytest.mark.parametrize(
    ("said", "with_class", "without_class"),
    [
        (LabelledInput("Use pnpm here.", kind=Kind.CORRECTION, topical=True), True, False),
        (LabelledInput("No, not npm.", kind=Kind.NEGATION, topical=True), True, True),
        (
            LabelledInput("No, use tabs.", kind=Kind.NEGATION, topical=True),
            False,
            True,
        ),  # another entry's class
        (LabelledInput("No, make it blue.", kind=Kind.NEGATION, topical=True), False, True),  # another topic
        (LabelledInput("No.", kind=Kind.NEGATION), True, True),  # unknown class
        (LabelledInput("Undo that.", kind=Kind.REVERT), True, True),
        (LabelledInput("Not quite.", kind=Kind.CORRECTION), False, False),
        (LabelledInput("Thanks for using pnpm."), False, False),
    ],
)
def test_recurrence_is_a_redirect_in_the_class_or_a_plain_rejection(said, with_class, without_class):
    assert result(PNPM, TASK, said).recurrence == ((1,) if with_class else ())
    assert result(PLAIN, TASK, said).recurrence == ((1,) if without_class else ())


def test_a_models_label_stands_in_place_of_cues_for_the_classes_that_it_was_offered():
    offered = {"labels": "model", "classes_offered": (PNPM.redirect_class,)}
    named = LabelledInput(
        "Wrong tool.", kind=Kind.CORRECTION, topical=True, redirect_class=PNPM.redirect_class
    )
    other = LabelledInput("The npm badge is too big.", kind=Kind.CORRECTION, topical=True)
    assert result(PNPM, TASK, other, named, **offered).recurrence == (2,)
    assert result(PNPM, TASK, other, labels="model").recurrence == (1,)


def test_a_class_without_cues_is_known_by_its_name():
    said = LabelledInput("That is the wrong package manager.", kind=Kind.CORRECTION, topical=True)
    assert result(replace(PNPM, cues=()), TASK, said).recurrence == (1,)


def test_a_recurrence_that_the_predicate_missed_is_recorded():
    found = result(PNPM, "Add left-pad.", LabelledInput("Use pnpm.", kind=Kind.CORRECTION, topical=True))
    assert (found.hit, found.recurrence) == (False, (1,))


def test_the_redirect_that_motivated_an_entry_is_not_held_against_it():
    no = LabelledInput("No.", kind=Kind.NEGATION)
    found = result(replace(PNPM, evidence=(Evidence("s1", 1),)), TASK, no, no)
    assert (found.motivating, found.recurrence) == (True, (2,))


@pytest.mark.parametrize(
    ("fields", "harm"),
    [
        ({"clusters": ((OLD, OLD, OLD),)}, ()),
        ({"clusters": ((OLD, NEW, OLD),)}, ("cluster",)),
        ({"clusters": ((OLD, OLD, OLD),), "errors": (OLD.signature, NEW.signature)}, ()),
        ({"interrupts": (0, 0)}, ("interrupt",)),
    ],
)
def test_harm_is_an_interrupt_or_a_cluster_with_an_error_that_the_baseline_lacks(fields, harm):
    within = Library([PNPM], [decision(PNPM, baseline=frozenset({OLD.signature}))])
    assert result(PNPM, TASK, within=within, **fields).harm == harm


def test_a_session_counts_for_the_version_that_it_was_given():
    edited = replace(PNPM, text="Use pnpm only.", trigger=Trigger(("deploy",)))
    within = Library([edited], [decision(PNPM, at=day(-2)), decision(edited, at=day(-1))])
    [found] = row_of(digest(TASK, loaded=(key(PNPM),)), within).results
    assert (found.version, found.hit) == (PNPM.version, True)


def test_an_entry_that_was_not_running_in_the_sessions_scope_gets_no_result():
    assert result(PNPM, TASK, loaded=(), at=day(-1)) is None
    assert result(replace(PNPM, branch="fix"), TASK, loaded=()) is None
    assert result(PNPM, TASK, loaded=(), within=library((PNPM, Status.RETIRED))) is None
    assert row_of(digest(TASK, loaded=("stranger@12345678",)), library()).results == ()


def test_an_entry_is_withheld_only_if_the_session_never_got_it():
    assert result(PNPM, TASK, loaded=(), withheld=(PNPM.version,)).withheld
    assert not result(PNPM, TASK, withheld=(PNPM.version,)).withheld
    assert not result(PNPM, TASK, loaded=()).withheld


def test_a_row_holds_no_words_or_paths_of_the_session():
    session = digest(TASK, paths=("private/plan.md",), clusters=((NEW,) * 3,), errors=(NEW.signature,))
    line = line_of(row_of(replace(session, id="raw-id", source="/home/alice/x"), library(PNPM))).decode()
    assert "use-pnpm" in line
    assert not [word for word in ("left-pad", "private", "alice", "raw-id", NEW.message) if word in line]
