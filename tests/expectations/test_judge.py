import pytest
from msgspec.structs import replace

from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.judge import judge
from rematch_git.expectations.wording import in_words, quotes
from rematch_git.sessions.session import Call, Ending
from tests.learning.digests import digest, edited, ran

NPM = {"never": {"run": "npm install|i"}}
BAN = {**NPM, "when": {"run": "pnpm add"}}
COMMIT = {"must": {"run": ["make lint", "golangci-lint run"]}, "before": {"run": "git commit"}}
ORDER = {"after": {"edit": "**/*.go"}, **COMMIT}
AT_END = {**ORDER, "before": "end"}
PAIR = {"when": {"edit": "src/lib/**"}, "must": {"edit": "tests/**"}}
CONTENT = {"when": {"edit": "*_test.go", "adds": "^func Test", "unless": "Chdir"}, "holds": r"t\.Parallel"}
SIGNED = {"when": {"run": "git commit", "unless": "--amend"}, "holds": "^Signed-off-by"}
GO, LINT, COMMITTED = edited("a.go"), ran("make lint"), ran("git commit -m x")


def ended(call, ending):
    return replace(call, ending=ending)


def stopped(call):
    return replace(call, ending=Ending.BLOCKED, message="[rematch guard=x@0123abcd]")


def judged(fields, *events):
    record = digest(1, "Do it.", *events)
    return judge(Expectation.of(fields), record.steps, record.inherited_calls)


@pytest.mark.parametrize(
    ("fields", "events", "expected"),
    [
        (BAN, [ran("ls")], ("no-occasion", 0, 0)),
        (BAN, [ran("pnpm add a"), ran("npm i b && npm i c")], ("broken", 3, 2)),
        (BAN, [ended(ran("pnpm add a"), Ending.ERROR)], ("followed", 1, 0)),
        (BAN, [ended(ran("pnpm add a"), Ending.REFUSED)], ("no-occasion", 0, 0)),
        (BAN, [ended(ran("npm i"), Ending.REFUSED)], ("broken", 1, 1)),
        (BAN, [ended(ran("npm i"), Ending.BLOCKED)], ("broken", 1, 1)),
        (BAN, [stopped(ran("npm i"))], ("followed", 1, 0)),
        (BAN, [ran("npm i 'open")], ("unknown", 0, 0)),
        (NPM, [], ("no-occasion", 0, 0)),
        (NPM, [ran("ls"), ran("pwd")], ("followed", 1, 0)),
        ({"never": {"edit": "gen/**"}}, [ended(edited("gen/a.py"), Ending.REFUSED)], ("broken", 1, 1)),
        ({"never": {"edit": "*.md"}}, [edited("/home/me/plan.md"), edited("~/a.md")], ("followed", 1, 0)),
        ({"never": {"read": ".env"}}, [Call("read", Ending.ERROR, read=("a/.env",))], ("broken", 1, 1)),
        ({"never": {"tool": "Web*"}}, [Call("webfetch", Ending.OK)], ("broken", 1, 1)),
        (
            {"never": {"tool": "ship"}},
            [Call("skill", Ending.OK, read=("skill://ship/SKILL.md",))],
            ("broken", 1, 1),
        ),
        (ORDER, [COMMITTED, GO], ("no-occasion", 0, 0)),
        (ORDER, [GO, LINT, COMMITTED], ("followed", 1, 0)),
        (ORDER, [GO, LINT, GO, COMMITTED, LINT, COMMITTED], ("broken", 2, 1)),
        (ORDER, [GO, ran("make lint && git commit")], ("followed", 1, 0)),
        (ORDER, [GO, ran("git commit; make lint")], ("broken", 1, 1)),
        (ORDER, [GO, ended(LINT, Ending.ERROR), COMMITTED], ("followed", 1, 0)),
        (ORDER, [GO, ended(LINT, Ending.REFUSED), COMMITTED], ("broken", 1, 1)),
        (ORDER, [GO, ended(ran("make lint && git commit"), Ending.REFUSED), COMMITTED], ("broken", 2, 1)),
        (ORDER, [GO, LINT, ended(GO, Ending.ERROR), COMMITTED], ("followed", 1, 0)),
        (ORDER, [GO, stopped(COMMITTED), LINT, COMMITTED], ("followed", 2, 0)),
        (ORDER, [GO, ran("make lint; for ((;;"), COMMITTED], ("unknown", 0, 0)),
        (ORDER, [GO, ran("cd /scratch && git commit")], ("no-occasion", 0, 0)),
        (ORDER, [GO, ran("cd $(mktemp -d) && git init && git commit")], ("no-occasion", 0, 0)),
        (ORDER, [GO, ran("cd ~/notes && git commit")], ("no-occasion", 0, 0)),
        (ORDER, [GO, ran("cd ~/shop && git commit")], ("broken", 1, 1)),
        (ORDER, [GO, ran("git -C /scratch commit; git commit; cd /scratch")], ("broken", 1, 1)),
        (ORDER, [GO, ran("(cd /scratch && git init); git commit")], ("broken", 1, 1)),
        (ORDER, [GO, ran("cd /scratch; ls; cd -; git commit")], ("broken", 1, 1)),
        (ORDER, [edited("~/shop/a.go"), COMMITTED], ("broken", 1, 1)),
        ({**CONTENT, "holds": "Parallel\n"}, [edited("a_test.go", "func Test Parallel")], ("followed", 1, 0)),
        (ORDER, [GO, ran("git -C /shop/api commit")], ("broken", 1, 1)),
        (COMMIT, [COMMITTED, LINT, COMMITTED], ("broken", 2, 1)),
        (AT_END, [LINT], ("no-occasion", 0, 0)),
        (AT_END, [GO, LINT], ("followed", 1, 0)),
        (AT_END, [GO, LINT, GO], ("broken", 1, 1)),
        (PAIR, [edited("tests/a.py")], ("no-occasion", 0, 0)),
        (PAIR, [edited("tests/a.py"), edited("src/lib/a.py"), edited("src/lib/b.py")], ("followed", 1, 0)),
        (PAIR, [edited("src/lib/a.py"), ended(edited("tests/a.py"), Ending.ERROR)], ("broken", 1, 1)),
        (CONTENT, [edited("a_test.go", "x\nfunc TestA\nt.Parallel()")], ("followed", 1, 0)),
        (CONTENT, [edited("a_test.go", "x\nfunc TestA"), edited("a_test.go", "y")], ("broken", 1, 1)),
        (CONTENT, [edited("a_test.go", "func TestA\nt.Chdir")], ("no-occasion", 0, 0)),
        (CONTENT, [ended(edited("a_test.go", "func TestA"), Ending.REFUSED)], ("no-occasion", 0, 0)),
        (
            SIGNED,
            [ran("git commit -m 'x\nSigned-off-by: a'; git commit --amend; git commit")],
            ("broken", 2, 1),
        ),
    ],
)
def test_a_session_is_judged_by_its_occasions(fields, events, expected):
    found = judged(fields, *events)
    assert (found.outcome, len(found.occasions), len(found.broken)) == expected


