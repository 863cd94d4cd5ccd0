import pytest

from rematch_git.importing.lesson import Lesson
from rematch_git.rules.files.blocks import includes_in, sections_in
from rematch_git.rules.files.markdown import rules_in

CASES = {
    "items and paragraphs": (
        "# Style\n\nUse tabs\nin Makefiles.\n\n* Use pnpm.\n* [x] Run `make  test`.\n",
        ["Use tabs in Makefiles.", "Use pnpm.", "Run `make test`."],
    ),
    "a lead-in governs its list": (
        "You must never:\n- push to main\n- edit dist/\n",
        ["You must never: push to main", "You must never: edit dist/"],
    ),
    "a forbidding heading governs its section only": (
        "## Don't\n### Git\n- push to main\n## Style\n- use tabs\n",
        ["Don't: push to main", "use tabs"],
    ),
    "a label gives way to its items": (
        "- **Tests**\n  - use pytest\n  - mock nothing\n",
        ["Tests: use pytest", "Tests: mock nothing"],
    ),
    "details stay with their rule": (
        "- Use pnpm.\n  - not npm\n  - not yarn\n",
        ["Use pnpm. not npm; not yarn"],
    ),
    "steps are one rule": (
        "To release:\n\n1. bump the version\n2. tag it\n",
        ["To release: (1) bump the version (2) tag it"],
    ),
    "numbered rules are not": (
        "Our rules:\n\n1. use tabs\n2. be brief\n",
        ["Our rules: use tabs", "Our rules: be brief"],
    ),
    "code is no list": (
        "Run the checks:\n\n```sh\n- make lint\n# then\n```\n",
        ["Run the checks:\n```sh\n- make lint\n# then\n```"],
    ),
    "code under a heading": ("## Build\n```\nmake all\n```\n", ["Build:\n```\nmake all\n```"]),
    "table rows": (
        "| Task | Command |\n|--|--|\n| test | `make test` |\n",
        ["Task: test; Command: `make test`"],
    ),
    "comments say nothing": ("<!--\n- an old rule\n-->\n- Use pnpm. <!-- why? -->\n", ["Use pnpm."]),
    "tags are only wrapping": ("<important>\n    - Never force push.\n</important>\n", ["Never force push."]),
    "a tag among words is a word": (
        "<rules>\n- Return `Result<T>`, never Vec<String>.\n<b>Be brief.</b>\n</rules>\n\n"
        "- <div> is no button.\n",
        ["Return `Result<T>`, never Vec<String>. Be brief.", "<div> is no button."],
    ),
    "a lead-in governs a quote or paragraph too": (
        "Never do this:\n\n> force push\n\nAvoid:\n\nglobal state\n```\nx = 1\n```\n\nUse tabs.\n",
        ["Never do this: force push", "Avoid: global state\n```\nx = 1\n```", "Use tabs."],
    ),
    "a lead-in can end in a full stop": (
        "Never do any of the following.\n\n- push to main\n",
        ["Never do any of the following: push to main"],
    ),
    "mistakes do not become advice": ("## Common mistakes\n- using npm\n", ["Common mistakes: using npm"]),
    "rules under a link": ("- [Tests](t.md)\n  - use pytest\n  - [More](m.md)\n", ["use pytest"]),
    "no-break spaces": ("-\u00a0Use pnpm.\n-\u00a0Use tabs.\n", ["Use pnpm.", "Use tabs."]),
    "quotes": ("> Never force push.\n", ["Never force push."]),
    "links and imports are no rules": (
        "- [Set up](#set-up)\n\n@docs/style.md\n\n![a badge](b.svg)\n\n---\n",
        [],
    ),
    "other bullets": ("• Be brief\n  ◦ in logs\n• Use tabs\n", ["Be brief in logs", "Use tabs"]),
    "ticks and crosses stay": ("✅ Use pnpm\n❌ Use npm\n", ["✅ Use pnpm", "❌ Use npm"]),
    "a bullet in code is code": ("Log so:\n```\n• done\n```\n", ["Log so:\n```\n• done\n```"]),
    "a rule on each line": ("Use pnpm.\nNever edit dist.\n", ["Use pnpm.", "Never edit dist."]),
    "a reason stays with its rule": ("Use pnpm.\nIt is faster.\n", ["Use pnpm. It is faster."]),
    "a heading forbids anywhere": ("## What we never do\n- push\n", ["What we never do: push"]),
    "and in any language": ("## Verboten\n- direkt pushen\n", ["Verboten: direkt pushen"]),
    "a tag forbids": ("<never>\n\n- push it\n\n</never>\n\n- use tabs\n", ["never: push it", "use tabs"]),
    "a sentence forbids": ("These are forbidden here.\n- push\n", ["These are forbidden here: push"]),
    "a heading is a rule": (
        "## Pin images by digest\n## Logs\nBe brief.",
        ["Pin images by digest", "Be brief."],
    ),
    "also with its reason": (
        "## Always pin base images\nTags move.\n",
        ["Always pin base images", "Tags move."],
    ),
    "one word needs its heading": ("## Labels\n- ui\n- db\n", ["Labels: ui", "Labels: db"]),
    "a lead-in with nothing after it": ("Always run the tests:\n## Next\n", ["Always run the tests:"]),
    "unspaced scripts": ("- 不要使用空格缩进\n", ["不要使用空格缩进"]),
}


