import random

import pytest

from rematch_git.base.errors import RematchError
from rematch_git.entries.export_block import BEGIN, END, blanked, with_block


def test_adding_changing_and_removing_a_block_gives_back_the_same_text():
    chance = random.Random(1)
    for _ in range(2_000):
        text = "".join(chance.choices(["\n", "\r\n", "\r", " ", "- a", "\ufeff"], k=chance.randrange(6)))
        added = with_block(text, ["- one"])
        assert added.startswith(text)
        assert with_block(added, ["- one"]) == added
        assert with_block(with_block(added, ["- two", "- three"]), []) == text


def test_a_block_that_the_user_moved_is_rewritten_where_it_is():
    text = with_block(f"top\n\n{BEGIN}\nold\n{END}\n\nbottom", ["- new"])
    assert text.startswith(f"top\n\n{BEGIN}\n")
    assert text.endswith(f"{END}\n\nbottom")
    assert "\n- new\n" in text
    assert "old" not in text
    assert with_block(text, []) == "top\n\nbottom"


def test_the_block_takes_the_line_endings_of_its_file():
    assert "\n" not in with_block("a\r\n", ["- one"]).replace("\r\n", "")


@pytest.mark.parametrize("edges", [[BEGIN], [END], [END, BEGIN], [BEGIN, END, BEGIN, END]])
def test_edges_that_are_not_one_pair_are_refused(edges):
    with pytest.raises(RematchError, match="not one pair"):
        with_block("\nthe user's words\n".join(edges), ["- one"])


def test_blanking_keeps_the_numbers_of_other_lines():
    assert blanked(f"a\n{BEGIN}\n- one\n{END}\nb") == "a\n\n\n\nb"
