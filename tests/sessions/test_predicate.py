import pytest

from rematch_git.sessions.predicate import Match, Task, Trigger, common_start, match, matching_paths

STEMS = ("install", "dependency", "package")


def hits(stems=(), globs=(), inputs=(), paths=()):
    return match(Trigger(tuple(stems), tuple(globs)), Task.of(list(inputs), tuple(paths))).hit


@pytest.mark.parametrize(
    ("inputs", "hit"),
    [
        (["Installing the DEPENDENCIES fails"], True),
        (["install it", "which package?"], True),
        (["install it, install it, install it"], False),
        (["reinstall the subpackage"], False),
        (["call installPackage"], True),
        (["call install_package"], True),
    ],
)
def test_two_stems_must_occur_as_stemmed_words(inputs, hit):
    assert hits(STEMS, inputs=inputs) is hit


def test_the_only_stem_is_enough_and_two_spellings_are_one_stem():
    assert hits(["install"], inputs=["installed"])
    assert not hits(["install"], inputs=["remove"])
    assert hits(["test", "tests"], inputs=["testing"])
    assert not hits(["test", "tests", "lint"], inputs=["testing"])


def test_only_the_first_five_inputs_are_read():
    assert hits(["install"], inputs=[*"abcd", "install"])
    assert not hits(["install"], inputs=[*"abcde", "install"])


def test_stems_are_also_found_in_the_names_of_touched_files():
    assert hits(STEMS, inputs=["install it"], paths=["web/package.json"])
    assert not hits(STEMS, inputs=["install it"], paths=["packages/web/index.ts"])


def test_a_phrase_must_stand_together_in_one_input():
    assert hits(["lock file"], inputs=["two lock files"])
    assert not hits(["lock file"], inputs=["lock the file"])
    assert not hits(["lock file"], inputs=["take the lock", "file it"])


def test_a_stem_is_found_in_a_script_without_spaces():
    assert hits(["依赖"], inputs=["请安装依赖包"])


def test_every_part_that_a_trigger_has_must_hold():
    both = (["install"], ["*.json"])
    assert hits(*both, ["install"], ["a.json"])
    assert not hits(*both, ["install"], ["a.py"])
    assert not hits(*both, ["remove"], ["a.json"])
    assert hits(globs=["*.py", "*.json"], paths=["a.json"])


def test_an_empty_trigger_always_hits():
    assert hits()


def test_a_match_explains_itself():
    found = match(Trigger(STEMS, ("*.py",)), Task.of(["install"], ("a.py", "b.js")))
    assert found == Match(False, ("install",), ("dependency", "package"), ("a.py",))


@pytest.mark.parametrize(
    ("glob", "inside", "outside"),
    [
        ("**/package.json", ["package.json", "a/b/package.json"], ["my-package.json"]),
        ("*.py", ["a.py", "src/a.py", ".ci/a.py"], ["a.pyc"]),
        ("src/*.py", ["src/a.py"], ["src/x/a.py", "lib/src/a.py"]),
        ("src/**", ["src/a", "src/x/.env"], ["srcs/a"]),
        ("docs/", ["docs/a.md", "web/docs/a.md"], ["docs.md"]),
        ("./Makefile", ["Makefile"], ["web/Makefile"]),
        ("/Makefile", ["Makefile"], ["web/Makefile"]),
        ("*.{ts,tsx}", ["a.ts", "a.tsx"], ["a.js"]),
        ("*.[ch]", ["a.c", "a.h"], ["a.o"]),
        ("app/[id]/*.tsx", ["app/[id]/page.tsx"], ["app/new/page.tsx"]),
        ("caf\u00e9/*", ["cafe\u0301/a", "caf\u00e9/a"], ["cafe/a"]),
    ],
)
def test_globs_work_as_people_write_them(glob, inside, outside):
    assert matching_paths((glob,), [*inside, *outside]) == tuple(inside)


def test_braces_that_would_never_finish_expanding_are_taken_as_text():
    assert matching_paths(("{1..999999999}", "{a,b}" * 40, "*.py"), ["7", "a.py"]) == ("a.py",)


def test_triggers_with_equal_sorted_stems_and_globs_are_one_predicate():
    assert Trigger(("tests", "Lint"), ("b", "a")).key == Trigger(("lint", "testing"), ("a", "b")).key
    assert Trigger(("a",)).key != Trigger(paths=("a",)).key


@pytest.mark.parametrize(
    ("globs", "start"),
    [
        (("web/src/**", "!web/src/gen/**"), "web/src"),
        (("./web/a/*.ts", "/web/b/"), "web"),
        (("web/**", "*.md"), ""),
        (("web/",), ""),
        (("web/{a,b}/**",), "web"),
        (("!web/**",), ""),
    ],
)
def test_every_path_that_globs_match_has_their_common_start(globs, start):
    paths = ["web/src/a.ts", "web/a/a.ts", "web/b/c", "app/web/a.md", "README.md"]
    assert common_start(globs) == start
    assert {path.startswith(start) for path in matching_paths(globs, paths)} == {True}
