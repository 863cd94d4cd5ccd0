import pytest

from rematch_git.sessions.clusters import Failure, clusters_in
from rematch_git.sessions.session import Call, Ending

ENDINGS = {
    "x": Ending.ERROR,
    ".": Ending.OK,
    "r": Ending.REFUSED,
    "a": Ending.ABORTED,
    "b": Ending.BLOCKED,
    "n": Ending.NOTHING_FOUND,
}


@pytest.mark.parametrize(
    ("results", "sizes"),
    [
        ("", []),
        ("xx", []),
        ("xxx", [3]),
        ("x.x..x", [3]),
        ("x.x...x", []),
        ("xxrabn", []),
        ("x.xrabnrabn..x", [3]),  # what takes no part does not widen the window either
        ("xx.xx.x", [5]),
        ("xxx......xxx", [3, 3]),
        ("x.....xxx", [3]),
    ],
)
def test_a_cluster_is_three_real_errors_within_six_results(results, sizes):
    calls = [Call("bash", ENDINGS[letter]) for letter in results]
    assert [len(cluster) for cluster in clusters_in(calls)] == sizes


def failure(command="pytest", message="error", tool="bash"):
    return Failure.of(Call(tool, Ending.ERROR, command, message=message))


@pytest.mark.parametrize(
    "command",
    [
        "pytest -q",
        ".venv/bin/pytest",
        "cd web && pytest",
        "cd web; pytest",
        "cd web\npytest",
        'cd "my project" && pytest',
        r"cd my\ project && pytest",
        "(cd web && pytest)",
        "CI=1 FLAGS='-x -q' pytest",
        "export CI=1 && pytest",
        "sudo env CI=1 timeout 60 pytest",
    ],
)
def test_the_program_is_found_behind_its_set_up(command):
    assert failure(command).program == "pytest"


def test_the_message_is_the_line_that_tells_most():
    assert failure(message="Exit code 1\ncollecting\nImportError: no x\ndone").message == "ImportError: no x"
    assert failure(message="one\ntwo\n\nCommand exited with code 2").message == "two"
    assert failure(message="").message == ""


def test_a_signature_ignores_paths_names_and_numbers():
    one = failure(message="Error: /home/a/x.py line 3: no module 'left' at 3fa9c1d")
    other = failure(message=r'error:  C:\b\y.py line 120: no module "right" at 0be77aa')
    assert one.signature == other.signature


def test_a_signature_tells_tools_programs_and_messages_apart():
    failures = [failure(), failure(tool="edit"), failure("make"), failure(message="permission denied")]
    assert len({item.signature for item in failures}) == 4
