"""Moved text reaches the real hosts when `trim --check` says that it will, and not before."""

import json
import re

import pytest

from rematch_git.auditing.extension_files import extension_files
from rematch_git.hosts import host_named
from tests.plain_git import write

pytestmark = pytest.mark.real

FRONT = {
    "docs/included.md": "",
    "docs/page.md": "",
    "docs/orphan.md": "",
    "web/AGENTS.md": "",
    "web/CLAUDE.md": "",
    ".claude/rules/scoped.md": "---\npaths: ['web/**']\n---\n",
    ".claude/rules/dead.md": "---\npaths: ['nowhere/**']\n---\n",
    ".claude/rules/always.md": "---\nglobs: ['web/**']\n---\n",
}
MARKS = {name: f"MARK{number}" for number, name in enumerate(FRONT)}


@pytest.mark.parametrize(
    ("host", "main", "ways"),
    [
        ("claude-code", "CLAUDE.md", {"start", "paths", "link", "never"}),
        ("codex", "AGENTS.md", {"link", "never"}),
    ],
    indirect=["host"],
)
def test_moved_text_arrives_when_the_check_says(host, project, as_user, main, ways):
    write(project.path, main, "".join(f"- The word is {mark}.\n" for mark in MARKS.values()))
    write(project.path, "web/page.txt", "A page.")
    project.git("add", "--all")
    project.git("commit", "--message", "Add rules")
    write(project.path, main, "@docs/included.md\n\nBefore a release, read `docs/page.md`.\n")
    for name, front in FRONT.items():
        write(project.path, name, f"{front}- The word is {MARKS[name]}.\n")
    costly = ("--accept", "docs/included.md", "--accept", ".claude/rules/always.md")
    moves = json.loads(project.rematch("trim", "--check", "--json", *costly))["moved"]
    said = {MARKS[move["to"]]: move["arrives"][host.name] for move in moves}
    assert (len(said), set(said.values())) == (len(MARKS), ways)

    reads = (host.read(project.path / name) for name in ("web/page.txt", "docs/page.md"))
    requests = host.converse(project.path, "Look.", *reads, "Done.")
    first, second, last = (set(re.findall(r"MARK\d", each.text)) for each in requests)
    assert first == {mark for mark, way in said.items() if way == "start"}
    assert second - first == {mark for mark, way in said.items() if way == "paths"}
    assert (last - second, said[MARKS["docs/page.md"]]) == ({MARKS["docs/page.md"]}, "link")


@pytest.mark.parametrize("host", ["claude-code", "codex", "copilot", "omp", "opencode"], indirect=True)
def test_the_subagents_and_commands_that_rematch_counts_are_those_that_the_model_is_told_of(
    host, project, as_user
):
    folders = [".claude/agents", ".github/agents", ".omp/agents", ".opencode/agent", ".opencode/agents"]
    for number, folder in enumerate([*folders, ".claude/commands", ".omp/commands", ".opencode/commands"]):
        text = f"---\nname: n{number}\ndescription: MARK{number} does a job.\n---\nWork.\n"
        write(project.path, f"{folder}/n{number}.md", text)
    text = 'name = "n9"\ndescription = "MARK9 does a job."\ndeveloper_instructions = "Work."\n'
    write(project.path, ".codex/agents/n9.toml", text)
    counted = {f"MARK{file.name[1:]}" for file in extension_files(host_named(host.name), project.path)}
    (request,) = host.converse(project.path, "Hello.", "Done.")
    assert set(re.findall(r"MARK\d", request.text)) == counted
