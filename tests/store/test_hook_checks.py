"""Reading which commands a clone's Git hooks run."""

import math

from rematch_git.store.hooks.hook_checks import git_hooks


def test_a_hook_to_which_rematch_added_its_line_may_be_as_old_as_any_session(shop):
    hook = shop.path / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\nmake lint\n")
    hook.chmod(0o755)
    [before] = git_hooks(str(shop.path))

    shop.run("init")

    [after] = git_hooks(str(shop.path))
    assert [check.line for check in after.checks] == ["make lint"]
    assert before.written == math.inf
    assert after.written == 0 or after.installed == before.installed


def test_settings_that_cannot_be_read_run_no_check(shop):
    (shop.path / ".pre-commit-config.yaml").write_text("repos: [")
    assert git_hooks(str(shop.path)) == ()