def test_a_subagents_steps_stand_where_they_happened_in_time():
    main = [replace(GO, at=10), replace(COMMITTED, at=30)]
    assert judged(ORDER, *main, replace(LINT, at=20, thread=1)).outcome == "followed"
    assert judged(ORDER, *main, replace(LINT, at=40, thread=1)).outcome == "broken"


def test_what_a_fork_inherited_is_no_occasion_but_still_stands():
    before = [replace(call, inherited=True) for call in (GO, COMMITTED, LINT)]
    assert [each.conduct for each in judged(ORDER, *before, COMMITTED).occasions] == ["followed"]
    assert judged(AT_END, *before[:1], ran("ls")).outcome == "no-occasion"


def test_a_session_without_recorded_steps_is_unknown():
    assert judge(Expectation.of(NPM), None).outcome == "unknown"


def test_an_occasion_is_quoted_with_what_was_missing():
    order = Expectation.of(ORDER)
    assert in_words(order) == (
        "after editing `**/*.go`, run `make lint` or `golangci-lint run` before running `git commit`"
    )
    assert quotes(order, judged(ORDER, GO, "Commit.", ran("git commit -m '\x1b[2J'")).broken) == [
        "`git commit -m '\\x1b[2J'` after edit a.go, "
        "without running `make lint` or `golangci-lint run` (input 2)"
    ]


SEEN = {"read": "db.sql", "or": [{"tool": "grep"}, {"run": "make schema", "passes": True}]}


@pytest.mark.parametrize(
    ("first", "outcome"),
    [
        (ran("grep users db.sql"), "followed"),
        (Call("grep", Ending.OK), "followed"),
        (ran("make schema"), "followed"),
        (ended(ran("make schema"), Ending.ERROR), "broken"),
        (ran("ls"), "broken"),
    ],
)
def test_a_step_of_any_listed_kind_meets_a_must(first, outcome):
    assert judged({"must": SEEN, "before": {"edit": "*.go"}}, first, GO).outcome == outcome


def migration(creates):
    return replace(edited("db/1.sql"), creates=(creates,))


@pytest.mark.parametrize(
    ("new", "events", "outcome"),
    [
        (False, [migration(False)], "broken"),
        (False, [ran("git mv db/1.sql old/one.sql")], "broken"),
        (False, [ran("sed -i s/a/b/ db/1.sql")], "broken"),
        (False, [migration(True), migration(False)], "followed"),
        (False, [migration(None), migration(False)], "unknown"),
        (False, [ran("mv draft.sql db/1.sql")], "unknown"),
        (True, [migration(True)], "broken"),
        (True, [migration(False)], "followed"),
        (True, [ran("echo x > db/1.sql")], "unknown"),
    ],
)
def test_a_new_file_is_told_from_one_that_the_project_had(new, events, outcome):
    assert judged({"never": {"edit": "db/*.sql", "new": new}}, *events).outcome == outcome
