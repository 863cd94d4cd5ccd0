import json

import pytest

from rematch_git.hosts import host_named
from rematch_git.rules.files.loading import Machine, loaded_by
from rematch_git.rules.files.trees import EditedTree
from rematch_git.rules.tokens import bytes_per_token

RULE = "- Never force push.\n"


class Empty:
    names = ()

    def __init__(self, top):
        self.top = top

    def target(self, name):
        return None

    def content(self, name):
        return b""


def load(files, host="claude-code", top="/srv/shop", **options):
    tree = EditedTree(Empty(str(top)), {name: text.encode() for name, text in files.items()})
    return loaded_by(host_named(host), tree, **options)


def reasons(found):
    return {name: skip.reason for name, skip in found.skipped.items()}


@pytest.mark.parametrize(
    ("version", "skipped"), [("2.1.276", {"AGENTS.md": "too-old"}), ("2.1.277", {}), ("", {})]
)
def test_claude_code_reads_agents_md_from_a_certain_version_on(version, skipped):
    assert reasons(load({"AGENTS.md": RULE}, version=version)) == skipped


@pytest.mark.parametrize(
    ("host", "files", "skipped"),
    [
        ("claude-code", {"CLAUDE.md": "Read AGENTS.md.", "AGENTS.md": RULE}, {"AGENTS.md": "hidden"}),
        ("claude-code", {"CLAUDE.md": "@AGENTS.md", "AGENTS.md": RULE}, {}),
        ("claude-code", {"CLAUDE.md": "`@AGENTS.md`", "AGENTS.md": RULE}, {"AGENTS.md": "hidden"}),
        ("claude-code", {".claude/claude.md": RULE}, {".claude/claude.md": "misspelt"}),
        (
            "claude-code",
            {"CLAUDE.md": RULE, ".claude/settings.json": '\ufeff{"claudeMdExcludes": ["**/CLAUDE.md"]}'},
            {"CLAUDE.md": "excluded"},
        ),
        ("claude-code", {"CLAUDE.md": RULE, ".claude/settings.json": "[no JSON"}, {}),
        ("codex", {"AGENTS.md": "@docs/a.md", "docs/a.md": RULE}, {"docs/a.md": "include"}),
        ("codex", {"AGENTS.md": RULE, "web/AGENTS.md": RULE}, {"web/AGENTS.md": "nested"}),
        ("codex", {"AGENTS.md": RULE * 2000}, {"AGENTS.md": "cut"}),
        ("codex", {"AGENTS.md": RULE * 2000, ".codex/config.toml": "project_doc_max_bytes = 65536"}, {}),
    ],
)
def test_a_file_that_does_not_arrive_has_a_reason(host, files, skipped):
    assert reasons(load(files, host)) == skipped


def test_the_version_is_not_blamed_where_a_newer_one_would_skip_the_file_too():
    found = load({"CLAUDE.md": RULE, "web/AGENTS.md": RULE}, version="2.1.200")
    assert reasons(found) == {"web/AGENTS.md": "hidden"}


def test_codex_cuts_its_files_taken_together():
    found = load({"AGENTS.md": RULE * 1000, "web/AGENTS.md": RULE * 1000}, "codex", start="web/src")
    assert (found.start_bytes, reasons(found)) == (32_768, {"web/AGENTS.md": "cut"})


def test_scoped_and_nested_files_arrive_late_and_cost_nothing_at_the_start():
    found = load({"web/CLAUDE.md": RULE, ".claude/rules/go.md": f"---\npaths: ['**/*.go']\n---\n{RULE}"})
    assert [each.paths for each in found.files.values()] == [("**/*.go",), ("web/**",)]
    assert found.start_bytes == 0


def test_a_disk_that_ignores_case_finds_a_lower_case_file(home):
    found = load({".claude/claude.md": RULE}, top=home / "shop", machine=Machine(f"{home}/shop", True))
    assert [*found.files] == [".claude/claude.md"]


def test_memory_and_personal_files_cost_too(home):
    memory = home / "notes/MEMORY.md"
    files = {
        memory: "a\n" * 300,
        home / ".claude/settings.json": json.dumps({"autoMemoryDirectory": str(memory.parent)}),
        home / ".claude/CLAUDE.md": "@~/mine.md",
        home / "mine.md": "12345",
        home / ".claude/rules/deep/a.md": "123",
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    assert load({}, top=home / "shop", machine=Machine(f"{home}/shop")).start_bytes == 399 + 10 + 5 + 3
    assert load({"CLAUDE.md": "@~/mine.md"}).start_bytes == 10


@pytest.mark.parametrize(
    ("model", "rate"),
    [("claude-opus-4-20250514", 3.1), ("claude-3-7-sonnet", 3.1), ("claude-opus-4-7[1m]", 2.4), ("", 4)],
)
def test_newer_claude_models_need_more_tokens(model, rate):
    assert bytes_per_token(model) == rate
