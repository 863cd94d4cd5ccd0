import pytest
from msgspec.structs import replace

from rematch_git.base.hashes import session_hash
from rematch_git.sessions.recording import digest_of
from rematch_git.sessions.redirects import Kind
from rematch_git.sessions.session import Call, Ending, Injection, Input, Interrupt, Reply, Session, Via
from tests.entries.builders import START, day

ASK, ANSWER = Input("Add a test."), Reply("claude-sonnet-4-5", 10, "Done.")
GIVEN = Injection("[rematch branch=fix]\n- Do it. [rematch entry=a@11111111]\n[rematch withheld=22222222]")
FAILED = Call("bash", Ending.ERROR, "make", message="error")


def digest(*events, **session):
    return digest_of(Session("pi", "id", "/repo/web", events, **session), "file", ["/repo"], "main", START)


def inherited(*events):
    return [replace(event, inherited=True) for event in events]


def test_a_session_counts_when_it_has_a_human_input_and_a_reply():
    assert digest(ASK, ANSWER).session == session_hash("id")
    assert digest(ASK) is None
    assert digest(ANSWER) is None
    assert digest(replace(ASK, thread=1), ANSWER) is None


def test_a_subagents_own_transcript_does_not_count():
    assert digest(ASK, ANSWER, parent="other") is None


def test_a_subagents_work_belongs_to_the_parent_but_its_prompts_and_stops_do_not():
    child = [
        Input("No, undo that."),
        Reply("gpt-5", 5),
        Reply("gpt-5", 5),
        Interrupt(),
        FAILED,
        FAILED,
        FAILED,
    ]
    child.append(Call("read", Ending.OK, read=("a.ts",)))
    found = digest(ASK, ANSWER, *(replace(event, thread=1) for event in child))
    assert (found.paths, found.tokens, len(found.clusters)) == (("web/a.ts",), 20, 1)
    assert (len(found.inputs), found.interrupts, found.family) == (1, (), "claude")


def test_a_fork_counts_what_came_after_and_inherits_what_was_loaded():
    before = inherited(GIVEN, ASK, ANSWER, FAILED, FAILED, FAILED, Interrupt())
    assert digest(*before) is None
    fork = digest(*before, Input("No, undo that."), ANSWER)
    assert (fork.loaded, fork.events, fork.tokens) == (("a@11111111",), 2, 10)
    assert (fork.clusters, fork.interrupts, fork.errors) == ((), (), ())
    assert [said.kind for said in fork.inputs] == [Kind.REVERT]


def test_its_time_is_that_of_its_last_event_or_else_now():
    assert digest(replace(ASK, at=day(-2).timestamp()), replace(ANSWER, at=day(-1).timestamp())).at == day(-1)
    assert digest(replace(ASK, at=day(-2).timestamp()), replace(ANSWER, at=day(365).timestamp())).at == day(
        -2
    )
    assert digest(ASK, ANSWER).at == START


def test_its_branch_is_the_one_it_started_on_or_else_that_at_count_time():
    later = Injection("[rematch branch=other]")
    assert digest(GIVEN, ASK, ANSWER, later).branch == "fix"
    assert digest(*inherited(GIVEN), later, ASK, ANSWER).branch == "other"
    assert digest(ASK, ANSWER).branch == "main"


def test_only_the_hosts_record_of_an_injection_shows_an_entry_loaded():
    found = digest(GIVEN, ASK, ANSWER, GIVEN)
    assert (found.loaded, found.withheld) == (("a@11111111",), ("22222222",))
    quoted = digest(Input(GIVEN.text), Reply("m", text=GIVEN.text), replace(FAILED, message=GIVEN.text))
    assert (quoted.loaded, quoted.withheld, quoted.branch) == ((), (), "main")


def test_text_typed_mid_run_and_reasons_for_a_refusal_are_inputs():
    found = digest(
        ASK, ANSWER, Input("Also lint.", Via.MID_RUN), Input("Use pnpm.", Via.REFUSAL), Interrupt()
    )
    assert [said.via for said in found.inputs] == [Via.PROMPT, Via.MID_RUN, Via.REFUSAL]
    assert found.interrupts == (2,)


def test_a_file_is_touched_when_it_was_really_read_or_changed_in_the_repository():
    calls = [
        Call("read", Ending.OK, read=("../README.md", "/etc/hosts")),
        Call("edit", Ending.OK, changed=("/repo/a.py",)),
        Call("edit", Ending.REFUSED, changed=("/repo/b.py",)),
    ]
    assert digest(ASK, ANSWER, *calls).paths == ("README.md", "a.py")


@pytest.mark.parametrize(
    ("path", "cwd", "relative"),
    [
        ("./a.py", "/repo/src", "src/a.py"),
        ("/repo/.worktrees/fix/a.py", "/repo", "a.py"),
        ("/elsewhere/fix/src/a.py", "/repo", "src/a.py"),
        ("/repository/a.py", "/repo", None),
        ("src\\a.py", "C:\\repo", "src/a.py"),
        ("C:\\repo\\a.py", "C:\\other", "a.py"),
    ],
)
def test_a_path_is_relative_to_the_top_of_its_own_worktree(path, cwd, relative):
    tops = ["/repo", "/repo/.worktrees/fix", "/elsewhere/fix/", "C:\\repo"]
    session = Session("pi", "id", cwd, (ASK, ANSWER, Call("read", Ending.OK, read=(path,))))
    assert digest_of(session, "file", tops, "main", START).paths == ((relative,) if relative else ())


def test_subagents_that_fail_once_each_are_no_cluster():
    assert digest(ASK, ANSWER, *(replace(FAILED, thread=number) for number in (1, 2, 3))).clusters == ()


def test_a_subagents_call_is_filed_under_the_input_that_it_followed():
    main = [replace(event, at=at) for at, event in enumerate((ASK, ANSWER, ASK, ANSWER, ASK), 1)]
    assert [call.input for call in digest(*main, replace(FAILED, at=3.5, thread=1)).calls] == [1]


def test_every_call_is_kept_whole():
    long = Call("bash", Ending.OK, f"echo {'x' * 5000} && make")
    steps = digest(ASK, ANSWER, long, *[FAILED] * 500).steps
    assert (len(steps), steps.all[1].text) == (502, "make")


def test_an_interrupt_involves_only_the_calls_that_it_cut_off():
    cut, done = replace(FAILED, ending=Ending.ABORTED), replace(FAILED, ending=Ending.OK)
    found = digest(ASK, ANSWER, cut, ANSWER, done, cut, Interrupt(), ASK, ANSWER, cut, ANSWER, Interrupt())
    assert [call.interrupted for call in found.calls] == [False, False, True, False]
