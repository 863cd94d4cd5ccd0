"""All of `replay` that starts no agent. The runs are tested in tests/real_hosts."""

import json
import os
import signal
from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pytest

from rematch_git.entries.replay_results.result import ReplayResult, TaskResult
from rematch_git.entries.replay_results.runs import Arm, Run, RunCounts
from rematch_git.entries.replay_results.verdicts import ReplayVerdict
from rematch_git.expectations.judge import Conduct
from rematch_git.hosts import host_named
from rematch_git.hosts.asked_calls import asked_call
from rematch_git.hosts.sandbox.bubblewrap import Bubblewrap
from rematch_git.hosts.sandbox.system import NoSandbox
from rematch_git.replaying.arms import ReplayArms
from rematch_git.replaying.plan import Options, plans
from rematch_git.replaying.runner import Runner
from rematch_git.replaying.team_blocks import Blocks
from rematch_git.sessions.places import Places
from rematch_git.sessions.tool_calls import recorded
from rematch_git.store import clock, past_trees
from rematch_git.store.formats.replay_files import parse_result, result_bytes, result_name
from tests.shop import CORRECTION, ENTRY, LESSON, START, TASK

SANDBOX = "rematch_git.replaying.reach.system_sandbox"
RULE = "Never run `yarn add`."


@pytest.fixture
def shop(plain_shop, monkeypatch):
    plain_shop.set_clock(START.replace(year=2099))  # sessions must follow the commits
    plain_shop.run("init", "--no-hooks", "--no-builtins")
    plain_shop.run("add", ENTRY, "--text", LESSON, "--never", "npm install", "--instead", "pnpm install")
    return plain_shop


def count(shop, *samples):
    shop.run("count", *map(shop.save, samples))


def mistake(sample):
    return sample.call("bash", command="npm install date").reply()


def plan(shop, name=ENTRY, **options):
    return plans(shop.repo, [name], Options(**{"host": "omp"} | options))[0]


def left_out(shop, *flags):
    return shop.json("replay", ENTRY, "--dry-run", *flags)["lessons"][0]["left_out"]


def test_a_dry_run_gives_tasks_and_runs_and_changes_nothing(shop):
    count(shop, mistake(shop.start()), shop.start().reply())
    head = shop.git("rev-parse", "HEAD")

    found = shop.json("replay", ENTRY, "--dry-run", "--runs", "10")

    assert (found["tasks"], found["runs"], found["tokens"]) == (1, 10, 10 * 2000)
    assert shop.git("rev-parse", "HEAD") == head and not shop.git("status", "--short")


def test_broken_moments_come_first_and_few_others_join_them(shop):
    obeying = [shop.start(f"Add tool {n}.").call("bash", command="pnpm install").reply() for n in range(3)]
    count(shop, mistake(shop.start()), mistake(shop.start()), *obeying)
    assert [task.moment.broken for task in plan(shop).tasks] == [True, True, False]


def test_a_budget_takes_the_cheapest_moments_and_fewer_runs(shop):
    count(shop, mistake(shop.start()), mistake(shop.start().call("bash", command="ls")))
    small = plan(shop, budget=13_000)
    assert (small.options.runs, small.tokens, [task.moment.calls for task in small.tasks]) == (6, 12_000, [1])
    refusal = shop.run("replay", ENTRY, "--dry-run", "--budget", "5000", code=1).stderr
    assert "needs about 12,000 tokens" in refusal


def test_a_later_prompt_has_the_earlier_edits_and_nothing_of_its_own_turn(shop):
    sample = shop.start("Write a note.").call("write", path="note.txt", content="one").reply("Noted.")
    sample = mistake(sample.say(TASK).call("write", path="later.txt", content="two"))
    count(shop, sample.say(CORRECTION).reply())

    (task,) = plan(shop).tasks

    assert (task.prompt, task.files) == (TASK, {"note.txt": "one"})
    history = json.dumps(task.history())
    assert "Noted." in history and TASK not in history
    assert left_out(shop, "--host", "codex") == {"other-host": 1}


