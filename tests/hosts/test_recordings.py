"""`trace` against what really happened while each recording was made."""

from dataclasses import dataclass, field

import pytest

from rematch_git.reporting.trace import trace
from rematch_git.sessions.session import Compaction, Injection, Shell
from tests.hosts.transcript_files import RECORDED, SHOP, of_kind, read, recording


@dataclass
class Truth:
    inputs: int | list[str]
    interrupts: int = 0
    errors: int = 0
    changed: list[str] = field(default_factory=list)
    inherited: int = 0  # of the inputs
    refused: int = 0
    blocked: int = 0
    injections: int = 0
    shell: int = 0  # commands that the user ran
    compactions: int = 0


ROUND, EXPLAIN = "Round the cart total.", "Explain the cart module."
REMOVE, ANYWAY, REASON = "Remove the cart module.", "Delete it anyway.", "never delete source files"
QUICK = ["Run the quick tests.", "No, stop, use pytest instead."]
RESUMED = ["What does cart.py do?", "And tax.py?"]
PY, JS = ["cart.py"], ["src/cart.js"]

ALIKE = {
    "clean": Truth(["Round the cart total to 2 decimals."], changed=PY),
    "correction": Truth([ROUND, "No, don't use round() for money. Use Decimal."], changed=PY),
    "interrupt-stream": Truth([EXPLAIN, "Just one line please."], interrupts=1),
    "interrupt-tool": Truth(["Run the slow tests.", "Skip the tests."], interrupts=1),
    "revert": Truth([ROUND, "Undo that."], changed=PY),
}
CLAUDE_CODE = ALIKE | {
    "tui-interrupts": Truth(
        [EXPLAIN, "Run the slow tests.", REMOVE, ANYWAY, REASON, *QUICK],
        interrupts=3,
        refused=2,
        injections=1,
    ),
    "permission-rejected-sdk": Truth([REMOVE, "Keep that file."], refused=1),
    "permission-auto-denied": Truth(["Delete cart.py."], blocked=1),
    "tool-errors": Truth(["Run the tests."], errors=4),
    "resume-before": Truth(RESUMED[:1], injections=2),
    "resume-after": Truth(RESUMED, injections=3),
    "fork": Truth([*RESUMED, "Try another way."], inherited=2, injections=4),
    "compaction": Truth([ROUND, "Now add a docstring."], changed=PY, injections=3, compactions=1),
    "subagent": Truth(["Have a subagent list the files."], injections=2),
    "subagent.child": Truth([], injections=1),
    "provider-error": Truth([EXPLAIN, "Try again."]),
    "tui-slash-commands": Truth(
        [ROUND, "/tidy cart.py", "Look at @src/tax.py please", "Add a discount.", "Add a coupon instead."],
        changed=PY,
        shell=1,
    ),
    "hook-injection": Truth(
        ["Ship the cart change.", "List the files.", "Show git status."], errors=1, blocked=2, injections=6
    ),
    "hook-oversize": Truth(["Size 10000.", "Size 10001."], injections=2),
    "hook-missing": Truth(["List the files."]),
}
CODEX = ALIKE | {
    "clean-direct-tools": ALIKE["clean"],
    "tui-interrupt": Truth([EXPLAIN, "Just one line please."], interrupts=1, injections=2),
    "permission-rejected": Truth([REMOVE, ANYWAY], interrupts=1, refused=2),
    "tool-errors": Truth(["Run the tests."], errors=5),
    "tool-errors-direct-tools": Truth(["Run the tests."], errors=3),
    "resume-before": Truth(RESUMED[:1]),
    "resume-after": Truth(RESUMED),
    "fork": Truth(["Try another way."]),
    "rewind-before": Truth(["Say hello.", "Add a discount."]),
    "rewind": Truth(["Add a coupon instead."]),
    "compaction": CLAUDE_CODE["compaction"],
    "subagent": Truth(["Have a subagent list the cart files."], injections=2),
    "subagent.child": Truth([], injections=1),
    "provider-error": Truth([EXPLAIN, "Go on.", "Try again."]),
    "host-messages": Truth([ROUND, *QUICK], changed=PY, shell=1),
    "hook-injection": Truth(
        ["Ship the cart change.", "List the files.", "Extra key."], blocked=1, injections=5
    ),
    "hook-oversize": Truth(["Size 10000.", "Size 10010.", "Size 6000."], injections=3),
    "hook-missing": Truth(["List the files."]),
}
OPENCODE = ALIKE | {
    "permission-rejected": Truth([REMOVE, ANYWAY, REASON], refused=2),
    "tool-errors": Truth(["Run the tests."], errors=4),
    "undo": Truth(["Say hello.", "Add a coupon instead."]),  # OpenCode deleted the undone turn
    "resume-after": Truth(RESUMED),
    "fork": Truth([*RESUMED, "Try another way."], inherited=2),
    "compaction": Truth([ROUND, "Now add a docstring."], changed=PY, injections=1, compactions=1),
    "subagent": Truth(["Have a subagent list the files."]),
    "subagent.child": Truth([]),
    "provider-error": Truth([EXPLAIN, "Try again."]),
    # Of `/tidy cart.py`, OpenCode keeps only the expanded template.
    "host-messages": Truth(["Do not use tabs. Tidy cart.py.", "Look at @src/tax.py"], shell=1),
    "hook-injection": Truth(["Ship the cart change."], blocked=1, injections=1),
    "v2-tools": Truth(
        ["Raise the tax.", "Build the shop, and never skip a check: the cart"],
        errors=7,
        changed=[*JS, "src/new.js"],
        blocked=2,
        injections=4,
        shell=1,
        compactions=1,
    ),
    "v2-stops": Truth(8, interrupts=2, refused=2, injections=1),
    "v2-fork": Truth(["Add a discount.", "Try another way."], inherited=1, injections=1),
}
PI = {
    "clean": Truth(1, changed=["NOTES.md", *JS]),
    "correction": Truth(["add a lint script", "no, use pnpm not npm"]),
    "abort-stream": Truth(2, interrupts=1),
    "abort-tool": Truth(2, interrupts=1, changed=["LOG.md"]),
    "tool-errors": Truth(1, errors=6),
    "revert": Truth(3, changed=JS, shell=1),
    "steer": Truth(3, changed=["LOG.md"], injections=1),
    "model-switch": Truth(2),
    "tree": Truth(4),
    "fork-branch": Truth(3, inherited=2),
    "provider-recovered": Truth(1),
    "extension": Truth(2, blocked=2, injections=2),
    "skill": Truth(3),
}
OMP = PI | {
    "abort-tool": Truth(2, interrupts=1),
    "steer": Truth(3, changed=["LOG.md"], injections=3),
    "tui": Truth(3, interrupts=2, changed=JS, shell=2),
    "resumed": Truth(2),
    "fork-cli": Truth(3, inherited=2),
    "compaction": Truth(3, injections=3, compactions=1),
    "subagent": Truth(1, injections=2),
    "subagent/TaxFix": Truth(0, changed=JS, injections=1),
    "provider-error": Truth(3),
    "loop-guard": Truth(1),
    "ttsr": Truth(1, changed=["src/log.js"]),
    "sigterm": Truth(1),
    "tui-hangup": Truth(2),
    "multi-edit": Truth(1, changed=["package.json", "src/basket.js", *JS]),
}
COPILOT = {name: ALIKE[name] for name in ("clean", "correction", "revert")} | {
    "tool-errors": Truth(["Run the tests."], errors=5),
    "tui-1.0.64": Truth(12, interrupts=2, errors=2, refused=2, blocked=1, injections=3, shell=1),
    "tui-fork": Truth(12, interrupts=2, errors=2, inherited=11, refused=2, blocked=1, injections=3, shell=1),
}
PI["codemode"] = Truth(1, errors=7, changed=["src/big.js", *JS], blocked=3, injections=2)
TRUTHS = {
    "omp": OMP,
    "pi": PI,
    "claude-code": CLAUDE_CODE,
    "codex": CODEX,
    "opencode": OPENCODE,
    "copilot": COPILOT,
}
CASES = [(host, name) for host, truths in TRUTHS.items() for name in truths]


