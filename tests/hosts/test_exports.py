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
        {"opencode", "copilot"},
    ),
    "past Codex's limit": ({"AGENTS.md": "word\n" * 7_000 + LINE}, "", EVERY - {"codex"}),
    "CLAUDE.md alone": ({"CLAUDE.md": LINE}, "", EVERY - {"codex"}),
    "omp rule": ({".omp/rules/rematch-a.md": LINE}, "", {"omp"}),
    "omp rule from below": ({".omp/rules/rematch-a.md": LINE}, "src", set()),
    "skill": ({".agents/skills/rematch-a/SKILL.md": LINE}, "src", {"omp", "pi", "opencode", "copilot"}),
    "Claude skill": (
        {".claude/skills/rematch-a/SKILL.md": LINE},
        "src",
        {"omp", "claude-code", "opencode", "copilot"},
    ),
    "nothing": ({}, "", set()),
}


@pytest.mark.parametrize(("files", "folder", "readers"), CASES.values(), ids=CASES)
def test_an_export_counts_only_for_the_hosts_that_read_it(tmp_path, files, folder, readers):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    found = {host: exported_trials(host, str(tmp_path), str(tmp_path / folder)) for host in HOSTS}
    assert found == {host: ["use-pnpm@0123abcd"] * (host in readers) for host in HOSTS}


@pytest.mark.parametrize(
    ("host", "fields", "is_read"),
    [
        ("claude-code", {"agent_type": "general-purpose"}, True),
        ("claude-code", {"agent_type": "Explore"}, False),
        ("pi", {"seen": []}, False),
        ("omp", {"seen": ["[rematch exported=use-pnpm@0123abcd]"]}, True),
    ],
)
def test_an_export_counts_only_for_the_agents_that_get_it(tmp_path, host, fields, is_read):
    (tmp_path / "AGENTS.md").write_text(LINE)
    assert bool(exported_trials(host, str(tmp_path), str(tmp_path), fields)) == is_read


@pytest.mark.parametrize(
    ("config", "is_read"),
    [
        ("[projects.'{top}']\ntrust_level = 'untrusted'", False),
        ("[projects.'/elsewhere']\ntrust_level = 'untrusted'", True),
        ("project_doc_max_bytes = 20", False),
        ("untrusted = [", False),
    ],
)
def test_codex_reads_an_export_only_as_far_as_its_settings_allow(tmp_path, home, config, is_read):
    (tmp_path / "AGENTS.md").write_text(LINE)
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(config.format(top=tmp_path))
    assert bool(exported_trials("codex", str(tmp_path), str(tmp_path))) == is_read
