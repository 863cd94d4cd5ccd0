from random import Random

import pytest
from ruamel.yaml import YAML

from rematch_git.base.problems import BadFile
from rematch_git.store.formats.yaml_edits import edited
from rematch_git.store.formats.yaml_text import Inline, yaml_bytes


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("# top\ntext:   x  # why\n", {"pinned": True}, "# top\ntext:   x  # why\npinned: true\n"),
        ("text: x", {"pinned": True}, "text: x\npinned: true\n"),
        ("# only a comment", {"a": 1}, "# only a comment\na: 1\n"),
        ("Pinned: no # why\nb: 007\n", {"pinned": True}, "pinned: true # why\nb: 007\n"),
        ("a: 1\npinned: true # why\n# about b\nb: 2\n", {"pinned": None}, "a: 1\n# about b\nb: 2\n"),
        ("a: 1\n", {"pinned": None, "b.c": None}, "a: 1\n"),
        ("a:\n  c: [x]\n  d:\n    - y\n# b\nb: 2\n", {"a.c": None, "a.d": None}, "# b\nb: 2\n"),
        ("a: {c: 1}\nb: {c: 1}\n", {"a.c": None, "b.d": None}, "b: {c: 1}\n"),
        ("scope:\n  branch: x\n\n# next\nb: 2\n", {"scope": "shared"}, "scope: shared\n\n# next\nb: 2\n"),
        ("text: |\n  one\n  two\n\nb: 2\n", {"text": "x"}, "text: x\n\nb: 2\n"),
        ("text: |\n  one\n", {"b": 2}, "text: |\n  one\nb: 2\n"),
        ("text: x # why\nb: 2\n", {"text": "one\ntwo"}, "text: |- # why\n  one\n  two\nb: 2\n"),
        ("caps:\n    a: 1\n# end\nb: 2\n", {"caps.c": 3}, "caps:\n    a: 1\n    c: 3\n# end\nb: 2\n"),
        ("caps: # none yet\nb: 2\n", {"caps.a": 1}, "caps: # none yet\n  a: 1\nb: 2\n"),
        ("a:\n\n# end\n", {"b": 1}, "a:\nb: 1\n\n# end\n"),
        ("caps: {a: 1, b: 2} # why\n", {"caps.a": 5}, "caps: {b: 2, a: 5} # why\n"),
        ('{"text": "x"}\n', {"pinned": True}, '{"text": "x", pinned: true}\n'),
        ("a: &x [1]\nb: *x\n", {"c": ["no"]}, 'a: &x [1]\nb: *x\nc: ["no"]\n'),
    ],
)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\n")])
def test_an_edit_keeps_everything_else(before, changes, after, encoding, line_end):
    line_end = line_end if "\n" in before else "\n"
    data = before.replace("\n", line_end).encode(encoding)
    assert edited(data, "f.yaml", changes) == after.replace("\n", line_end).encode(encoding)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"a: &x {c: 1}\nb: *x\n", "alias"),
        (b"? a\n: 1\n", "by hand"),
        (b"- a\n", "key: value"),
        (b"format: 4\n", "format 4"),
    ],
)
def test_a_file_that_cannot_be_edited_safely_is_refused(data, cause):
    with pytest.raises(BadFile, match=cause):
        edited(data, "f.yaml", {"b.c": 2})


def test_any_text_reads_back_as_it_was_written():
    random = Random(1)
    pieces = [*"ab:#-'\"\\,[]{}?|>&*!%@` \n\t\r\xa0\u2028\x85\x1bé😀“~"]
    pieces += ["no", "1e3", "0x1", "1:30", "---", "..."]
    for _ in range(300):
        text = "".join(random.choices(pieces, k=random.randrange(1, 6)))
        fields = {"a": text, "b": [text], "c": {"d": text, "e": Inline(f=text)}}
        assert YAML(typ="safe", pure=True).load(yaml_bytes(fields)) == fields
