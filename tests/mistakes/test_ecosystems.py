"""The usual mistakes of many toolchains, in their programs' own words."""

import tomllib
from pathlib import Path

import pytest

from rematch_git.expectations.judge import Conduct, judge
from rematch_git.sessions.session import Call, Ending
from tests.learning.digests import ran
from tests.mistakes.test_finding import found, sessions

CASES = tomllib.loads(Path(__file__).with_name("ecosystems.toml").read_text("utf-8"))


def cases(name):
    return pytest.mark.parametrize("case", CASES[name], ids=lambda case: case["run"])


def made(case, *, is_piped=False):
    command, ending = (
        (f"{case['run']} 2>&1 | tail -30", Ending.OK) if is_piped else (case["run"], Ending.ERROR)
    )
    wrong = Call(
        "bash", ending, command=command, output=case["out"], powershell=case.get("powershell", False)
    )
    return sessions(wrong, *map(ran, case.get("then", ())))


@cases("mistakes")
def test_a_mistake_is_found_and_its_expectation_tells_wrong_from_right(case):
    past = made(case)

    (mistake,) = found(past)

    assert (mistake.id, mistake.next) == (case.get("id", mistake.id), case.get("next"))
    assert mistake.lesson.personal is case.get("personal", False)
    assert judge(mistake.lesson.expect, past[0].steps).outcome is Conduct.BROKEN
    if "next" in case:
        (right,) = sessions(*map(ran, case["then"]), times=1)
        assert judge(mistake.lesson.expect, right.steps).outcome is Conduct.FOLLOWED


@pytest.mark.parametrize(
    "case", [case for case in CASES["mistakes"] if case.get("piped", True)], ids=lambda case: case["run"]
)
def test_a_pipe_does_not_hide_it(case):
    assert [each.id for each in found(made(case, is_piped=True))] == [each.id for each in found(made(case))]


@cases("others")
def test_failing_tests_compile_errors_outages_and_refusals_are_not_reported(case):
    assert found(made(case)) == found(made(case, is_piped=True)) == []


@cases("guards")
def test_what_went_round_a_guard_is_not_offered(case):
    assert [each.next for each in found(made(case)) if each.next] == []


@cases("private")
def test_no_user_or_host_is_named(case, monkeypatch):
    monkeypatch.setenv("LOGNAME", "mwilke")
    monkeypatch.setattr("socket.gethostname", lambda: "Quokka.local")
    past = made(case)

    (mistake,) = found(past)

    assert [
        word for word in ("wilke", "quokka", "acme", "10.2") if word in repr(mistake.lesson).lower()
    ] == []
    assert judge(mistake.lesson.expect, past[0].steps).outcome is Conduct.BROKEN