@pytest.mark.parametrize(("markdown", "expected"), CASES.values(), ids=CASES)
def test_a_document_splits_into_rules_that_stand_alone(markdown, expected):
    assert [rule.text for rule in rules_in(markdown)] == expected


def test_a_rule_knows_its_line():
    rules = rules_in("# Title\n\n- Use pnpm.\n\n<rules>\nUse tabs.\n</rules>\n")
    assert [rule.line for rule in rules] == [3, 6]


def test_a_rule_too_long_for_an_entry_becomes_a_procedure():
    code = "step --number one\n" * 80
    (rule,) = map(Lesson.of, rules_in(f"Deploy with these commands only. In order:\n\n```sh\n{code}```\n"))
    assert rule.text == "Deploy with these commands only."
    assert f"```sh\n{code}```" in rule.procedure


def test_deep_nesting_does_not_crash():
    assert [rule.text for rule in rules_in("Use pnpm.\n\n" + ">" * 5000 + " deep down\n")] == ["Use pnpm."]


def test_a_rule_knows_its_headings_its_last_line_and_its_cost():
    (rule,) = rules_in("# Shop\n## Old\n## Tests\n\nRun these:\n```sh\nmake a\nmake b\n```\n\n")
    assert (rule.headings, rule.line, rule.last_line, rule.tokens) == (("Shop", "Tests"), 5, 9, 9)


def test_an_entry_keeps_a_code_block_as_a_block():
    markdown = "Write handlers so:\n```python\ndef get():\n    return 1\n```"
    (lesson,) = map(Lesson.of, rules_in(markdown))
    assert (lesson.text, lesson.procedure) == ("Write handlers so:", markdown)


def test_code_comments_and_addresses_pull_nothing_in():
    markdown = "See @a.md, `@b.md` or me@c.md <!-- @d.md -->\n```\n@e.md\n```\n- @my\\ f.md#top\n"
    assert includes_in(markdown) == ["a.md", "my f.md"]


def test_only_a_long_section_is_split_further():
    markdown = f"## Short\n### A\nx\n## Long\n### B\n{'word ' * 1000}\n### C\n```\n## no heading\n```\n"
    assert [section.heading for section in sections_in(markdown)] == ["Short", "Long", "B", "C"]


def test_each_string_of_a_javascript_array_is_a_rule():
    text = """// Shop rules

const bestPractices = [
  "Use pnpm, not npm",
  'Keep the cart\\'s state in one place', // why not
];
const thingsToAvoid = ["Push to main", "Edit dist/"];
const more = `
1. Write a test first
2. Keep commits small
`;
"""
    assert [(rule.line, rule.text) for rule in rules_in(text)] == [
        (4, "Use pnpm, not npm"),
        (5, "Keep the cart's state in one place"),
        (7, "Things to avoid: Push to main"),
        (7, "Things to avoid: Edit dist/"),
        (9, "Write a test first"),
        (10, "Keep commits small"),
    ]
    assert len(rules_in('[\n "Use tabs",\n "Write tests"\n]')) == 2
    assert len(rules_in(f"Lists look like this:\n```js\n{text}```\n")) == 1
