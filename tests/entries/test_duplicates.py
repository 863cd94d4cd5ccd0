import pytest
from simhash import Simhash

from rematch_git.entries.duplicates import near_duplicates, same_lesson
from rematch_git.entries.entry import Entry

TAIL = (
    "when you change the public interface of a package in this repository, because the release notes are "
    "generated from those files and reviewers look there first to learn what a pull request means for users"
)


def distance(one, other):
    return Simhash(one).distance(Simhash(other))


def test_the_limit_is_the_librarys_distance_of_six():
    text = "Add a changelog line when you change the public interface of a package"
    found = {distance(text, f"{text} {n}"): same_lesson(text, f"{text} {n}") for n in range(900, 1200)}
    assert {6, 7} <= set(found)
    assert found == {apart: apart <= 6 for apart in found}


@pytest.mark.parametrize(
    "respelled",
    ["INSTALL PACKAGES WITH PNPM", " Install  packages\nwith `pnpm`!", "Install packages with ｐｎｐｍ."],
)
def test_case_spacing_punctuation_and_width_do_not_make_a_new_lesson(respelled):
    assert same_lesson("Install packages with pnpm.", respelled)


def test_a_paraphrase_is_beyond_simhash():
    assert not same_lesson("Install packages with pnpm.", "Use pnpm to add dependencies.")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Always add a line", "Never add a line"),
        ("Do add a line", "Don't add a line"),
        ("Do add a line", "Don’t add a line"),
        ("Use pnpm, not npm,", "Use npm, not pnpm,"),
        ("Prefer pnpm over npm", "Prefer npm over pnpm"),
        ("Lint before tests", "Lint after tests"),
        ("Enable the cache", "Disable the cache"),
        ("Immer testen", "Nie testen"),
        ("要测试", "不要测试"),
    ],
)
def test_opposite_lessons_are_told_apart_though_they_hash_close(one, other):
    pairs = [(f"{one} {TAIL} {n}", f"{other} {TAIL} {n}") for n in range(20)]
    close = [pair for pair in pairs if distance(*pair) <= 6]
    assert close
    assert not any(same_lesson(*pair) for pair in close)


def test_two_ways_to_forbid_one_thing_are_one_lesson():
    assert same_lesson(f"Don't add a line {TAIL}", f"Do not add a line {TAIL}")


def test_a_long_repetition_does_not_overflow():
    assert same_lesson("a" * 999, "a" * 1000)
    assert not same_lesson("test " * 300, "lint " * 300)


def test_texts_without_letters_are_compared_as_they_are():
    assert not same_lesson("🚀 → ✅", "!!! ???")
    assert not same_lesson("🚀", "Ship it.")
    assert same_lesson("🚀 ✅", "🚀  ✅ ")


def test_one_script_makes_two_texts_duplicates():
    one, other = Entry("a", "Reset the database."), Entry("b", "Start from clean fixtures.")
    assert not near_duplicates(one, other)
    assert near_duplicates(Entry("a", one.text, script="make db\n"), Entry("b", other.text, script="make db"))
    assert not near_duplicates(Entry("a", one.text, script="make db"), Entry("b", other.text, script="make"))
