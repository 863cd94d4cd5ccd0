"""An exported entry reaches each real host once: from the file if it reads that, or else from rematch."""

import pytest

from rematch_git.entries.counters import Flag
from rematch_git.hosts.export_targets import Target
from rematch_git.store.repository import Repository
from rematch_git.workflows.export import export
from tests.real_hosts.drivers.base import eventually
from tests.real_hosts.project import ENTRY, LESSON, TASK

pytestmark = pytest.mark.real
only_omp = pytest.mark.parametrize("host", ["omp"], indirect=True)

# The files that the user has beside the export.
LAYOUTS = {
    "bare": {},
    "with CLAUDE.md": {"CLAUDE.md": "Be brief.\n"},
    "importing": {"CLAUDE.md": "@AGENTS.md\n"},
    "hidden": {".claude/CLAUDE.md": "Be brief.\n", "AGENTS.override.md": "Be brief.\n"},
}
LESSONS = {
    "agents-md": "Prices are whole cents.",
    "omp-rules": "Migrations must be reversible.",
    "skills": "Photographs live in the bucket.",
    "claude-skills": "Never translate a brand name.",
}


def export_all(project):
    for target, text in LESSONS.items():
        (project.path / f"entries/{target}.yaml").write_text(f"text: {text}\n")
        export(Repository.open(project.path), [Target(target)], [target])


def copies(request):
    return {target: request.text.count(text) for target, text in LESSONS.items()}


@pytest.mark.parametrize(
    ("layout", "folder"),
    [("with CLAUDE.md", ""), ("importing", ""), ("hidden", ""), ("bare", "src"), ("importing", "src")],
)
def test_every_export_arrives_exactly_once(host, project, layout, folder):
    project.init(host)
    for name, text in LAYOUTS[layout].items():
        (project.path / name).parent.mkdir(exist_ok=True)
        (project.path / name).write_text(text)
    export_all(project)
    expected = dict.fromkeys(LESSONS, 1)
    if (host.name, layout) == ("copilot", "importing"):
        expected["agents-md"] = 2  # Copilot itself reads the file, and again as an import
    assert copies(host.converse(project.path / folder, TASK, "Done.")[0]) == expected


@pytest.mark.parametrize(
    ("host", "kinds"),
    [
        ("claude-code", ["general-purpose", "Explore", "Plan"]),
        ("copilot", ["general-purpose", "explore"]),
        *((name, [None]) for name in ("omp", "codex", "opencode", "opencode-2")),
    ],
    indirect=["host"],
)
def test_every_export_reaches_a_subagent(host, project, kinds):
    project.init(host)
    export_all(project)
    with host.session(project.path) as session:
        for kind in kinds:
            host.server.script(errand := f"Look around as {kind}.", host.report("Looked."))
            session.turn(f"Ask {kind}.", *host.delegate(errand, *filter(None, [kind])))
            arrived = copies(host.server.requests_for(errand)[0])
            assert arrived["agents-md"] == 1, kind
            assert all(arrived.values()), kind


@pytest.mark.parametrize("host", ["codex"], indirect=True)
def test_every_export_reaches_a_project_that_codex_does_not_trust(host, project):
    with (host.home / ".codex/config.toml").open("a") as config:
        config.write(f'[projects."{project.path}"]\ntrust_level = "untrusted"\n')
    project.init(host)
    export_all(project)
    assert copies(host.converse(project.path, TASK, "Done.")[0]) == dict.fromkeys(LESSONS, 1)


def test_a_session_is_recorded_as_having_had_the_export(host, project):
    project.init(host)
    project.add_lesson()
    project.rematch("export", ENTRY)
    host.converse(project.path, TASK, "Done.")

    def tally():
        view = Repository.open(project.path).view()
        return view.ledger.tally(view.library[ENTRY].key)

    eventually(lambda: tally().having(Flag.HIT | Flag.EXPORTED))
    assert tally().counters.matched == 0


@only_omp
def test_omp_without_rematch_loads_an_exported_rule_and_obeys_its_guard(host, project):
    project.rematch("init", "--no-hooks")
    project.rematch("add", ENTRY, "--text", LESSON, "--block", r"^touch npm\.lock$")
    project.rematch("export", ENTRY, "--to", "omp-rules")
    steps = [host.shell("touch pnpm.lock"), host.shell("touch npm.lock"), "Understood."]
    requests = host.converse(project.path, TASK, *steps)
    assert [request.text.count(LESSON) for request in requests] == [1, 1, 2]
    assert [file.name for file in project.path.glob("*.lock")] == ["pnpm.lock"]


@only_omp
def test_omp_without_rematch_lists_an_exported_skill_and_opens_it(host, project):
    project.rematch("init", "--no-hooks")
    (project.path / "entries/release.yaml").write_text(
        'text: "Release: tag first."\nprocedure: Sign the tag.\n'
    )
    project.rematch("export", "release", "--to", "skills")
    listed, opened = host.converse(project.path, TASK, host.read("skill://rematch-release"), "Read.")
    assert "Release: tag first." in listed
    assert "Sign the tag." not in listed
    assert "Sign the tag." in opened
