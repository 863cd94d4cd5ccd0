from dataclasses import replace

import pytest

from rematch_git.entries.entry import Entry
from rematch_git.expectations.forms import Expectation
from rematch_git.rules.contradiction_words import may_contradict
from rematch_git.rules.contradictions import contradictions
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.files.markdown import rules_in
from rematch_git.rules.meaning import meanings_in
from rematch_git.rules.rule import Rulebook

USE_PNPM = Entry("use-pnpm", "Add and install packages with pnpm. npm writes a second lock file.")
NPM = "Always install packages with npm."


def things(markdown, *entries):
    rules = tuple(replace(rule, source="AGENTS.md", id=f"r{rule.line}") for rule in rules_in(markdown))
    found = meanings_in(Rulebook(rules), entries, Scope())
    return [pair.thing for pair in contradictions(found)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Use `pnpm`, never `npm`.", "Use `npm`, never `pnpm`."),
        ("Use pnpm, not npm.", NPM),
        ("Use tabs, never spaces.", "Use spaces instead of tabs."),
        ("Prefer `type` over `interface`.", "Use `interface`, not `type`."),
        ("Run `make lint` before committing.", "Never run `make lint`."),
        ("Run `npm test` before you commit.", "Use pnpm, never npm."),
        ("Always run `git push --force`.", "Never force-push."),
        ("Always run `git commit --no-verify`.", "Never skip hooks."),
        ("Always run `python3 manage.py check`.", "Never run `python manage.py check`."),
        ("Always run `npm run dev`.", "Never start the dev server."),
        ("Run `make test` before committing.", "Never run `make`."),
        ("Always use yarn.", "Package manager: pnpm"),
        ("Use pip to install packages.", "Always use uv for dependencies."),
    ],
)
def test_these_contradict_each_other_in_either_order(one, other):
    assert len(things(f"- {one}\n- {other}\n")) == len(things(f"- {other}\n- {one}\n")) == 1
    assert suspects(one, other)
    assert suspects(other, one)


def suspects(rule, text):
    return may_contradict(meanings_in(Rulebook(tuple(rules_in(rule))), [], Scope()))(text)


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("Never run `make clean`.", "Run `make lint` before committing. Never run `cargo clean`."),
        ("Run `cargo test` before committing.", "Never run `make clean`."),
        ("Run `make test` before committing.", "Never run `make clean`."),
        ("Keep functions short.", "Keep functions long."),
    ],
)
def test_a_text_without_the_words_of_an_opposing_rule_need_not_be_read(rule, text):
    assert not suspects(rule, text)


@pytest.mark.parametrize(
    "markdown",
    [
        "- Never force-push.\n- Always run `git push` before you finish.",
        "- Never force-push.\n- Never run `git push`.",
        "- Use pnpm, never npm.\n- Use pnpm, never yarn.",
        "- Never run `pytest` directly.\n- Run `uv run pytest` before committing.",
        "- Use tabs, not spaces, in Makefiles.\n- Use spaces, not tabs.",
        "- Use tabs for Go, not spaces.\n- Use spaces for YAML, not tabs.",
        "## Go\n- Use tabs, not spaces.\n## Python\n- Use spaces, not tabs.",
        "## Frontend\n- Always use pnpm.\n## Backend\n- Always install packages with npm.",
        "- Use pnpm, never npm.\n- Always run `npm install -g pnpm`.",
        "- Always use uv for dependencies.\n- Always install packages with pnpm.",
        "- Always install packages with pnpm.\n- If pnpm is missing, install packages with npm.",
    ],
)
def test_these_can_both_be_followed(markdown):
    assert things(markdown) == []


@pytest.mark.parametrize(
    "entry",
    [
        USE_PNPM,
        Entry("use-pnpm", "Mind the lock file.", expect=Expectation.of({"never": {"run": "npm install|i"}})),
    ],
)
def test_an_entry_contradicts_a_rule_by_its_text_or_by_its_expectation(entry):
    assert things(NPM, entry) == ["npm install"]


def test_entries_contradict_each_other_unless_one_stands_in_for_the_other():
    npm = Entry("use-npm", NPM)
    assert things("", USE_PNPM, npm) == ["pnpm install"]
    assert things("", USE_PNPM, replace(npm, replaces="use-pnpm")) == []
    assert things("", replace(USE_PNPM, branch="new"), replace(npm, branch="old")) == []
