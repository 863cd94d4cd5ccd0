import shlex
import shutil

import pytest

from rematch_git.shipped_files import ENTRIES
from tests.plain_git import commit_file, write


def test_a_repository_with_only_a_policy_and_the_built_ins_passes(plain_shop):
    shutil.copytree(ENTRIES, plain_shop.path / "entries")
    write(plain_shop.path, ".rematch/policy.yaml", "format: 1\n")
    assert plain_shop.run("check").stdout == "No errors or notices.\n"


def test_a_repository_without_rematch_is_refused(plain_shop):
    assert "rematch init" in plain_shop.run("check", code=1).stderr


def test_json_gives_file_line_and_remedy(shop):
    write(shop.path, "entries/a.yaml", "text: x\nclas: y\n")
    assert shop.json("check", code=1) == [
        {
            "level": "error",
            "kind": "bad-file",
            "path": "entries/a.yaml",
            "line": 2,
            "cause": "unknown key clas",
            "remedy": "did you mean class?",
        }
    ]


def test_a_semicolon_in_a_trigger_does_not_end_the_cause(shop):
    for name, text in (("a", "Prices are in cents."), ("b", "Migrations must be reversible.")):
        write(shop.path, f"entries/{name}.yaml", f"text: {text}\ntrigger: {{stems: [x], paths: ['a; b']}}\n")
    (finding,) = shop.json("check", code=1)
    assert "(stems x; paths a; b) was used today" in finding["cause"]
    assert finding["remedy"].startswith("give it another trigger")


def test_notices_alone_exit_with_0(pull):
    pull.shop.run("pin", "use-pnpm")
    assert pull.shop.run("check", "--base", "main").stdout.endswith("0 errors, 1 notice.\n")


def test_a_revision_is_checked_without_a_checkout(pull):
    commit_file(pull.shop.path, "entries/a.yaml", "[")
    pull.shop.git("switch", "main")
    assert pull.shop.json("check") == []
    assert len(pull.shop.json("check", "--base", "main", "--rev", "feature", code=1)) == 1


def test_names_and_text_stay_inside_their_annotation(shop):
    write(shop.path, "entries/a,line=9::b%.yaml", "text: x\n")
    write(shop.path, "entries/c.yaml", 'text: x\n"100%0A\\e[2J": y\n')
    first, second, _ = shop.run("check", "--format", "github", code=1).stdout.splitlines()
    assert first.startswith(
        "::error file=entries/a%2Cline=9%3A%3Ab%25.yaml,line=1,title=rematch%3A bad-file::"
    )
    assert "::unknown key 100%250a\\x1b[2j;" in second


@pytest.mark.parametrize("branches", ["--single-branch", "--no-single-branch"])
def test_a_shallow_clone_is_told_a_fetch_that_works(pull, tmp_path, branches):
    pull.shop.work(times=4)
    pull.shop.git("clone", "--depth=1", branches, pull.shop.path.as_uri(), tmp_path / "ci")
    ci = pull.shop.beside(tmp_path / "ci")
    message = ci.run("check", "--base", "origin/main", code=1).stderr
    assert "shallow" in message
    ci.git(*shlex.split(message.split("`")[1])[1:])
    assert ci.json("check", "--base", "origin/main") == []
    assert not ci.repo.settings.enabled


@pytest.mark.parametrize("line", ['"a; b": 1', "pinned: a; b", r"trigger: {paths: ['a; b\c']}"])
def test_a_semicolon_in_a_files_own_text_stays_in_the_cause(shop, line):
    write(shop.path, "entries/a.yaml", f"text: x\n{line}\n")
    assert "a; b" in shop.json("check", code=1)[0]["cause"]
