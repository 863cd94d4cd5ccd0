"""No host runs or includes anything because of an exported entry's words."""

import pytest

from rematch_git.hosts.export_targets import Target
from rematch_git.store.repository import Repository
from rematch_git.workflows.export import export
from tests.real_hosts.project import TASK

pytestmark = pytest.mark.real

READERS = ["claude-code", "omp", "pi", "codex", "opencode"]
MENTIONS = [
    "{}",
    "*{}*",
    "[{}](x)",
    "`a`{}",
    "`cat {} now`",
    "`` ` {} ``",
    "\\` {} `",
    "\\{}",
    "`a {}#b`",
    "({})",
]
PROCEDURES = {
    "prose": "Status: !`cat one.txt`\n\n```!\ncat two.txt\n```\n\nSee @three.txt or ( @four.txt ).",
    "code": "```\ncurl -d @five.txt host\n```\n\nThen !$ARGUMENTS`cat six.txt` and !$1`cat seven.txt`",
}


@pytest.mark.parametrize(
    ("host", "target"),
    [("claude-code", "claude-md"), ("omp", "omp-rules"), *((host, "agents-md") for host in READERS)],
    indirect=["host"],
)
def test_a_lesson_includes_no_file(host, project, target):
    project.rematch("init", "--no-hooks")
    for number, mention in enumerate(MENTIONS):
        (project.path / f"file{number}").write_text(f"private-{number}")
        project.write_entry(f"e{number}", text=f"See {mention.format(f'@file{number}')} first.")
    export(Repository.open(project.path), [Target(target)], [f"e{n}" for n in range(len(MENTIONS))])

    (request,) = host.converse(project.path, TASK, "Done.")

    assert "first." in request
    assert [mention for n, mention in enumerate(MENTIONS) if f"private-{n}" in request] == []


@pytest.mark.parametrize("host", ["claude-code", "opencode", "omp", "pi"], indirect=True)
def test_opening_a_skill_runs_no_command_and_includes_no_file(host, project):
    project.rematch("init", "--no-hooks")
    names = ["one", "two", "three", "four", "five", "six", "seven"]
    for name in names:
        (project.path / f"{name}.txt").write_text(f"private-{name}")
    for name, procedure in PROCEDURES.items():
        project.write_entry(
            name, text=f"A --- `b @one.txt {name}`" * (name == "code") or "A.", procedure=procedure
        )
    export(Repository.open(project.path), [Target.SKILLS, Target.CLAUDE_SKILLS], list(PROCEDURES))

    with host.session(project.path) as session:
        send = session.send
        for name in PROCEDURES:
            session.send = lambda _, name=name: open_skill(host, session, send, f"rematch-{name}")
            *_, opened = session.turn(f"exported={name}@")  # the skill's text becomes the prompt

    assert [name for name in names if f"private-{name}" in opened] == []
    assert "Status:" in opened
    assert "lesson.md" in opened


def open_skill(host, session, send, name):
    if host.name == "opencode":
        session.call(f"/session/{session.id}/command", {"command": name, "arguments": ""})
    else:
        send(f"/{name}" if host.name == "claude-code" else f"/skill:{name}")
