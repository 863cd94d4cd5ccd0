import sqlite3
from contextlib import closing

import pytest

from rematch_git.importing.sources import harvest
from rematch_git.rules.files.project import Project
from rematch_git.sessions.predicate import matching_paths


@pytest.fixture
def top(tmp_path):
    return tmp_path.resolve()


def read(top, files, *sources):
    for name, content in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return harvest(Project(top, tuple(files)), sources, top)


def summary(result):
    return [(store.name, lesson.text, lesson.paths) for store, lesson in result.lessons]


def test_rule_files_are_found_with_the_files_they_apply_to(top):
    files = {
        "AGENTS.md": "- Use pnpm.\n",
        "web/AGENTS.md": "- Use hooks.\n",
        ".claude/rules/api/auth.md": '---\npaths:\n  - "api/**"\n---\nCheck tokens.\n',
        ".cursor/rules/ts.mdc": "---\ndescription: TS: style\nglobs: *.ts,*.{js,jsx}\n---\n- No any.\n",
        ".cursor/rules/all.mdc": "---\nglobs: *.ts\nalwaysApply: true\n---\n- Be brief.\n",
        "web/.cursor/rules/css.mdc": "---\nglobs: *.css\n---\n- Use rem.\n",
        ".omp/rules/off.md": "---\nenabled: false\n---\nSwitched off.\n",
        "README.md": "Not a rule file.\n",
    }
    assert summary(read(top, files)) == [
        ("AGENTS.md", "Use pnpm.", ()),
        ("web/AGENTS.md", "Use hooks.", ("web/**",)),
        (".claude/rules/api/auth.md", "Check tokens.", ("api/**",)),
        (".cursor/rules/all.mdc", "Be brief.", ()),
        (".cursor/rules/ts.mdc", "No any.", ("*.ts", "*.{js,jsx}")),
        ("web/.cursor/rules/css.mdc", "Use rem.", ("web/**/*.css",)),
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_saved_on_windows_reads_the_same(top, newline):
    text = "\ufeff---\nglobs: *.ts\n---\n\n- No any.\n".replace("\n", newline)
    ((_, lesson),) = read(top, {".cursor/rules/ts.mdc": text}).lessons
    assert (lesson.text, lesson.paths, lesson.line) == ("No any.", ("*.ts",), 5)


def test_a_link_to_agents_md_is_read_once(top):
    (top / "CLAUDE.md").symlink_to("AGENTS.md")
    assert summary(read(top, {"AGENTS.md": "Use pnpm."})) == [("AGENTS.md", "Use pnpm.", ())]


def test_a_skill_folder_is_one_lesson_with_its_script(top):
    files = {
        "mine/release/SKILL.md": "---\ndescription: >\n  Cut a\n  release.\n---\nRun scripts/cut.sh\n",
        "mine/release/scripts/cut.sh": "#!/bin/sh\ngit tag v1\n",
        "mine/release/references/notes.md": "Some more words.\n",
    }
    ((_, lesson),) = read(top, files, "mine").lessons
    assert (lesson.name, lesson.text, lesson.script) == (
        "release",
        "Cut a release.",
        "#!/bin/sh\ngit tag v1\n",
    )
    assert lesson.procedure == "Run scripts/cut.sh"
    assert "references/notes.md" in lesson.notes[0]


def test_a_file_outside_the_repository_is_named_without_its_folder(top, home):
    (home / "rules.md").write_text("Use pnpm.")
    assert summary(read(top, {}, "~/rules.md")) == [("rules.md", "Use pnpm.", ())]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("wide.md", "Use pnpm.".encode("utf-16"), "UTF-8"),
        ("unmarked.md", "Use pnpm.".encode("utf-16-le"), "UTF-8"),
        ("huge.md", "word " * 300_000, "larger than"),
        ("long.md", "- Use pnpm.\n" * 1_001, "more than 1,000 lessons"),
        ("torn.md", "<!-- rematch:begin v1 -->\n- Use pnpm.\n", "not one pair"),
        ("bare/SKILL.md", "No front matter.", "description"),
        ("session.jsonl", "{}", "--history"),
        ("torn.db", b"SQLite format 3\0" + b"?" * 200, "not in a format that rematch can import"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_unreadable_store_is_named_and_the_others_are_read(top, name, content, cause):
    result = read(top, {name: content, "AGENTS.md": "Use pnpm."}, name, "AGENTS.md")
    (problem,) = result.problems
    assert name in problem
    assert cause in problem
    assert len(result.lessons) == 1


def test_a_missing_store_is_a_problem_only_when_it_was_asked_for(top):
    assert read(top, {}).problems == []
    kind, path = read(top, {}, "mnemopi", "gone.md").problems
    assert kind.startswith("mnemopi: found no such store")
    assert path.startswith("gone.md is neither a file")


def test_locked_and_unfamiliar_databases_are_named(top):
    with (
        closing(sqlite3.connect(top / "other.db")) as other,
        closing(sqlite3.connect(top / "busy.db")) as busy,
    ):
        other.execute("CREATE TABLE songs (title)")
        busy.execute("CREATE TABLE runs (id)")
        busy.execute("BEGIN EXCLUSIVE")
        locked, unfamiliar = read(top, {}, "busy.db", "other.db").problems
    assert "busy.db is locked" in locked
    assert "other.db is not in a format that rematch can import" in unfamiliar


@pytest.mark.parametrize(
    ("globs", "paths"),
    [
        ("[*.vue, *.{js,ts}]", ("web/**/*.vue", "web/**/*.{js,ts}")),
        ("\n  - *.vue\n  - !old/**", ("web/**/*.vue", "!web/old/**")),
        ('["**", "!old/**"]', ("web/**", "!web/old/**")),
    ],
)
def test_globs_are_read_as_cursor_users_write_them(top, globs, paths):
    ((_, lesson),) = read(top, {"web/.cursor/rules/a.mdc": f"---\nglobs: {globs}\n---\nUse rem."}).lessons
    assert lesson.paths == paths
    assert matching_paths(paths, ["web/a.vue", "web/old/a.vue"])[0] == "web/a.vue"
    assert bool(matching_paths(paths, ["web/old/a.vue"])) == ("!" not in globs)
