"""The importers, on stores that omp's own code wrote."""

import json
import subprocess
from pathlib import Path

import pytest

from rematch_git.entries.guards import matches
from rematch_git.importing.bun_hash import bun_hash
from rematch_git.importing.sources import harvest
from rematch_git.rules.files.project import Project
from tests.real_hosts.conftest import TOOLS
from tests.real_hosts.drivers.base import PATIENCE, eventually
from tests.real_hosts.model_server import Step

pytestmark = [pytest.mark.real, pytest.mark.parametrize("host", ["omp"], indirect=True)]

FACT = "Run the migrations before the tests."
LEARN = {"memory": FACT, "context": "the tests failed without them"}


def configure(host, **settings):
    file = ".omp/agent/config.yml"
    host.write(file, json.loads((host.home / file).read_text()) | settings)


def snapshot(*folders):
    return {file: file.read_bytes() for folder in folders for file in folder.rglob("*") if file.is_file()}


def lessons(host, project):
    """By store. Reading must change nothing."""
    before = snapshot(host.home, project.path)
    result = harvest(Project(project.path, ("src/cart.js",)), ["omp"], project.path)
    assert result.problems == []
    assert snapshot(host.home, project.path) == before
    assert len(dict(result.lessons)) == len(result.lessons)
    return {store.name: lesson for store, lesson in result.lessons}


def bun(host, cwd, *arguments):
    argv = ["bun", "--no-install", *map(str, arguments)]
    ran = subprocess.run(
        argv, cwd=cwd, env=host.environment, capture_output=True, text=True, timeout=PATIENCE
    )
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def test_what_the_learn_tool_saved_is_read(host, project):
    configure(host, memory={"backend": "local"}, autolearn={"enabled": True})
    skill = {
        "action": "create",
        "name": "migrate",
        "description": "Migrate: the database.",
        "body": "Run it.",
    }
    host.converse(
        project.path, "Fix the tests.", Step(tool="learn", input=LEARN | {"skill": skill}), "Noted."
    )

    found = lessons(host, project)
    assert (found["omp learned.md"].text, found["omp learned.md"].reason) == (FACT, LEARN["context"])
    managed = found["omp managed skill migrate"]
    assert (managed.name, managed.text, managed.procedure) == ("migrate", "Migrate: the database.", "Run it.")


def test_consolidated_memory_is_read(host, project, server):
    configure(host, memory={"backend": "local"}, memories={"minRolloutIdleHours": 0})
    host.converse(project.path, "Fix the tests.", "Fixed.")
    extracted = {"rollout_summary": "Tests.", "rollout_slug": "tests", "raw_memory": FACT}
    server.script("You MUST extract durable memory now.", json.dumps(extracted))
    merged = {"memory_md": f"# Memory\n\n- {FACT}", "memory_summary": "Tests.", "skills": []}
    server.script("Memory consolidation agent.", json.dumps(merged))
    with host.session(project.path):
        eventually(lambda: list(host.home.rglob("memory_summary.md")))

    assert lessons(host, project)["omp MEMORY.md"].text == FACT


@pytest.mark.parametrize("scoping", ["per-project", "global"])
def test_mnemopi_gives_its_facts_and_no_conversation(host, project, scoping):
    mnemopi = {"noEmbeddings": True, "llmMode": "none", "retainEveryNTurns": 1, "scoping": scoping}
    configure(host, memory={"backend": "mnemopi"}, autolearn={"enabled": True}, mnemopi=mnemopi)
    host.converse(project.path, "Fix the tests.", Step(tool="learn", input=LEARN), "Noted.")

    ((name, lesson),) = lessons(host, project).items()
    assert (name, lesson.text, lesson.reason) == ("omp Mnemopi", FACT, LEARN["context"])
    elsewhere = project.path.parent / "elsewhere" / "shop"
    assert harvest(Project(elsewhere), [], elsewhere).lessons == []


def test_omfg_rules_sharpshooter_decisions_and_autoresearch_notes_are_read(host, project, server):
    files = [{"name": "product.md", "content": "## Checkout\n- Checkout has one page.\n"}]
    server.script("Checkout has one page.", Step(tool="replace_memory_files", input={"files": files}))
    source = TOOLS / "node_modules/@oh-my-pi/pi-coding-agent/src"
    bun(host, project.path, Path(__file__).with_name("write_omp_stores.ts"), source, f"{server.url}/v1")

    found = lessons(host, project)
    assert {name: lesson.text for name, lesson in found.items()} == {
        ".omp/rules/ts-no-any.md": "Use `unknown` or a domain type in place of `any`.",
        "omp sharpshooter product.md": "Checkout has one page.",
        "omp sharpshooter queue": "Prices are whole cents.",
        "omp autoresearch": "Warm the cache before timing.",
    }
    assert matches(found[".omp/rules/ts-no-any.md"].guard, "", ["src/cart.ts"], "let total: any;")
    assert found["omp sharpshooter queue"].reason == "Floats lose cents."


def test_paths_hash_as_they_do_in_bun(host, project):
    texts = [("/home/zoë/code/shop-" * 10)[:length] for length in range(200)]
    script = f"for (const text of {json.dumps(texts)}) console.log(Bun.hash(text).toString(36))"
    assert bun(host, project.path, "--eval", script).split() == list(map(bun_hash, texts))
