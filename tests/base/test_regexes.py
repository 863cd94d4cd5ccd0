import sys

import pytest

from rematch_git.base.regexes import found, regex_fault


@pytest.mark.parametrize(
    "pattern",
    [
        "(?x)(a{9999})#\n{9999}",
        "(?x)(a{9 9 9}){9 9 9 9}",
        "(a{9999})(?#){9999}",
        "(?:a{999}?){999}+",
        "(x)(?(1)b|(?=a{999})){999}",
        r"(?fi)[\x00-\U0010ffff]{9999}",
        "a{9999}" * 99,
    ],
)
def test_a_pattern_that_is_too_much_work_to_compile_is_refused_however_it_is_spelled(pattern):
    assert "repeats too much" in regex_fault(pattern)
    assert found(pattern, "a", 1) is None


@pytest.mark.parametrize(
    "pattern", ["a{9999}", ".{0,999999}", r"(\w)+ " * 30, r"\{99999\}", "(?x) a # {99999}"]
)
def test_a_pattern_that_only_looks_large_is_accepted(pattern, capsys):
    stdout = sys.stdout

    assert regex_fault(pattern) is None
    assert (sys.stdout, capsys.readouterr().out) == (stdout, "")


def test_a_search_says_yes_no_or_that_time_ran_out():
    assert found("^b", "a\nb", 1, multiline=True) is True
    assert found("^b", "a\nb", 1) is False
    assert found("^(a|aa)+$|!x", "a" * 200 + "!", 0.01) is None
