"""Importing a bank that omp filled. `.ci/install-tools hindsight` installs the server."""

import json

import pytest
from hindsight_client import Hindsight

from tests.real_hosts.conftest import TOOLS
from tests.real_hosts.drivers.base import eventually
from tests.real_hosts.hindsight_server import TOKEN, hindsight_server
from tests.real_hosts.model_server import Step

PREFIX = TOOLS / "hindsight"
FACT = "Run the migrations before the tests."
CONVENTION = "Keep prices in whole cents."

pytestmark = [
    pytest.mark.real,
    pytest.mark.skipif(not PREFIX.exists(), reason="Hindsight's server is not installed"),
]


@pytest.mark.parametrize("host", ["omp"], indirect=True)
def test_what_omp_retained_is_proposed_and_no_other_projects_memory(host, project):
    project.rematch("init", "--no-hooks")
    with hindsight_server(PREFIX, host.home, f"- {CONVENTION}") as url, Hindsight(url, TOKEN) as client:
        file = ".omp/agent/config.yml"
        own = {"apiUrl": url, "apiToken": TOKEN, "bankIdPrefix": "team", "autoRetain": False}
        settings = {"memory": {"backend": "hindsight"}, "hindsight": own, "tools": {"xdev": False}}
        host.write(file, json.loads((host.home / file).read_text()) | settings)
        host.converse(
            project.path, "Remember it.", Step(tool="retain", input={"items": [{"content": f"«{FACT}»"}]})
        )
        eventually(lambda: client.list_memories("team-omp").items)
        client.retain("team-omp", "«Deploy the blog on Fridays.»", tags=["project:blog"])
        client.refresh_mental_model("team-omp", "user-preferences")
        eventually(
            lambda: CONVENTION in client.get_mental_model("team-omp", "user-preferences", "content").content
        )

        imported = json.loads(project.rematch("import", "hindsight", "--json"))

    assert {lesson["text"] for lesson in imported["lessons"]} == {FACT, CONVENTION}