def test_moments_that_cannot_be_played_again_are_counted_by_reason(shop):
    count(
        shop,
        mistake(shop.start().reply().say(CORRECTION)),
        mistake(shop.start(f"Add date. {LESSON}")),
        mistake(shop.start().call("bash", command="sed -i s/a/b/ package.json").reply().say(TASK)),
        mistake(shop.start().call("edit", path="package.json", input="?").reply().say(TASK)),
        mistake(shop.start("Commit this.").call("bash", command="git add . && git commit -m Add")),
        gone := mistake(shop.start().reply().say(TASK)),
    )
    shop.save(gone).unlink()

    assert left_out(shop) == {"complaint": 1, "says-it": 1, "command": 1, "edits": 1, "unclean": 1, "gone": 1}
    assert "0 usable among 6 past prompts" in shop.run("replay", ENTRY, code=1).stdout


@pytest.mark.parametrize(("line", "usable"), [('{"name": "shop"}', 1), ('{"name": "other"}', 0)])
def test_a_tree_is_held_against_what_the_agent_went_on_to_read(shop, line, usable):
    path = shop.save(mistake(shop.start().call("read", path="package.json")))
    result = {"content": [{"type": "text", "text": f"1:{line}"}]}
    result["details"] = {"meta": {"source": {"type": "path", "value": str(shop.path / "package.json")}}}
    path.write_text(
        path.read_text().replace('"content": [{"type": "text", "text": "ok"}]', json.dumps(result)[1:-1], 1)
    )
    shop.run("count", path)
    assert (plan(shop).usable, left_out(shop)) == (usable, {} if usable else {"differs": 1})


def test_no_moment_follows_the_complaint(shop):
    count(shop, mistake(mistake(shop.start()).say(CORRECTION).reply().say("Now add the clock package.")))
    assert [task.prompt for task in plan(shop).tasks] == [TASK]
    assert left_out(shop) == {"complaint": 1}


def test_a_moment_starts_at_the_commit_of_its_time(shop, monkeypatch):
    then = shop.git("rev-parse", "HEAD").strip()
    sample = mistake(shop.start())
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"@{int(clock.now().timestamp())} +0000")
    shop.git("commit", "--allow-empty", "--message", "Later")
    count(shop, sample)
    assert plan(shop).tasks[0].commit == then != shop.git("rev-parse", "HEAD").strip()


def test_a_session_that_began_with_uncommitted_changes_is_left_out(shop):
    sample = mistake(shop.start())
    (shop.path / "package.json").write_text("{}")
    past_trees.note_start(shop.repo, sample.id)
    count(shop, sample)
    assert left_out(shop) == {"unclean": 1}


def test_an_entrys_tasks_are_shown_whole_and_leave_its_version_alone(shop):
    version, path = shop.entry()["version"], shop.path / f"entries/{ENTRY}.yaml"
    task = "Add date, then " + "go on " * 60 + "and stop."
    path.write_text(f'{path.read_text()}tasks: "{task}"\n')

    output = shop.run("replay", ENTRY, "--dry-run").stdout

    assert task in output
    assert shop.entry()["version"] == version


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["use-pnmp"], "did you mean use-pnpm?"),
        ([ENTRY], "there is no task"),
        ([ENTRY, "--task", f"Add date. {LESSON}"], "so the runs without it would have it"),
        ([ENTRY, "--task", TASK, "--host", "vim"], "replay cannot drive vim"),
        (["CLAUDE.md:1", "--task", TASK, "--host", "codex"], "Codex does not load CLAUDE.md"),
        (["CLAUDE.md:2"], "there is no rule CLAUDE.md:2"),
        (["plain", "--task", TASK], "has no expectation"),
    ],
)
def test_what_cannot_be_replayed_is_refused(shop, words, message):
    (shop.path / "CLAUDE.md").write_text(f"- {RULE}\n")
    shop.run("add", "plain", "--text", "Keep the cart's totals in cents.")
    assert message in shop.run("replay", *words, "--yes", code=1).stderr


def test_nothing_runs_without_a_sandbox_or_consent(shop, tmp_path, monkeypatch):
    (tmp_path / "pi").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setattr(SANDBOX, lambda: NoSandbox("AppArmor forbids it"))
    words = ["replay", ENTRY, "--task", TASK, "--host", "pi"]
    assert "no sandbox works here: AppArmor forbids it" in shop.run(*words, "--yes", code=1).stderr
    refused = shop.run(*words, "--no-sandbox", code=1)
    assert "Up to 24 runs of pi" in refused.stdout and "give --yes" in refused.stderr
    assert "could read your files, keys included" in refused.stdout


