import re
from dataclasses import replace

import pytest
from ruamel.yaml import YAML

from rematch_git.entries.approval import approval_hash, in_effect
from rematch_git.entries.entry import Entry, Guard
from rematch_git.entries.skill import skill_files, skill_name, skill_text

RELEASE = Entry("release", 'To release: "tag" first,\n# then push.', procedure="1. Tag.\n2. Push.\n")
BLOCK = Guard("block", command="npm")


def test_a_skill_has_its_name_and_the_text_as_front_matter_and_the_procedure_as_body():
    _, front, body = skill_text(RELEASE).split("---\n")

    assert YAML(typ="safe").load(front) == {
        "name": "rematch-release",
        "description": 'To release: "tag" first, # then push.',
    }
    assert body.endswith("1. Tag.\n2. Push.\n")


def test_every_id_gets_a_name_of_its_own_that_the_format_allows():
    names = {skill_name(entry_id) for entry_id in ("a-b", "a_b", "a--b", "a-b-", "x" * 64, "x" * 63)}

    assert len(names) == 6
    assert all(len(name) <= 64 and re.fullmatch(r"rematch(-[a-z0-9]+)+", name) for name in names)


@pytest.mark.parametrize(
    ("script", "path"),
    [
        ("#!/bin/bash\nls", "scripts/run.sh"),
        ("#!/usr/bin/env python3\n1", "scripts/run.py"),
        ("git push", "scripts/run"),
    ],
)
def test_a_script_lies_beside_the_skill_that_names_it(script, path):
    files = skill_files(replace(RELEASE, script=script))

    assert files[path] == script + "\n"
    assert f"`{path}`" in files["SKILL.md"]


@pytest.mark.parametrize(
    "fields", [{}, {"guard": BLOCK}, {"guard": replace(BLOCK, action="warn"), "source": "model"}]
)
def test_procedures_warnings_and_a_persons_blocks_need_no_approval(fields):
    entry = replace(RELEASE, **fields)

    assert approval_hash(entry) is None
    assert in_effect(entry, set()) == entry


@pytest.mark.parametrize("source", ["model", "omp rule no-npm"])
def test_a_block_that_no_person_is_known_to_have_written_awaits_approval(source):
    assert in_effect(replace(RELEASE, guard=BLOCK, source=source), set()).guard is None


def test_an_approval_holds_for_just_the_script_and_guard_that_were_shown():
    entry = replace(RELEASE, script="ls", guard=BLOCK, source="model")
    approved = {approval_hash(entry)}

    assert in_effect(replace(entry, text="Reworded."), approved).script == "ls"
    for edit in ({"script": "ls -a"}, {"guard": replace(BLOCK, command=".")}):
        left = in_effect(replace(entry, **edit), approved)
        assert (left.script, left.guard, left.procedure) == (None, None, RELEASE.procedure)
