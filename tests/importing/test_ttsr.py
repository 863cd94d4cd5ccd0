import json

import pytest

from rematch_git.entries.guards import matches
from rematch_git.importing.rule_files import read_rules


@pytest.fixture
def rule(tmp_path):
    def rule(body="Do it the other way.", **fields):
        front = "".join(f"{name}: {json.dumps(value)}\n" for name, value in fields.items())
        (tmp_path / "a-rule.md").write_text(f"---\n{front}---\n\n{body}\n")
        (lesson,) = read_rules(tmp_path / "a-rule.md")
        return lesson

    return rule


def test_a_rule_over_the_shell_blocks_commands(rule):
    lesson = rule(condition=[r"(?i)npm install", r"yarn add"], scope="tool:bash")
    assert (lesson.name, lesson.guard.action, lesson.notes) == ("a-rule", "block", ())
    hits = [matches(lesson.guard, command, [], "") for command in ("NPM install", "yarn add x", "YARN add")]
    assert hits == [True, True, False]


def test_a_rule_that_does_not_interrupt_only_warns(rule):
    assert rule(ttsr_trigger="npm", scope="tool:bash", interruptMode="never").guard.action == "warn"


def test_a_pattern_written_for_omps_json_matches_the_command(rule):
    guard = rule(condition=r'"command":\s*"npm ', scope="tool:bash").guard
    assert matches(guard, "npm ci", [], "")
    assert not matches(guard, "pnpm ci", [], "")


def test_file_scopes_confine_the_guard_and_the_trigger(rule):
    lesson = rule(condition=": any", scope="tool:edit(*.{ts,tsx}), tool:write(src/**/*.vue)")
    assert lesson.paths == ("*.{ts,tsx}", "src/**/*.vue")
    hit = [
        path
        for path in ("a/b.tsx", "src/c.vue", "c.vue", "b.tsv")
        if matches(lesson.guard, "", [path], "x: any")
    ]
    assert hit == ["a/b.tsx", "src/c.vue"]
    assert not matches(lesson.guard, "", ["b.ts"], "x: number")


def test_a_condition_that_is_a_glob_guards_those_files(rule):
    assert matches(rule(condition="*.lock").guard, "", ["web/yarn.lock"], "anything")


def test_a_rule_over_every_tool_says_which_half_it_keeps(rule):
    code, command = rule(condition=r"console\.log"), rule(condition="git push --force")
    assert (code.guard.text, command.guard.command) == (r"console\.log", "git push --force")
    assert "not also commands" in code.notes[0]
    assert "not also written text" in command.notes[0]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"condition": "as an AI", "scope": "text, thinking"}, "neither commands nor edits"),
        ({"astCondition": "eval($X)"}, "astCondition"),
        ({"condition": "(unclosed", "scope": "tool:bash"}, "no regular expression"),
    ],
)
def test_what_no_guard_can_watch_stays_a_plain_lesson(rule, fields, cause):
    lesson = rule(**fields)
    assert (lesson.text, lesson.guard) == ("Do it the other way.", None)
    assert cause in lesson.notes[0]


def test_a_body_with_code_becomes_the_procedure(rule):
    body = "Write this:\n\n```ts\nlet x: unknown;\n```"
    lesson = rule(body, condition=": any", description="Never use any.")
    assert (lesson.text, lesson.procedure) == ("Never use any.", body)
