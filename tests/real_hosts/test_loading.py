"""`loaded_by` says what each real host gives to the model, at the start and once it reads a file."""

import json
import re

import pytest

from rematch_git.hosts import host_named
from rematch_git.rules.files.loading import loaded_by
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.sessions.predicate import matching_paths
from rematch_git.store.repository import Repository
from rematch_git.workflows.past_rule_files import machine_of

pytestmark = pytest.mark.real

COMMON = {
    "AGENTS.md": "MARKagents\n" + "Some words of filler.\n" * 1600 + "MARKend\n",
    ".claude/rules/globs.md": "---\nglobs: '*.zz'\n---\nMARKglobs",
    ".claude/rules/paths.md": "---\npaths: ['web/**']\n---\nMARKpaths",
    ".claude/rules/old.md": "MARKexcluded",
    ".claude/settings.json": json.dumps({"claudeMdExcludes": ["**/old.md"]}),
    ".claude/claude.md": "MARKlower",
    ".github/instructions/README.md": "MARKreadme",
    ".cursor/rules/asked.mdc": "---\ndescription: Styles\n---\nMARKasked",
    "opencode.json": json.dumps({"instructions": ["docs/*.md"]}),
    "docs/style.md": "MARKnamed",
    "web/AGENTS.md": "MARKnested",
    "web/page.txt": "A page.",
    "../AGENTS.md": "MARKabove",
}
LAYOUTS = {
    "agents": COMMON,
    "both": {
        **COMMON,
        "CLAUDE.md": "MARKclaude <!-- MARKinline -->\n\n<!--\nMARKblock\n-->\n\n@hop1.md\n",
        "web/CLAUDE.md": "MARKnestedclaude",
        **{f"hop{n}.md": f"MARKhop{n} @hop{n + 1}.md" for n in range(1, 9)},
    },
}


def marks(*texts):
    return set(re.findall(r"MARK[a-z0-9]+", " ".join(texts)))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("host", ["claude-code", "codex", "omp", "pi", "opencode", "copilot"], indirect=True)
def test_the_host_loads_what_rematch_says(host, project, as_user, layout):
    known = host_named(host.name)
    personal = known.setup.settings_folder() / known.instructions.PERSONAL
    for name, text in {**LAYOUTS[layout], personal: "MARKpersonal"}.items():
        (project.path / name).parent.mkdir(parents=True, exist_ok=True)
        (project.path / name).write_text(text)
    files = RuleFiles(Repository.open(project.path))
    found = loaded_by(known, files.tree, machine=machine_of(files))
    loads = [*found.files.values(), *found.outside.values()]
    first, *_, last = host.converse(project.path, "Look.", host.read(project.path / "web/page.txt"), "Done.")
    assert marks(first.text) == marks(*(load.text for load in loads if not load.paths))
    due = (load.text for load in loads if not load.paths or matching_paths(load.paths, ["web/page.txt"]))
    assert marks(last.text) == marks(*due)
