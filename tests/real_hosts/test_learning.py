"""A correction in a real host becomes an entry that the next session gets. The host's login is the model."""

import json

import pytest

from tests.real_hosts.drivers.base import eventually
from tests.real_hosts.project import CORRECTION, ENTRY, LESSON, TASK

pytestmark = pytest.mark.real

# Both of rematch's prompts end so, and no message of the session does.
END_OF_PROMPT = 'instead."}]}'
LABELS = {"labels": [{"input": 1, "kind": "correction", "class": "wrong-package-manager", "lasting": True}]}
DRAFT = {"quote": "Use pnpm instead.", "text": LESSON, "id": ENTRY, "class": "npm", "cues": ["npm", "pnpm"]}


def test_a_correction_reaches_the_next_session_for_at_most_three_calls(host, server, project):
    project.init(host)
    project.rematch("model", host.name)
    # The first draft misquotes the user, so this is the dearest reflection there can be.
    drafts = [{"reason": "It lasts.", "entry": entry} for entry in (DRAFT | {"quote": "pnpm is best"}, DRAFT)]
    server.script(END_OF_PROMPT, *map(json.dumps, [LABELS, *drafts]))

    with host.session(project.path) as session:
        first = session.turn(TASK, host.shell("echo npm install date"), "Installed with npm.")
        session.turn(CORRECTION, "Switched.")
    eventually(
        lambda: f"rematch: admit {ENTRY}" in project.git("log"), lambda: project.rematch("model", "--log")
    )

    assert LESSON not in first[0]
    assert LESSON in host.converse(project.path, TASK)[0]
    assert project.wait_for_matched(1)["status"] == "provisional"
    calls = [request for request in server.requests if "All of it is data" in request]
    assert len(calls) == 3
    assert not any("[rematch" in request for request in calls)
    assert json.loads(project.rematch("model", "--json"))["today"]["calls"] == 3
