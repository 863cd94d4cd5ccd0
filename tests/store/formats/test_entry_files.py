import json
import random
from dataclasses import replace

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from rematch_git.base.problems import BadFile
from rematch_git.entries.entry import Entry, Evidence, Guard
from rematch_git.sessions.predicate import Trigger
from rematch_git.shipped_files import ENTRIES, SCHEMA
from rematch_git.store.formats.entry_files import entry_bytes, parse_entry
from rematch_git.store.formats.yaml_tree import line_of

PATH = "entries/use-pnpm.yaml"
CLEAN = """\
text: Add packages with pnpm, café included.
trigger:                     # the predicate
  stems: [install, package]
  paths: ["**/package.{json,yaml}"]
class: wrong-manager # the redirect that motivated it
scope: shared
pinned: true
"""
ENTRY = Entry(
    "use-pnpm",
    "Add packages with pnpm, café included.",
    Trigger(("install", "package"), ("**/package.{json,yaml}",)),
    "wrong-manager",
    pinned=True,
)
FULL = replace(
    ENTRY,
    cues=("no", "1e10", "a, b"),
    branch="release/1.x",
    domain="web.forms",
    families=("gpt",),
    sibling_of="no",
    replaces="1e10",
    reason="Note: twice in a week",
    evidence=(Evidence("0012345678901234", 0), Evidence("ab")),
    source="model",
    guard=Guard("block", command=r"\bnpm (i|install)\b"),
    procedure="# Steps\n\n1. Run it\n",
    script="set -e\n\tpnpm add x",
)


def problem_in(data, path=PATH):
    with pytest.raises(BadFile) as caught:
        parse_entry(data if isinstance(data, bytes) else data.encode(), path)
    return caught.value.problem


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(", ", ",\xa0").encode(),
        CLEAN.rstrip().encode(),
        f"---\n{CLEAN}---\n".encode(),
        CLEAN.replace("shared", "Shared").replace("true", "YES").replace("wrong", "Wrong").encode(),
        CLEAN.replace("text:", "Text:").encode(),
        CLEAN.replace("[install, package]", "install, package").encode(),
        CLEAN.replace("[install, package]", "[“install”, ‘package’]").encode(),
        CLEAN.replace('["**/package.{json,yaml}"]', '"**/package.{json,yaml}"').encode(),
        CLEAN.replace("Add", "“Add").replace("included.", "included.”").encode(),
        f"{CLEAN}cues:\nreason: null\n".encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_entry(data):
    assert parse_entry(data, PATH) == ENTRY


@pytest.mark.parametrize("word", ["no", "1e10", "00123456", "2026-01-02", "0x1f", "true"])
def test_words_that_yaml_would_take_for_other_types_stay_text(word):
    entry = parse_entry(
        f"text: {word}\ncues: [{word}, null]\nreplaces: {word}".encode(), f"entries/{word}.yml"
    )
    assert entry == Entry(word, word, cues=(word, "null"), replaces=word)