@pytest.fixture
def claude(shop, tmp_path, monkeypatch):
    """The words that replay with Claude Code, on a machine that has it and a sandbox."""
    (tmp_path / "claude").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
    monkeypatch.delenv("ANTHROPIC_BASE_URL", raising=False)
    monkeypatch.setattr(SANDBOX, lambda: Bubblewrap("bwrap"))
    return ["replay", ENTRY, "--task", TASK, "--host", "claude-code"]


def test_the_plan_says_what_a_run_can_read_and_reach(shop, claude, tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "made-up-value")
    more = ["--allow-host", "Example.org", "--allow-env", "DATABASE_URL", "--allow-read", str(tmp_path)]

    output = shop.run(*claude, *more, "--setup", "make", "--dry-run").stdout

    assert "connect to its model (api.anthropic.com) and example.org, and to nothing else" in output
    assert f"It can also read {tmp_path}." in output and "--setup command" in output
    assert "DATABASE_URL" in output and "made-up-value" not in output


@pytest.mark.parametrize(
    ("flags", "variables", "message"),
    [
        (["--allow-host", "*.example.org"], {}, "is not a host"),
        (["--allow-host", "localhost:99999"], {}, "is not a host"),
        (["--allow-read", "missing"], {}, "does not exist"),
        (["--allow-env", "TOKEN=made-up"], {}, "a variable that is set, not 'TOKEN'"),
        ([], {"CLAUDE_CODE_USE_VERTEX": "1"}, "with your cloud credentials"),
        ([], {"https_proxy": "socks5://proxy.invalid:1080", "no_proxy": ""}, "a socks5 proxy"),
    ],
)
def test_a_reach_that_cannot_be_given_is_refused(shop, claude, monkeypatch, flags, variables, message):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert message in shop.run(*claude, *flags, code=1).stderr


def test_other_entries_block_without_quoting_the_replayed_one(shop):
    shop.run(
        "add", "no-deploy", "--text", "Only people deploy.", "--never", "deploy.sh", "--enforce", "block"
    )
    shop.run("add", "no-curl", "--text", "Avoid curl here.", "--never", "curl", "--enforce", "warn")
    shop.run("edit", ENTRY, "--enforce", "block")
    path = shop.path / f"entries/{ENTRY}.yaml"
    path.write_text(path.read_text() + "guard: {action: block, command: 'yarn add'}\n")
    shop.run("load")
    blocks = Blocks(shop.repo, plan(shop).lesson, None)

    def denial(command):
        return blocks.denial(
            [], recorded(asked_call("Bash", {"command": command}), Places("/top", ["/top"])), ""
        )

    assert "Only people deploy." in denial("make && ./deploy.sh")
    assert denial("yarn add date") == "rematch blocked this call."
    assert denial("curl --help") == denial("npm install") == denial("ls") == ""


def test_the_default_host_is_one_that_loads_the_rule(shop):
    (shop.path / "CLAUDE.md").write_text(f"- {RULE}\n")
    (shop.path / "AGENTS.md").write_text("- Be brief.\n")
    count(shop, mistake(shop.start()))
    assert shop.json("replay", "CLAUDE.md:1", "--dry-run")["lessons"][0]["host"] == "claude-code"


@pytest.fixture
def agent(tmp_path, monkeypatch):
    """Stands in for the runs. `agent.before` is called with the number of each."""
    (tmp_path / "pi").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    agent = SimpleNamespace(runs=0, before=lambda number: None)

    def run(self, task, arm):
        agent.before(agent.runs + 1)
        agent.runs += 1
        return Run(task, arm, Conduct.FOLLOWED if arm is Arm.WITH else Conduct.BROKEN)

    monkeypatch.setattr(Runner, "run", run)
    return agent


REPLAY_ALL = ["replay", "--all", "--task", TASK, "--host", "pi", "--runs", "6", "--no-sandbox", "--yes"]


