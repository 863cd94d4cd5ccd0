import pytest

from rematch_git.hosts import HOSTS
from rematch_git.hosts.exports import exported_trials

LINE = "- Use pnpm. [rematch exported=use-pnpm@0123abcd]\n"
EVERY = set(HOSTS)
CASES = {
    "AGENTS.md": ({"AGENTS.md": LINE}, "", EVERY),
    "beside a CLAUDE.md": ({"AGENTS.md": LINE, "CLAUDE.md": "Hello."}, "", EVERY - {"claude-code"}),
    "imported by CLAUDE.md": ({"AGENTS.md": LINE, "CLAUDE.md": "See @AGENTS.md\r\n"}, "", EVERY),
    "quoted by CLAUDE.md": (
        {"AGENTS.md": LINE, "CLAUDE.md": "```\n@AGENTS.md\n```"},
        "",
        EVERY - {"claude-code"},
    ),
    "hidden": (
        {"AGENTS.md": LINE, ".claude/CLAUDE.md": "Hi.", "AGENTS.override.md": "Hi."},
        "",
        {"pi", "opencode"},
    ),
    "past Codex's limit": ({"AGENTS.md": "word\n" * 7_000 + LINE}, "", EVERY - {"codex"}),
    "CLAUDE.md alone": ({"CLAUDE.md": LINE}, "", EVERY - {"codex"}),
    "omp rule": ({".omp/rules/rematch-a.md": LINE}, "", {"omp"}),
    "omp rule from below": ({".omp/rules/rematch-a.md": LINE}, "src", set()),
    "skill": ({".agents/skills/rematch-a/SKILL.md": LINE}, "src", {"omp", "pi", "opencode"}),
    "Claude skill": ({".claude/skills/rematch-a/SKILL.md": LINE}, "src", {"omp", "claude-code", "opencode"}),
    "nothing": ({}, "", set()),
}


@pytest.mark.parametrize(("files", "folder", "readers"), CASES.values(), ids=CASES)
def test_an_export_counts_only_for_the_hosts_that_read_it(tmp_path, files, folder, readers):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    found = {host: exported_trials(host, str(tmp_path), str(tmp_path / folder)) for host in HOSTS}
    assert found == {host: ["use-pnpm@0123abcd"] * (host in readers) for host in HOSTS}
