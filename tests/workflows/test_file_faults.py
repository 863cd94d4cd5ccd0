"""Files from someone else's branch, through the commands that people run."""

import json

import pytest
from jsonschema import Draft202012Validator

from tests.plain_git import commit_file, write
from tests.shop import CORRECTION, ENTRY, LESSON, TASK

POLICY = ".rematch/policy.yaml"
OUTSIDE = "text: This file lies outside the repository.\n"


@pytest.fixture
def outside(tmp_path):
    return write(tmp_path, "outside/other.yaml", OUTSIDE).parent


def untouched(folder):
    return {file.name: file.read_text() for file in folder.iterdir()} == {"other.yaml": OUTSIDE}


def test_a_bad_entry_stops_no_other(shop):
    shop.add_lesson()
    write(shop.path, "entries/bad.yaml", "text: x\ntrigger:\n\tstems: [a]\n")
    assert "entries/bad.yaml:3: a tab" in shop.run("ls").stderr
    assert LESSON in shop.run("load").stdout
    shop.work(times=4)
    assert shop.entry()["status"] == "kept"


def test_saving_an_entry_another_way_keeps_its_trial(shop):
    shop.add_lesson()
    shop.work(times=2)
    file = shop.path / "entries/use-pnpm.yaml"
    file.with_suffix(".yml").write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-16"))
    file.unlink()
    shop.work(times=2)
    assert (shop.entry()["status"], shop.counters()) == ("kept", (4, 0, 0))


@pytest.mark.parametrize("entry_id", ["no", "1e10"])
def test_an_id_that_yaml_would_misread_goes_through_the_loop(shop, entry_id):
    shop.run("add", entry_id, "--text", LESSON)
    shop.work(times=4)
    assert shop.entry(entry_id, "--rev", "HEAD")["status"] == "kept"
    assert shop.json("check") == []


@pytest.mark.parametrize(
    ("path", "command"),
    [(POLICY, ["policy", "set", "commit", "ride"]), ("entries/use-pnpm.yaml", ["pin", ENTRY])],
)
def test_a_newer_format_is_named_and_left_untouched(shop, path, command):
    shop.add_lesson()
    newer = (shop.path / path).read_text().replace("format: 1", "format: 4")
    commit_file(shop.path, path, newer)
    assert "format 4" in shop.run("check", code=1).stdout
    assert "format 4" in shop.run(*command, code=1).stderr
    assert (shop.path / path).read_text() == newer


def test_an_entries_dir_outside_the_repository_is_neither_read_nor_written(shop, outside):
    commit_file(shop.path, POLICY, "entries_dir: ../outside\n")
    assert shop.json("ls") == []
    assert "inside the repository" in shop.run("check", code=1).stdout
    shop.add_lesson()
    assert untouched(outside)


@pytest.mark.parametrize("link", ["entries", "entries/use-pnpm", "entries/use-pnpm.yaml"])
def test_a_link_is_neither_read_nor_written_through(shop, outside, link):
    (shop.path / link).parent.mkdir(exist_ok=True)
    (shop.path / link).symlink_to(outside / "other.yaml" if link.endswith(".yaml") else outside)
    shop.git("add", "--all")
    shop.git("commit", "--message", "Link")
    assert shop.json("ls") == shop.json("ls", "--rev", "HEAD") == shop.json("log") == []
    assert "symbolic link" in shop.run("check", code=1).stdout
    shop.run("add", ENTRY, "--text", LESSON, code=1)
    assert untouched(outside)


def test_every_kind_of_row_fits_the_published_schema(shop):
    shop.add_lesson()
    shop.work(TASK, CORRECTION)
    for command in (["mark"], ["disable", ENTRY], ["add", "again", "--text", LESSON], ["sync"]):
        shop.run(*command)
    files = shop.path.glob(".rematch/counters/**/*.jsonl")
    rows = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    validator = Draft202012Validator(json.loads(shop.run("schema", "row").stdout))
    assert {row["kind"] for row in rows} == {"session", "mark", "disable", "evidence"}
    assert [error.message for row in rows for error in validator.iter_errors(row)] == []