@pytest.mark.parametrize("tracked", [False, True])
def test_a_committed_result_quotes_a_rule_only_if_git_has_its_file(shop, agent, tracked):
    (shop.path / "AGENTS.md").write_text("- Never run `ssh acme-bastion`.\n")
    if tracked:
        shop.git("add", "AGENTS.md")
    shop.run("replay", "AGENTS.md:1", *REPLAY_ALL[2:])
    assert ("acme-bastion" in shop.git("log", "--patch", "--", ".rematch/replays")) == tracked
    assert [(each["verdict"], each["outdated"]) for each in shop.json("report")["replays"]] == [
        ("helps", False)
    ]


def test_no_run_starts_that_the_rest_of_the_budget_does_not_cover(shop, agent, monkeypatch):
    usual, made = Runner.run, []

    def costly(runner, *arguments):
        runner.budget.end(shop.path, 4_999_999)
        made.append(usual(runner, *arguments))
        return made[-1]

    monkeypatch.setattr(Runner, "run", costly)
    assert "have spent 9,999,998 tokens" in shop.run(*REPLAY_ALL, "--budget", "10000000", code=1).stderr
    assert len(made) == 2


def test_a_command_for_several_lessons_resumes_without_paying_for_any_run_twice(shop, agent):
    (shop.path / "AGENTS.md").write_text(f"- {RULE}\n")

    def stop_in_the_second_lesson(number):
        if number == 9:
            raise KeyboardInterrupt

    agent.before = stop_in_the_second_lesson
    shop.run(*REPLAY_ALL, code=1)
    assert shop.json(*REPLAY_ALL, "--dry-run")["runs"] == 4
    agent.before = lambda number: None

    output = shop.run(*REPLAY_ALL).stdout

    assert agent.runs == 12 and "can go" in output
    assert len(shop.git("ls-files", ".rematch/replays").split()) == 2
    assert shop.json(*REPLAY_ALL, "--dry-run")["runs"] == 12


def test_a_replay_under_nohup_outlives_its_terminal(shop, agent):
    agent.before = lambda number: os.kill(os.getpid(), signal.SIGHUP)
    usual = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        assert "helps" in shop.run(*REPLAY_ALL).stdout
    finally:
        signal.signal(signal.SIGHUP, usual)


def test_the_arms_of_a_rule_in_place_differ_in_its_lines_alone(shop):
    (shop.path / "CLAUDE.md").write_text(f"- Be brief.\n- {RULE}\n- Use cents.\n")
    (shop.path / "AGENTS.md").write_text(f"{RULE}\n\nTest.\n")
    arms = ReplayArms(shop.repo, plan(shop, "CLAUDE.md:2").lesson)
    names = shop.git("ls-files").split()

    given, control = (arms.files(arm, "HEAD", names) for arm in Arm)

    assert (control["CLAUDE.md"], control["AGENTS.md"]) == (b"- Be brief.\n- Use cents.\n", b"\nTest.\n")
    assert given == control | {name: (shop.path / name).read_bytes() for name in ("CLAUDE.md", "AGENTS.md")}
    assert given[f"entries/{ENTRY}.yaml"] is None
    (injection,) = {arms.injection(arm, host_named("pi"), None) for arm in Arm}
    assert LESSON in injection
    assert len(shop.json("replay", "--all", "--dry-run")["lessons"]) == 2


def record(shop, name=ENTRY, verdict=ReplayVerdict.HELPS, failed=0):
    """Commit a result, as a replay does."""
    lesson, arms = (
        plan(shop, name).lesson,
        (RunCounts(followed=5, failed=failed), RunCounts(broken=5, tokens=9)),
    )
    because, tasks = "broken in 0 of 5 runs with it", (TaskResult("0123456789abcdef#1", *arms),)
    result = ReplayResult(
        lesson.id,
        verdict,
        lesson.text,
        because,
        lesson.version,
        clock.now(),
        "pi",
        "m<1>",
        "expect",
        1e-06,
        *arms,
        tasks,
    )
    result = replace(result, source=lesson.source, rule=lesson.rule)
    path = f".rematch/replays/{lesson.id}/{result_name(result)}"
    shop.repo.write(path, result_bytes(result))
    shop.git("add", ".")
    shop.git("commit", "--message", "Replay")
    assert parse_result(result_bytes(result), path) == result
    return shop.path / path


