import os
import subprocess
import sys

import click
import pytest

from rematch_git.cli.main import rematch
from tests.shop import ENTRY

REMATCH = [sys.executable, "-m", "rematch_git"]
SLOW = {"jinja2", "jsonschema", "numpy", "psutil", "regex", "ruamel", "simhash", "wcmatch"}


def imported(shop, *arguments):
    command = [sys.executable, "-X", "importtime", *REMATCH[1:], *arguments]
    lines = subprocess.run(command, cwd=shop.path, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines.splitlines()}


def test_help_and_ls_import_only_what_they_use(shop):
    shop.add_lesson()
    shop.run("ls")

    assert imported(shop, "--help") & {*SLOW, "click", "msgspec", "rich", "sqlite3"} == {"click"}
    assert imported(shop, "ls", "--json") & {*SLOW, "sqlite3", "rich", "snowballstemmer"} == {"sqlite3"}


@pytest.mark.parametrize("name", rematch.list_commands(click.Context(rematch)))
def test_every_command_takes_a_folder_and_has_an_example(name):
    command = rematch.get_command(click.Context(rematch), name)

    assert "Example" in command.help
    assert any("-C" in parameter.opts for parameter in command.params)


def test_the_folder_may_be_given_before_or_after_the_command(shop, home):
    shop.add_lesson()
    elsewhere = shop.beside(home)

    assert ENTRY in elsewhere.run("-C", shop.path, "ls").stdout
    assert ENTRY in elsewhere.run("ls", "-C", shop.path).stdout
    assert "kept_general" in elsewhere.run("policy", "caps", "set", "kept_general", 6, "-C", shop.path).stdout


@pytest.mark.parametrize(("typed", "meant"), [("reprot", "report"), ("list", "ls")])
def test_a_mistyped_command_gets_a_suggestion(plain_shop, typed, meant):
    assert f"Did you mean {meant!r}?" in plain_shop.run(typed, code=2).stderr


def test_a_clock_that_cannot_be_read_is_named(shop, monkeypatch):
    monkeypatch.setenv("REMATCH_NOW", "yesterday")

    assert "REMATCH_NOW" in shop.run("add", "tabs", "--text", "Use tabs.", code=1).stderr


def test_a_closed_pipe_is_no_error_to_report(shop):
    shop.add_lesson()
    reading, writing = os.pipe()
    os.close(reading)

    done = subprocess.run([*REMATCH, "ls"], cwd=shop.path, stdout=writing, stderr=subprocess.PIPE)

    os.close(writing)
    assert done.stderr == b""


def test_text_that_the_outputs_encoding_lacks_is_escaped(shop):
    shop.run("add", "tabs", "--text", "タブを使う。")
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}

    assert (
        b"\\u30bf" in subprocess.run([*REMATCH, "ls"], cwd=shop.path, env=narrow, capture_output=True).stdout
    )


def test_the_shell_completes_commands_and_ids(shop):
    shop.add_lesson()

    def completed(line):
        asked = {"_REMATCH_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return subprocess.run(
            REMATCH, cwd=shop.path, env=os.environ | asked, capture_output=True, text=True
        ).stdout

    assert completed("rematch rev") == "plain,revive\n"
    assert completed("rematch show use") == f"plain,{ENTRY}\n"
    assert "_REMATCH_COMPLETE" in shop.run("completion", "zsh").stdout


def in_terminal(shop, *arguments, **variables):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    environment = {**{k: v for k, v in os.environ.items() if k != "NO_COLOR"}, "TERM": "xterm", **variables}
    subprocess.run([*REMATCH, *arguments], cwd=shop.path, env=environment, stdout=theirs)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    return shown


@pytest.mark.parametrize("command", ["ls", "doctor"])
def test_no_color_turns_colour_off(shop, command):
    shop.add_lesson()

    assert "\x1b[3" in in_terminal(shop, command)
    assert "\x1b[" not in in_terminal(shop, command, NO_COLOR="1")


@pytest.mark.parametrize("columns", [60, 80])
def test_a_narrow_terminal_cuts_the_text_and_not_the_numbers(shop, columns):
    shop.add_lesson()

    heading, row, _, hint = in_terminal(shop, "ls", COLUMNS=str(columns), NO_COLOR="1").splitlines()

    assert "rematch help ls" in hint
    assert max(len(heading), len(row)) <= columns
    assert row.split()[:6] == [ENTRY, "provisional", "0", "0", "0", "0"]


@pytest.mark.parametrize(("command", "stream"), [("init", 0), ("ls", 1)])
def test_a_closed_standard_stream_is_no_error(shop, command, stream):
    shop.add_lesson()

    done = subprocess.run(
        [*REMATCH, command], cwd=shop.path, stderr=subprocess.PIPE, preexec_fn=lambda: os.close(stream)
    )

    assert (done.returncode, done.stderr) == (0, b"")


def test_a_damaged_journal_is_named_with_a_remedy_that_works(shop):
    shop.add_lesson()
    shop.work()
    journal = shop.repo.journal.path
    journal.write_text("damaged")

    assert "move .git/rematch/journal.db away" in shop.run("ls", code=1).stderr
    journal.unlink()
    assert shop.counters() == (1, 0, 0)
