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
]
DESCRIPTIONS = [
    "This repo contains the shop's API.",
    "Test files end in `_test.go`.",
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
