"""The `/rematch` skill on real hosts: it is offered, the user calls it, and its commands end in a commit."""


import pytest

from tests.real_hosts.project import TASK

pytestmark = pytest.mark.real

DESCRIPTION = "Use it only when the user asks for rematch."
HEADING = "# Find out which of this project's rules work"


def test_the_skill_runs_through_to_a_commit_and_is_not_counted(host, project, server, tmp_path):
    project.init(host)
    server.script(HEADING, host.shell("rematch expect todo"), "One rule is now checked.")

    with host.session(project.path) as session:
        first, _ = session.turn(TASK, host.shell("ls"), "Installed.")
        session.call_skill("rematch")

    assert DESCRIPTION in first or "- rematch: (file:" in first  # Codex lists no descriptions
    assert HEADING not in first
    assert len(server.requests_for(HEADING)) == 2