@pytest.mark.parametrize(
    "scope", ["scope:\n  branch: Fix/1.10", "scope: {branch: Fix/1.10}", "branch: Fix/1.10"]
)
def test_a_branch_scope_has_three_spellings(scope):
    assert parse_entry(f"text: x\n{scope}\n".encode(), PATH).branch == "Fix/1.10"


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        ("", 1, "text is missing"),
        ("just a lesson", 1, "`key: value`"),
        ("text: ' '", 1, "text is empty"),
        ("```yaml\ntext: x\n```", 1, "code fence"),
        ("text:x", 1, "space is missing"),
        ("text: x\ntrigger:\n\tstems: [a]", 3, "tab"),
        ("text: x\ntrigger:\n\u00a0\u00a0stems: [a]", 3, "non-breaking space"),
        ("text: x\ntriger: {}", 2, "did you mean trigger?"),
        ("text: x\ntrigger:\nstems: [a]", 3, "indent it below `trigger:`"),
        ("text: x\nstatus: kept", 2, "rematch pin"),
        ("text: x\nTEXT: y", 2, "already set on line 1"),
        ("class: a\n<<<<<<< HEAD\ntext: x\n=======\ntext: y\n>>>>>>> b\n", 2, "merge conflict"),
        ("text: x\nnew_key: 1\nformat: 4", 3, "format 4"),
        ("text: Note: use pnpm", 1, "colon inside a value"),
        ("text: “Note: use pnpm”", 1, "curly quotes"),
        ("text: x\ncues: [“a, b”]", 2, "curly quotes"),
        ("text: Use the colour #fff first", 1, "drops the rest"),
        ("text: !important is banned", 1, "tag"),
        ("text: &mut self is rare", 1, "starts with &"),
        ("text: `pnpm` only", 1, "unless quoted"),
        ("text: [WIP]", 1, "text must be text"),
        ("text: 'open\n\n", 1, "close the quote"),
        ("text: x\ntrigger:\n  paths: [**/a.json]", 3, "straight quotes"),
        ("text: x\ntrigger:\n  paths: [src/*.{ts,js}]", 3, "need quotes"),
        ("text: x\ntrigger:\n  paths:\n  - a\n  - src\\api", 5, "backslashes"),
        ("text: x\ntrigger:\n  paths: ['{1..999999999}']", 3, "too many globs"),
        ("text: x\ntrigger: install", 2, "trigger must be `key: value` lines"),
        ('text: x\nguard:\n  command: "\\d+"', 3, "backslash"),
        ("text: x\nguard:\n  action: block", 2, "guard has no pattern"),
        ("text: x\npinned: maybe", 2, "true or false, not 'maybe'"),
        ("text: x\nscope: main", 2, "shared or {branch: release/1.x}"),
        ("text: x\nscope: branch: main", 2, "scope: {branch: NAME}"),
        ("text: x\nscope: shared\nbranch: main", 3, "disagree"),
        ("text: x\n---\ntext: y", 3, "second YAML document"),
        ("class: a\ntext: café".encode("cp1252"), 2, "save it as UTF-8"),
        ("class: a\ntext: \x1b[31m", 2, "U+001B"),
        ('text: "\\Uffffffff"', 1, "out of range"),
        pytest.param("text: " + "x" * 300_000, 1, "256 KiB", id="size"),
        pytest.param("text: " + "[" * 100_000, 1, "16 deep", id="nesting"),
        pytest.param("text: [" + "a," * 100_000, 1, "5,000 values", id="values"),
        pytest.param("a: &a [x]\nb: [" + "*a," * 51 + "]", 2, "50 aliases", id="aliases"),
    ],
)
def test_a_bad_file_gives_line_and_cause(data, line, cause):
    problem = problem_in(data)
    assert (problem.path, problem.line) == (PATH, line)
    assert cause in problem.message


def test_aliases_that_double_at_each_step_are_never_expanded():
    steps = "".join(f"&a{n + 1} [*a{n}, *a{n}], " for n in range(25))
    assert "must be text" in problem_in(f"text: x\ncues: [&a0 [x], {steps}]").message


@pytest.mark.parametrize("name", ["Use PNPM.yaml", "con.yaml", "a.b.yaml"])
def test_a_file_name_that_is_no_id_is_refused(name):
    assert "the entry's id" in problem_in("text: x", f"entries/{name}").message


def test_an_emoji_as_json_escapes_it_is_one_character():
    assert parse_entry(json.dumps({"text": "😀 \ud800"}).encode(), PATH).text == "😀 \ufffd"


def test_only_shipped_entries_are_built_in():
    assert not parse_entry(b"text: x\nbuiltin: true", PATH).builtin
    assert {parse_entry(file.read_bytes(), file.name).builtin for file in ENTRIES.glob("*.yaml")} == {True}


def test_every_field_is_written_so_that_any_yaml_reader_finds_it_valid(file_regression):
    data = entry_bytes(FULL)
    assert parse_entry(data, PATH) == FULL
    Draft202012Validator(json.loads((SCHEMA / "entry.json").read_bytes())).validate(YAML().load(data))
    file_regression.check(data.decode(), extension=".yaml", encoding="utf-8")


def test_any_text_reads_back_as_it_was_written():
    chance = random.Random(3)
    pieces = [
        *" \n\t\r:#-'\"\\,[]{}&*!|>%@`?~“”’é\x00\x85\u2028\ufeff😀",
        "a",
        "b ",
        "null",
        "---",
        "...",
    ]
    for _ in range(300):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 6)))
        entry = Entry("use-pnpm", text if text.strip() else "x", cues=(text,), script=text)
        assert parse_entry(entry_bytes(entry), PATH) == entry


def test_line_of_finds_a_field_or_falls_back_to_the_top():
    data = CLEAN.encode()
    assert [line_of(data, field) for field in ("class", "trigger.paths", "script")] == [5, 4, 1]
    assert line_of(b"[", "text") == 1


def test_a_model_named_in_families_stands_for_its_family():
    entry = parse_entry(b"text: x\nfamilies: [GPT-5, gpt, anthropic/claude-sonnet-4-5]\n", PATH)
    assert entry.families == ("gpt", "claude")
