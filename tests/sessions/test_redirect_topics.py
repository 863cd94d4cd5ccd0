import pytest

from rematch_git.sessions.redirects import asks_to_remember, names_topic, topic_words


@pytest.mark.parametrize(
    "text",
    [
        "no, undo that",
        "that's wrong, try again",
        "no, revert that change",
        "stop",
        "Nooo, don't do that!",
        "that isn’t what I asked for",
        "違う、元に戻して",
        "不对，撤销刚才的修改",
        "아니, 되돌려줘",
        "нет, откати это",
        "no, deshaz eso",
        "não, desfaz isso",
        "non, c'est faux, annule ça",
        "nein, mach das rückgängig",
        "no, annulla la modifica",
    ],
)
def test_a_bare_objection_names_no_topic(text):
    assert not names_topic(text)


@pytest.mark.parametrize("text", ["no, use tabs", "no, use `uv`", "違う、タブを使って", "不对，用制表符"])
def test_an_objection_with_a_subject_names_a_topic(text):
    assert names_topic(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No, don't use round() for money. Use Decimal, Decimal!", ["round", "money", "decimal"]),
        ("no, use pnpm not npm\n```\nlockfile\n```\nnpm ERR! code 1", ["pnpm", "npm"]),
        ("see https://example.com/page for the user's 2 tables", ["user", "tables"]),
        ("no uses acentos en la función", ["acentos", "función"]),
        ("n'utilise pas l'horloge", ["horloge"]),
        ("違う、金額はDecimalを使って", ["金額", "decimal"]),
        ("아니, 테스트를 pytest로 해줘", ["테스트", "pytest"]),
    ],
)
def test_topic_words_are_the_content_words_in_order(text, expected):
    assert topic_words(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Remember this: we deploy from main", True),
        ("remember: tabs", True),
        ("From now on, run the linter first", True),
        ("always use pnpm", True),
        ("Never commit to main.", True),
        ("don't do that again", True),
        ("今後はpnpmを使って", True),
        ("以后都用 pnpm", True),
        ("ab jetzt bitte pnpm", True),
        ("never mind", False),
        ("it always fails on CI", False),
        ("I don't remember the port", False),
        ("do you remember the port?", False),
        ("add a remember me checkbox", False),
        ("always skip it for now", False),
        ("```\nalways use pnpm\n```", False),
    ],
)
def test_a_lasting_instruction_asks_to_be_remembered(text, expected):
    assert asks_to_remember(text) is expected
