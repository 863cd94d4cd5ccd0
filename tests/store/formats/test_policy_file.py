import pytest

from rematch_git.base.errors import RematchError
from rematch_git.base.problems import BadFile
from rematch_git.entries.policy import Caps, Policy, Thresholds
from rematch_git.store.formats.policy_file import parse_policy, policy_bytes, with_setting

PATH = ".rematch/policy.yaml"


@pytest.mark.parametrize(
    "policy",
    [
        Policy(),
        Policy("auto", ".rematch/entries", "compare", 0.5, "ask", Thresholds(5), Caps(0), {"a.b": ("*.py",)}),
    ],
)
def test_a_policy_reads_back(policy):
    assert parse_policy(policy_bytes(policy), PATH) == (policy, [])


def test_an_empty_file_is_the_default_policy():
    assert parse_policy(b"# nothing yet\n", PATH) == (Policy(), [])


def test_valid_keys_are_salvaged_beside_bad_ones():
    data = b"commit: AUTO\nrule: magic\ncaps:\n  kept_general: many\n  kept_per_branch: 2\ncolour: red\n"
    data += b"domains:\n  web: src/web, '*.css'\n  not a name: [x]\n  big: ['{1..9999}']\n".replace(
        b"'*.css'", b"*.css"
    )
    policy, problems = parse_policy(data, PATH)
    assert policy == Policy("auto", caps=Caps(kept_per_branch=2), domains={"web": ("src/web", "*.css")})
    assert [problem.line for problem in problems] == [2, 4, 6, 9, 10]


def test_a_syntax_error_costs_only_its_own_key():
    policy, [problem] = parse_policy(b"caps:\n\tkept_general: 1\nentries_dir: ./lessons/\n", PATH)
    assert (policy, problem.line) == (Policy(entries_dir="lessons"), 2)


@pytest.mark.parametrize(
    "folder",
    [
        "../x",
        "/etc",
        "a/../..",
        ".",
        ".GIT/hooks",
        "a/.git",
        "git~1",
        ".git.",
        "C:\\x",
        "~/x",
        ".rematch",
        "a*",
        "nul",
    ],
)
def test_entries_dir_stays_inside_the_repository_and_out_of_git(folder):
    policy, [problem] = parse_policy(f"entries_dir: '{folder}'".encode(), PATH)
    assert policy.entries_dir == "entries"
    assert problem.message.startswith("entries_dir")


@pytest.mark.parametrize("data", [b"format: 2\n", b"format: 2\nx: !new thing\n"])
def test_a_newer_format_is_neither_read_nor_changed(data):
    with pytest.raises(BadFile, match="format 2"):
        parse_policy(data, PATH)
    with pytest.raises(BadFile):
        with_setting(data, PATH, "commit", "auto")


@pytest.mark.parametrize(
    ("key", "value", "added"),
    [
        ("rule", "Compare", "rule: compare\n"),
        ("withhold", ".5", "withhold: 0.5\n"),
        ("kept-general", "7", "caps:\n  kept_general: 7\n"),
        ("thresholds.trial_days", "14", "thresholds:\n  trial_days: 14\n"),
        ("domains.web.forms", "src/forms,*.{ts,js}", 'domains:\n  web.forms: [src/forms, "*.{ts,js}"]\n'),
    ],
)
def test_a_setting_is_written_with_its_type(key, value, added):
    assert (
        with_setting(b"commit: ride # ours\n", PATH, key, value).decode() == f"commit: ride # ours\n{added}"
    )


def test_an_empty_value_removes_a_domain():
    assert with_setting(b"domains:\n  a: [x]\n  b: [y]\n", PATH, "domains.a", "") == b"domains:\n  b: [y]\n"


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("kept_genral", "1", "did you mean kept_general"),
        ("format", "2", "no setting format"),
        ("kept_general", "-1", "at least 0"),
        ("withhold", "nan", "must be a number"),
        ("entries_dir", "../x", "inside the repository"),
        ("commit", "", "needs a value"),
    ],
)
def test_a_bad_setting_is_refused(key, value, cause):
    with pytest.raises(RematchError, match=cause):
        with_setting(b"", PATH, key, value)