def test_every_recording_has_its_truth():
    assert {recording(*case) for case in CASES} == set(RECORDED.rglob("*.json*"))


@pytest.mark.parametrize(("host", "name"), CASES)
def test_trace_tells_what_happened(host, name):
    truth = TRUTHS[host][name]
    traced, session = trace(str(recording(host, name))), read(recording(host, name))
    texts = [said.text for said in traced.inputs]

    assert (traced.host, traced.cwd) == (host, SHOP)
    assert [note for note in traced.skipped if not note.startswith("earlier history")] == []
    assert (traced.parent is not None) == name.startswith(("subagent.", "subagent/"))
    assert truth == Truth(
        inputs=texts if isinstance(truth.inputs, list) else len(texts),
        interrupts=traced.interrupts,
        errors=traced.tool_errors,
        changed=list(traced.changed),
        inherited=sum(said.inherited for said in traced.inputs),
        refused=traced.endings["refused"],
        blocked=traced.endings["blocked"],
        injections=len(of_kind(session, Injection)),
        shell=len(of_kind(session, Shell)),
        compactions=len(of_kind(session, Compaction)),
    )


@pytest.mark.parametrize(
    ("host", "name", "models"),
    [
        ("omp", "model-switch", ("alpha", "beta")),
        ("pi", "model-switch", ("alpha", "beta")),
        ("claude-code", "tui-slash-commands", ("claude-opus-5-6", "claude-sonnet-5-6")),
        ("claude-code", "provider-error", ("claude-opus-5-6",)),
        ("codex", "clean", ("gpt-6.3-astra",)),
        ("codex", "clean-direct-tools", ("gpt-5.5",)),
        ("opencode", "clean", ("m1",)),
    ],
)
def test_models_are_named_without_their_provider(host, name, models):
    assert trace(str(recording(host, name))).models == models