def test_a_result_is_shown_with_model_date_and_command_until_the_lesson_changes(shop):
    before = shop.entry()
    record(shop, verdict=ReplayVerdict.NEEDLESS)
    screens = [
        ["why", ENTRY],
        ["diff", "HEAD~"],
        ["diff", "HEAD~", "--format", "markdown"],
        ["report", "--format", "markdown"],
    ]
    for words in screens:
        output = shop.run(*words).stdout.replace("\\", "")
        assert all(part in output for part in ("needless", "in pi, 2099-11-02", f"rematch retire {ENTRY}")), (
            output
        )
        assert "outdated" not in output
    assert shop.json("diff", "HEAD~")[0]["replays"][0]["without"]["broken"] == 5
    assert shop.entry() == before

    shop.run("edit", ENTRY, "--text", "Only pnpm installs packages here.")

    for words in screens:
        assert "needless (outdated)" in shop.run(*words).stdout.replace("\\", "")


def test_a_tracked_rule_is_replayed_in_its_file(shop):
    (shop.path / "CLAUDE.md").write_text(f"- Be brief.\n- {RULE}\n")
    shop.run("audit", "--track", plan(shop, "CLAUDE.md:2").lesson.id)
    _, tracked = sorted(
        (each.lesson for each in plans(shop.repo, [], Options(host="pi"))), key=lambda each: each.source
    )
    assert (tracked.source, tracked.lines) == ("CLAUDE.md", range(2, 3))
    record(shop, tracked.id)
    assert shop.json("why", tracked.id)["replays"] == shop.json("audit")["rules"][1]["replays"] != []


def test_a_lesson_that_helps_but_fails_the_check_is_not_recommended(shop):
    record(shop, failed=5)
    (shown,) = shop.json("why", ENTRY)["replays"]
    assert shown["because"].endswith("; the check failed in 5 of 5 runs with it")
    assert "keep it" not in shown["advice"]


def test_the_latest_result_for_a_model_stands_but_a_diff_shows_all(shop):
    record(shop, verdict=ReplayVerdict.INCONCLUSIVE)
    shop.set_clock(clock.now() + timedelta(days=1))
    record(shop)
    assert [each["verdict"] for each in shop.json("why", ENTRY)["replays"]] == ["helps"]
    assert [each["verdict"] for each in shop.json("diff", "HEAD~2")[0]["replays"]] == [
        "inconclusive",
        "helps",
    ]


def test_a_rules_result_is_in_the_audit_and_is_outdated_by_a_rewording(shop):
    (shop.path / "CLAUDE.md").write_text(f"- {RULE}\n")
    shop.run("audit")
    record(shop, "CLAUDE.md:1")
    assert "replayed helps: broken in 0 of 5" in shop.run("audit").stdout
    assert "yarn add" in shop.run("diff", "HEAD~").stdout
    assert "**helps**" in shop.run("diff", "HEAD~", "--format", "markdown").stdout

    (shop.path / "CLAUDE.md").write_text(f"- {RULE} Unless asked.\n")

    assert [each["outdated"] for each in shop.json("report")["replays"]] == [True]
    assert "helps (outdated)" in shop.run("audit").stdout


def test_check_refuses_a_result_that_was_edited(shop):
    path = record(shop, verdict=ReplayVerdict.HURTS)
    shop.run("check", "--base", "HEAD~")
    original = path.read_text()
    for edited, message in (("helps", "does not match the hash"), ("wins", "verdict must be helps or")):
        path.write_text(original.replace("hurts", edited))
        assert message in shop.run("check", code=1).output
        assert message in shop.run("check", "--base", "HEAD", code=1).output
    path.unlink()
    assert "this replay result was deleted" in shop.run("check").output


@pytest.mark.parametrize(("kind", "level"), [("edited-record", "error"), ("removed-rows", "notice")])
def test_check_finds_a_result_that_a_branch_edited_or_deleted(shop, kind, level):
    path = record(shop, verdict=ReplayVerdict.HURTS)
    shop.git("switch", "-qc", "request")
    if kind == "edited-record":
        path.write_text(path.read_text().replace("hurts", "helps"))
    else:
        path.unlink()
    shop.git("commit", "-qam", "Improve the result")
    [found] = shop.json("check", "--base", "main", code=int(level == "error"))
    assert (found["kind"], found["level"], shop.path / found["path"]) == (kind, level, path)
