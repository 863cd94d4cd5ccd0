import re
import shlex

import pytest

from tests.plain_git import write

KEEP = "entries/use-pnpm/*-kept-*.yaml"
SIDECAR = ".rematch/counters/*/*.jsonl"


def follow(pull, finding):
    pull.shop.git(*shlex.split(re.search("`git (.*?)`", finding.remedy)[1]))


@pytest.fixture
def kept(pull):
    """use-pnpm is kept on main."""
    pull.shop.work(times=4)
    pull.shop.git("branch", "--force", "main")
    return pull


def test_what_rematch_wrote_passes_with_and_without_a_base(pull):
    pull.shop.work(times=4)
    assert pull.shop.subjects()[0] == "rematch: keep use-pnpm"
    assert pull.findings() == pull.findings(None) == []


def test_a_crlf_checkout_passes(kept, tmp_path):
    kept.shop.git("clone", "-c", "core.autocrlf=true", ".", tmp_path / "windows")
    windows = kept.shop.beside(tmp_path / "windows")
    assert b"\r\n" in next(windows.path.glob(KEEP)).read_bytes()
    write(windows.path, "entries/new.yaml", "text: Run the linter first.\r\n")
    assert windows.json("check") == []


def test_a_bad_file_is_one_error_with_its_line(pull):
    write(pull.shop.path, "entries/use-pnpm.yaml", "text: x\ntriger: {}\n")
    finding = pull.only_finding()
    assert str(finding) == "entries/use-pnpm.yaml:2: error: unknown key triger; did you mean trigger?"


@pytest.mark.parametrize(
    ("pattern", "old", "new", "line"), [(KEEP, b"no harm", b"great", 8), (SIDECAR, b'"omp"', b'"pi"', 1)]
)
def test_an_edited_record_is_an_error_until_it_is_restored(kept, pattern, old, new, line):
    file = kept.file(pattern)
    file.write_bytes(file.read_bytes().replace(old, new))
    kept.commit()
    finding = kept.only_finding()
    assert (finding.level, kept.shop.path / finding.path, finding.line) == ("error", file, line)
    follow(kept, finding)
    assert kept.findings() == kept.findings(None) == []


def test_a_deleted_entry_is_an_error_until_it_is_restored(pull):
    pull.shop.git("rm", "entries/use-pnpm.yaml")
    pull.commit()
    finding = pull.only_finding()
    assert (finding.level, finding.kind) == ("error", "deleted-entry")
    follow(pull, finding)
    assert pull.findings() == pull.findings(None) == []


def test_deleting_an_entry_with_its_decisions_is_one_error(pull):
    pull.shop.git("rm", "-r", "entries")
    assert pull.kinds() == ["error deleted-entry"]


def test_an_entry_that_main_gained_meanwhile_is_not_taken_for_deleted(pull):
    pull.shop.git("switch", "main")
    pull.write_entry("later", "Run the linter first.")
    pull.commit()
    pull.shop.git("switch", "feature")
    assert pull.findings() == []


def test_moving_the_entries_deletes_nothing(kept):
    kept.shop.git("mv", "entries/use-pnpm.yaml", "entries/use-pnpm.yml")
    kept.shop.git("mv", "entries", "lessons")
    write(kept.shop.path, ".rematch/policy.yaml", "commit: auto\nentries_dir: lessons\n")
    assert kept.kinds() == ["notice policy-changed"]


def test_a_decision_deleted_by_hand_is_an_error(kept):
    kept.file(KEEP).unlink()
    kept.commit()
    assert kept.kinds() == ["error deleted-decision"]


def test_what_a_revert_removed_is_only_a_notice(kept):
    kept.shop.git("revert", "HEAD")
    assert sorted(set(kept.kinds())) == ["notice deleted-decision", "notice removed-rows"]


def test_a_record_written_by_hand_may_be_removed_again(pull):
    forged = write(
        pull.shop.path,
        "entries/use-pnpm/mine.yaml",
        "status: retired\nversion: 00000000\nround: 1\nat: 2026-01-01\n",
    )
    pull.commit()
    assert pull.kinds() == ["error edited-record"]
    pull.shop.git("branch", "--force", "main")
    forged.unlink()
    assert pull.findings() == []


def test_files_that_wait_for_a_commit_are_not_checked(pull):
    pull.shop.run("add", "lint", "--text", "Run the linter first.")
    pull.shop.run("retire", "lint", "--no-commit")
    pull.shop.git("switch", "main")
    assert pull.findings() == pull.findings(None) == []


def test_one_command_restores_an_entry_that_was_deleted_with_its_decisions(kept):
    kept.shop.git("rm", "-r", "entries")
    follow(kept, kept.only_finding())
    assert kept.findings() == []


def test_a_sidecar_deleted_by_hand_is_not_blamed_on_a_revert(kept):
    kept.file(SIDECAR).unlink()
    kept.commit()
    [notice] = kept.findings()
    assert "revert" not in notice.message and "sync" not in notice.message
    follow(kept, notice)
    assert kept.findings() == []


def test_a_deleted_policy_is_a_notice(pull):
    pull.shop.git("rm", ".rematch/policy.yaml")
    assert pull.only_finding().cause.startswith("the policy was deleted")


def test_a_file_whose_name_is_no_id_is_to_be_renamed(pull):
    write(pull.shop.path, "entries/Run Lint.yaml", "text: Run the linter first.\n")
    assert pull.only_finding().remedy == "rename the file"


def test_a_new_entry_whose_deletion_is_not_yet_committed_can_be_restored(pull):
    pull.shop.run("add", "lint", "--text", "Run the linter first.", "--stems", "lint")
    pull.file("entries/lint.yaml").unlink()
    follow(pull, pull.only_finding())
    assert pull.findings() == []
