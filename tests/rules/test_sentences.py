import pytest

from rematch_git.rules.english.reader import expectations_for
from rematch_git.rules.english.sentences import clauses_in, plain_text, sentences_in, statements_in


def test_a_text_is_split_at_three_depths_but_not_at_an_abbreviation_or_inside_a_name():
    text = "Use a fake, e.g. in a.ts; keep it small. Why not?\nStop"
    assert sentences_in(text) == ["Use a fake, e.g. in a.ts; keep it small.", "Why not?", "Stop"]
    assert statements_in(text) == ["Use a fake, e.g. in a.ts", "keep it small.", "Why not?", "Stop"]
    assert clauses_in(text) == ["Use a fake", "e.g. in a.ts", "keep it small.", "Why not?", "Stop"]


@pytest.mark.parametrize("negation", ["Don't", "Don’t", "Dont", "Do not ever", "MUST NOT", "Shouldn't", "❌"])
def test_every_way_to_forbid_reads_as_never(negation):
    prose = plain_text(f"{negation} run `npm i`.")
    assert (prose.sentences, prose.code) == (("never run §0",), ("npm i",))


def test_an_order_that_answers_a_question_keeps_its_condition():
    assert expectations_for("Run `make gen` before committing.")
    assert not expectations_for("Changed the schema? Run `make gen` before committing.")
