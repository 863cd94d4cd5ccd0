"""Past sessions whose folder is gone."""

import re

import pytest

from rematch_git.cli.history import run_history_import
from rematch_git.workflows.history_import import import_history
from tests.hosts.transcript_files import recorded_text, write


def ran_in(home, folder, branch):
    text = re.sub(r'("gitBranch": ?)"[^"]*"', rf'\1"{branch}"', recorded_text("claude-code", "clean", folder))
    write(home / f".claude/projects/{folder.name}/clean.jsonl", text)


@pytest.mark.parametrize(
    ("folder", "branch", "imported", "named"),
    [
        ("scratch", "footer", 1, False),
        ("workspaces/shop/lima", "footer", 1, False),
        ("trees/footer", "footer", 1, False),
        ("shop-header", "header", 0, True),
        ("shop-old", "main", 0, True),
        ("workshop", "main", 0, False),
        ("clients/bank", "footer", 0, False),
    ],
)
def test_a_folder_that_is_gone_is_judged_by_its_place_and_branch(shop, home, folder, branch, imported, named):
    shop.git("branch", "footer")
    gone = shop.path.parent / folder
    ran_in(home, gone, branch)

    result = import_history(shop.repo)

    assert (result.imported, result.removed_folders) == (imported, {str(gone): 1} if named else {})
    assert [digest.paths for digest in shop.repo.journal.digests(history=True)] == [("cart.py",)] * imported


def test_a_folder_that_was_left_out_is_named_and_can_be_given(shop, home, capsys):
    gone = shop.path.with_name("shop-header")
    ran_in(home, gone, "header")
    run_history_import(shop.repo, as_json=False)
    assert f"{gone} (1)" in capsys.readouterr().out

    assert import_history(shop.repo, files=[gone]).imported == 1
    assert import_history(shop.repo).removed_folders == {}
