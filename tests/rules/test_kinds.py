import pytest

from rematch_git.rules.english.reader import kind_of

INSTRUCTIONS = [
    "Use pnpm.",
    "You CAN: Edit the changelog, but do not reorder it",
    "**Logging**: never print secrets",
    "When you add a route, ensure they are all documented.",
    "Handlers must be idempotent.",
    "Test the parser with real files.",
    "Apply migrations by hand.",
    "Before you push:\n```sh\nmake lint\n```",
    "Things to avoid: global state",
    "必ずテストを書く",
    "Handlers end in `Handler`.",
    "Shared fixtures go in `conftest.py`.",
    "The web layer imports the core, never the reverse.",
    "Validation belongs in the model, not in the view.",
    "Build:\n```sh\n# ALWAYS build the core first\nmake core\n```",
    "Read the style guide: https://example.com/style",
    "Tool: `save`; Purpose: Store the cart; Rule: Never call it twice",
    "File: `schema.sql`; Action: Regenerate the client",
    "**Run** tests on each change",
    "`fetchJson` — the shared client; use it for each request",
    "Follow @STYLE.md when you name a table",
]
DESCRIPTIONS = [
    "This repo contains the shop's API.",
    "Test files sit beside the code.",
    "**Define a table:** https://example.com/define",
    "Tool: `save`; Purpose: Mark the cart as stored",
    "`worker.ts` handles each job: run the parser",
    "Skills: `tidy` — review → fix what it finds",
    "**Stop** catches unsaved work",
    'Approach: swarms; Motto: "Let it run"',
    "Follow @AGENTS.md",
    "`save()` - Save the cart",
    "Run one test: `go test -run Name`",
    "Build:\n```sh\nmake\n```",
    "The worker never prints errors.",
    "Build tool: Gradle",
    "You CAN: Edit the changelog directly",
    "**Optional:** Add a screenshot",
]


@pytest.mark.parametrize("text", [*INSTRUCTIONS, *DESCRIPTIONS])
def test_instructions_are_told_from_descriptions(text):
    assert kind_of(text) == ("instruction" if text in INSTRUCTIONS else "description")


def test_a_bare_statement_is_an_instruction_among_conventions():
    assert [kind_of("No default exports", (heading,)) for heading in ("Code style", "Status")] == [
        "instruction",
        "description",
    ]


@pytest.mark.parametrize(
    ("text", "heading", "kind"),
    [
        ("Export your data at any time.", "Features", "description"),
        ("Your tools shouldn't be a black box.", "Why", "description"),
        ("Run the linter before you commit.", "Setup", "instruction"),
        ("Never edit `dist/`.", "Layout", "instruction"),
        ("Write a test for each fix.", "Contributing", "instruction"),
    ],
)
def test_a_readme_instructs_only_those_who_work_on_the_project(text, heading, kind):
    assert kind_of(text, ("Shop", heading), "README.md") == kind
