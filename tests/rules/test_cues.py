import pytest

from rematch_git.rules.english.cues import cues_for_text


@pytest.mark.parametrize(
    ("text", "cues"),
    [
        ("Use `pnpm`, never `npm`.", ("pnpm", "npm")),
        ("Prefer tabs, says `biome`.", ("biome", "tabs")),
        ("Always run the tests after changing code.", ("run the tests", "run tests")),
        ("Never push to main.", ("push to main",)),
        ("Don't commit secrets or `.env` files.", ("env", "commit secrets")),
        ("Read the whole file.", ("read the whole", "read whole", "whole file")),
        ("Don't commit.", ("commit",)),
        ("不要使用空格缩进", ("空格缩进",)),
        ("!!!", ()),
    ],
)
def test_rare_words_are_cues_alone_and_everyday_ones_in_a_phrase(text, cues):
    assert cues_for_text(text) == cues


def test_secrets_addresses_and_user_names_are_in_no_cue():
    cues = cues_for_text("Deploy /home/zorro/tests, mail zorro@example.com tests, password=hunter2abc")
    assert not any(private in cue for cue in cues for private in ("zorro", "hunter", "example"))
