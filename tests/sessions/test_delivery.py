import pytest

from rematch_git.sessions.delivery import branch_in, is_withheld, render, trials_in, withheld_in

A, B, C = "use-pnpm@11111111", "b@22222222.2", "c@33333333"


def card(trial=A, text="Use it.", **fields):
    defaults = {"branch": None, "families": [], "not_families": [], "withhold": 0}
    return {"trial": trial, "text": text, **defaults, **fields}


def given(*cards, branch="main", family=None, session="s", cap=10_000):
    return render(cards, branch, family, session, cap)


@pytest.mark.parametrize("branch", ["main", "release/1.x", "fix]é"])
def test_the_text_names_its_branch_and_each_entry_with_version_and_round(branch):
    text = given(card(), card(B), branch=branch)
    assert (trials_in(text), branch_in(text)) == ([A, B], branch)


def test_no_entries_give_no_text():
    assert given() == given(card(branch="fix")) == given(card(), cap=10) == ""


def test_a_branch_entry_is_given_only_on_its_branch():
    cards = card(), card(B, branch="fix")
    assert trials_in(given(*cards)) == [A]
    assert trials_in(given(*cards, branch="fix")) == [A, B]


@pytest.mark.parametrize(("family", "trial"), [("gpt", B), ("claude", A), (None, A)])
def test_a_family_gets_its_sibling_in_place_of_the_parent(family, trial):
    assert trials_in(given(card(not_families=["gpt"]), card(B, families=["gpt"]), family=family)) == [trial]


def test_what_does_not_fit_the_cap_in_bytes_is_left_out_whole():
    cards = card(), card(B, "é" * 100), card(C)
    size = len(given(cards[0], cards[1]).encode())
    assert trials_in(given(*cards, cap=size)) == [A, B]
    smaller = given(*cards, cap=size - 1)
    assert trials_in(smaller) == [A, C]
    assert "é" not in smaller


def test_text_that_a_host_cut_short_is_not_loaded():
    assert trials_in(given(card(), card(B))[:-1]) == [A]


def test_a_withheld_entry_leaves_a_marker_that_does_not_give_the_lesson_away():
    text = given(card(withhold=1), card(B, withhold=1))
    assert (trials_in(text), withheld_in(text)) == ([], ["11111111", "22222222.2"])
    assert "pnpm" not in text
    assert "Use it" not in text


def test_an_entry_that_would_not_have_fitted_is_not_counted_as_withheld():
    assert withheld_in(given(card(), card(B, "x" * 500, withhold=1), cap=400)) == []


def test_nothing_is_withheld_without_a_session_id():
    assert trials_in(given(card(withhold=1), session=None)) == [A]


def test_entries_are_withheld_from_their_share_of_sessions_independently():
    cards = card("a@11111111", withhold=0.25), card("b@11111111", withhold=0.25)
    draws = [[is_withheld(one, f"session-{n}") for one in cards] for n in range(8000)]
    assert sum(first for first, _ in draws) / 8000 == pytest.approx(1 / 4, abs=0.015)
    assert sum(map(all, draws)) / 8000 == pytest.approx(1 / 16, abs=0.01)
