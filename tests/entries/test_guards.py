import random

import pytest
import regex

from rematch_git.base.regex_keywords import required_words
from rematch_git.entries.entry import Guard
from rematch_git.entries.guards import guard_fault, matches

NPM = Guard(command=r"\bnpm (install|i|add)\b")


@pytest.mark.parametrize(
    ("command", "expected"),
    [("npm install", True), ("cd web && npm i left-pad", True), ("pnpm install", False), ("", False)],
)
def test_a_command_pattern_is_searched_anywhere_in_the_command(command, expected):
    assert matches(NPM, command, [], "") is expected


def test_every_part_must_hold_and_one_path_is_enough():
    guard = Guard(path=r"^src/.*\.js$", text=r"console\.log")

    assert matches(guard, "", ["README.md", "src/cart.js"], "console.log(1)")
    assert not matches(guard, "", ["README.md"], "console.log(1)")
    assert not matches(guard, "", ["src/cart.js"], "log(1)")


def test_a_pattern_that_matches_anything_still_needs_its_kind_of_call():
    assert not matches(Guard(command=".*"), "", ["a.js"], "text")
    assert not matches(Guard(path=".*"), "ls", [], "")


def test_the_last_of_very_many_paths_is_still_searched():
    assert matches(Guard(path="^dist/"), "", [*["src/a.js"] * 2000, "dist/a.js"], "", seconds=0.001)


def test_a_failures_guard_holds_from_its_count_on():
    assert [matches(Guard(failures=3), "make", [], "", n) for n in (0, 2, 3, 4)] == [False, False, True, True]


def test_a_pattern_that_would_run_for_years_matches_nothing():
    assert not matches(Guard(command="^(a|aa)+$|!"), "a" * 200 + "!", [], "")


@pytest.mark.parametrize(
    ("guard", "cause"),
    [
        (Guard(), "no pattern"),
        (Guard(command=" "), "command is empty"),
        (Guard(text="print("), "text is no regular expression"),
        (Guard(path="*.js"), "is a glob"),
        (Guard(path="src/*.js"), "is a glob"),
        (Guard(command="\bnpm"), "single quotes"),
        (Guard(command="x", path="y"), "cannot match"),
        (Guard(command="((a{999}){999}){999}"), "repeats too much"),
        (Guard(command="(" * 40 + "a" + ")+" * 40), "repeats too much"),
        (Guard(command="(" * 499 + "a" + ")" * 499), "no regular expression"),
    ],
)
def test_a_faulty_guard_is_named_and_matches_nothing(guard, cause):
    assert cause in guard_fault(guard)
    assert not matches(guard, "x aaa \bnpm", ["y.js"], "print(")


@pytest.mark.parametrize(
    "pattern", [NPM.command, r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", r"(?<n>\p{L})"]
)
def test_ordinary_patterns_have_no_fault(pattern):
    assert guard_fault(Guard(command=pattern)) is None


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        (r"\bNPM\s+(install|add)\b", [["npm"], ["install", "add"]]),
        (r"git push.*--force|rm -rf", [["git push", "rm -rf"]]),
        (r"colou?r", [["colo"], ["r"]]),
        (r"(?<!p)npm|\d", []),
        (r"[[:alpha:]]x", []),
        (r"(?:npm){e<=1}", []),
    ],
)
def test_the_words_that_a_pattern_requires(pattern, words):
    assert required_words(pattern) == words


def test_no_matching_text_is_ruled_out_by_the_required_words():
    chance = random.Random(6)
    pieces = [*"aabbAé |.", "(", ")", "(?:", "(?!", "(?i:", "?", "*", "+", "{2}", "{0,1}", "[ab]", r"\b", "^"]
    narrowed = 0
    for _ in range(3000):
        pattern = "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        if guard_fault(Guard(text=pattern)):
            continue
        required = required_words(pattern)
        for text in ("".join(chance.choices("abABé ", k=8)) for _ in range(10)):
            if regex.search(pattern, text):
                narrowed += bool(required)
                assert all(any(word in text.casefold() for word in words) for words in required), pattern
    assert narrowed > 500