@pytest.mark.parametrize(
    ("host", "turns", "tokens_each"),
    [("omp", 5, 1020), ("pi", 5, 1020), ("claude-code", 4, 1130), ("codex", 4, 1120), ("opencode", 4, 1120)],
)
def test_each_model_call_is_one_turn_and_its_tokens_count_once(host, turns, tokens_each):
    traced = trace(str(recording(host, "clean")))
    assert (traced.turns, traced.tokens, traced.tool_calls) == (turns, turns * tokens_each, turns - 1)


@pytest.mark.parametrize("host", TRUTHS)
def test_a_correction_and_a_revert_are_redirects(host):
    first, second = trace(str(recording(host, "correction"))).inputs
    assert first.redirect is None
    assert second.redirect in ("negation", "correction")
    assert trace(str(recording(host, "revert"))).inputs[-1].redirect == "revert"


@pytest.mark.parametrize("host", ["claude-code", "codex", "opencode"])
def test_a_file_that_was_only_read_is_among_the_paths(host):
    traced = trace(str(recording(host, "resume-after")))
    assert (traced.paths, traced.changed) == (("cart.py",), ())


@pytest.mark.parametrize("host", ["omp", "pi", "codex"])
def test_a_search_that_finds_nothing_is_told_from_other_errors(host):
    assert trace(str(recording(host, "tool-errors"))).endings["nothing-found"] == 1


@pytest.mark.parametrize(
    ("host", "name", "ways"),
    [
        ("omp", "steer", ["prompt", "mid-run", "prompt"]),
        ("pi", "steer", ["prompt", "mid-run", "prompt"]),
        ("claude-code", "tui-interrupts", [*["prompt"] * 4, "refusal", "prompt", "mid-run"]),
        ("codex", "host-messages", ["prompt", "prompt", "mid-run"]),
        ("opencode", "permission-rejected", ["prompt", "prompt", "refusal"]),
        ("opencode", "v2-stops", ["prompt", "prompt", "refusal", *["prompt"] * 3, "mid-run", "prompt"]),
    ],
)
def test_each_input_says_how_it_arrived(host, name, ways):
    assert [said.via for said in trace(str(recording(host, name))).inputs] == ways


def test_a_subagents_work_is_shown_beside_the_main_thread():
    traced = trace(str(recording("omp", "subagent")))
    assert (traced.tool_calls, traced.paths) == (1, ())
    assert (traced.subagents.tool_calls, traced.subagents.paths) == (3, ("src/cart.js",))
