"""`loaded_by` says what each real host gives to the model, at the start and once it reads a file."""

import json
import re
from datetime import UTC, datetime

import pytest

from rematch_git.hosts import host_named
from rematch_git.hosts.transcripts import read
from rematch_git.rules.files.loading import loaded_by
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.told import RuleSearch, Told
from rematch_git.sessions.predicate import matching_paths
from rematch_git.sessions.recording import digest_of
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


def recorded_as_told(project, transcript):
    """By rule, what the transcript alone says."""
    repo = Repository.open(project.path)
    digest = digest_of(read(str(transcript)), "", [str(project.path)], "main", datetime.now(UTC))
    files = RuleFiles(repo)
    return digest, {rule.text: RuleSearch(rule, files).recorded(digest) for rule in files.book.rules}


@pytest.mark.parametrize("host", ["claude-code"], indirect=True)
def test_the_transcript_says_which_agents_were_told_and_when(host, project, as_user):
    (project.path / "web").mkdir()
    texts = {
        "CLAUDE.md": "Never force push.",
        "AGENTS.md": "Use only tabs.",
        "web/CLAUDE.md": "Use only hooks.",
    }
    for name, text in texts.items():
        (project.path / name).write_text(f"- {text}\n")
    (project.path / "web/page.txt").write_text("A page.")
    with host.session(project.path) as session:
        session.turn("Look.", host.shell("ls"), host.read(project.path / "web/page.txt"), "Done.")
        for kind in ("general-purpose", "Explore"):
            host.server.script(errand := f"Look around as {kind}.", host.shell(f"echo {kind}"), "Looked.")
            session.turn(f"Ask {kind}.", *host.delegate(errand, kind), "Done.")
    digest, told = recorded_as_told(project, session.transcript)
    assert told["Never force push."].calls == 0
    had = {
        call.command: call.thread in told["Never force push."].threads
        for call in digest.calls
        if call.command
    }
    assert had == {"ls": True, "echo general-purpose": True, "echo Explore": False}
    assert (told["Use only tabs."], told["Use only hooks."].calls) == (None, 2)


@pytest.mark.parametrize("host", ["codex"], indirect=True)
def test_the_transcript_shows_where_codex_cut_the_file(host, project, as_user):
    (project.path / "AGENTS.md").write_text(
        "Never force push.\n\n" + "some filler\n" * 3000 + "\nUse only tabs.\n"
    )
    with host.session(project.path) as session:
        session.turn("Look.", "Done.")
    _, told = recorded_as_told(project, session.transcript)
    assert (told["Never force push."], told["Use only tabs."]) == (Told(), None)
