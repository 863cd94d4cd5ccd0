"""`audit --share`, and the figures that other clones then give."""

import json
import re
from datetime import timedelta

import pytest
from jsonschema import Draft202012Validator

from rematch_git.base.hashes import session_hash
from rematch_git.hosts.omp.sample import Sample
from tests.auditing.test_audit_findings import BREAKS, KEEPS, LINT, arms, first, write_rules
from tests.plain_git import changed_by, git, start_work, work_of
from tests.shop import START

FIGURES = ("finding", "before", "since", "split", "given_to", "untold", "models", "improved", "change")
REWORDED = "- Always run `make lint` before you commit.\n"
IDLE = ["ls"]


@pytest.fixture
def origin(shop, monkeypatch):
    """The rule is written an hour after START, and tracked."""
    monkeypatch.setenv("GIT_AUTHOR_DATE", (START + timedelta(hours=1)).isoformat())
    write_rules(shop, LINT)
    shop.run("audit", "--track")
    shop.git("config", "receive.denyCurrentBranch", "updateInstead")
    shop.wait(days=10)
    return shop


def clone(origin, name, *options):
    git(origin.path.parent, "clone", "-q", *options, origin.path.as_uri(), name)
    return origin.beside(origin.path.parent / name)


def transcript(shop, hour, steps, task="Explain the secret-plan cart.", model="claude-opus-4-5"):
    """The hour names the session, and says how long after START it began."""
    sample = Sample(f"session-at-{hour}", shop.path, START + timedelta(hours=hour), model).say(task)
    for step in steps:
        if step[0] == "@":
            sample.call("write", path=step[1:], content="x")
        else:
            sample.call("bash", command=step)
    return shop.save(sample.reply())


def had(shop, sessions, **options):
    shop.run("import", "--history", *(transcript(shop, *each, **options) for each in sessions.items()))


def shared_by(origin, name, sessions):
    mate = clone(origin, name)
    had(mate, sessions)
    mate.run("audit", "--share")
    mate.git("push", "-q")
    return mate


def figures(shop):
    return [{name: rule[name] for name in FIGURES} for rule in shop.json("audit")["rules"]]


def said(shop, *command, code=0):
    return " ".join(shop.run(*command, code=code).output.split())


def test_a_fourth_clone_has_the_figures_of_one_with_all_sessions_after_a_merge_a_squash_and_a_rebase(origin):
    sessions = dict.fromkeys(range(-8, 0), BREAKS) | {-9: IDLE, 3: BREAKS, 4: IDLE}
    sessions |= dict.fromkeys(range(5, 14), KEEPS)
    hours = sorted(sessions)
    parts = {"merged": hours[:12], "squashed": hours[9:17], "rebased": [*hours[15:], hours[0]]}
    mates = {name: clone(origin, name) for name in parts}
    for name, mate in mates.items():
        mate.git("switch", "-qc", name)
        had(mate, {hour: sessions[hour] for hour in parts[name]})
        mate.run("audit", "--share")
        mate.git("push", "-q", "origin", name)
    whole = clone(origin, "whole")
    had(whole, sessions)
    expected = figures(whole)
    origin.git("merge", "--no-ff", "merged")
    origin.git("merge", "--squash", "squashed")
    origin.git("commit", "-qm", "Share")
    mates["rebased"].git("pull", "-q", "--rebase", "origin", "main")
    mates["rebased"].git("push", "-q", "origin", "HEAD:main")

    fourth = clone(origin, "fourth")
    assert figures(fourth) == figures(mates["rebased"]) == expected
    assert figures(clone(origin, "shallow", "--depth=1")) == expected
    rule = first(fourth)
    assert (arms(rule), rule["finding"], rule["examples"]) == ([(8, 8), (1, 10)], "works", [])
    assert arms(first(mates["rebased"])["own"]) == [(0, 0), (0, 5)]
    assert "This clone has 5 of these 18 sessions." in said(mates["rebased"], "audit")
    assert "Git holds the outcomes of 20 sessions of your team" in said(fourth, "audit")
    assert "No errors" in said(fourth, "check")


def test_nothing_private_is_committed_no_counter_moves_and_the_users_work_stays(origin):
    origin.git("switch", "-qc", "secret-branch")
    had(origin, {2: ["@secret-file.py", "secret-command", "git commit -m x"]})
    had(origin, {3: KEEPS}, model="my secret model")
    (origin.path / "app.txt").write_text("one\n")
    origin.git("add", "app.txt")
    origin.git("commit", "-qm", "Add the app")
    start_work(origin.path)
    before = work_of(origin.path), origin.json("ls")
    assert "Added what 2 sessions, from 2026-11-02, showed" in said(origin, "audit", "--share")
    assert (work_of(origin.path), origin.json("ls")) == before
    [path] = changed_by(origin.path)
    commit = origin.git("show", "--format=%B")
    assert not re.search(r"secret|session-at|lint|AGENTS|shop|\.py", commit)
    assert session_hash("session-at-2") in commit
    validator = Draft202012Validator(json.loads(origin.run("schema", "history").stdout))
    for line in (origin.path / path).read_text().splitlines():
        validator.validate(json.loads(line))


def test_sharing_again_adds_only_new_and_longer_sessions(origin):
    mate = shared_by(origin, "mate", {2: KEEPS, 3: KEEPS})
    head = mate.git("rev-parse", "HEAD")
    assert "Nothing is new" in said(mate, "audit", "--share")
    assert mate.git("rev-parse", "HEAD") == head and "--share" not in said(mate, "audit")
    had(mate, {3: KEEPS + BREAKS, 4: KEEPS})
    assert "Your team lacks what 2 sessions" in said(mate, "audit")
    added = mate.json("audit", "--share")
    assert (added["sessions"], added["known"]) == (2, 1)
    mate.git("push", "-q")
    had(origin, {3: KEEPS})  # a shorter copy
    assert arms(first(origin)) == [(0, 0), (1, 3)]
    assert origin.json("audit", "--share")["files"] == []


def test_no_commit_holds_it_back_until_the_next_share(origin):
    had(origin, {2: KEEPS})
    head = origin.git("rev-parse", "HEAD")
    [path] = origin.json("audit", "--share", "--no-commit")["files"]
    assert origin.git("rev-parse", "HEAD") == head
    assert f"which wrote: {path} It is not committed" in said(origin, "audit", "--share", "--no-commit")
    origin.run("audit", "--share")
    assert changed_by(origin.path) == [path]


def test_a_file_that_is_held_back_joins_no_commit_of_the_users_and_can_be_deleted(origin):
    mate = clone(origin, "mate")
    mate.run("init", "--no-history")
    had(mate, {2: KEEPS})
    [path] = mate.json("audit", "--share", "--no-commit")["files"]
    (mate.path / "app.txt").write_text("one\n")
    mate.git("add", "app.txt")
    mate.git("commit", "-qm", "Add the app")
    assert changed_by(mate.path) == ["app.txt"]
    (mate.path / path).unlink()
    assert "Nothing is waiting" in said(mate, "sync") and not (mate.path / path).exists()


def test_counted_sessions_join_the_shared_ones_and_count_once(origin):
    mate = shared_by(origin, "mate", {2: KEEPS})
    mate.run("count", transcript(mate, 3, BREAKS))
    mate.run("sync")
    mate.git("push", "-q")
    assert arms(first(origin)) == [(0, 0), (1, 2)]
    mate.run("audit", "--share")
    mate.run("count", transcript(mate, 2, KEEPS + BREAKS))  # resumed after it was shared
    mate.run("sync")
    mate.git("push", "-q")
    assert arms(first(origin)) == arms(first(mate)) == [(0, 0), (2, 2)]


def test_a_session_on_the_skill_is_not_shared(origin):
    had(origin, {2: KEEPS})
    had(origin, {3: BREAKS}, task="/rematch")
    assert origin.json("audit", "--share")["sessions"] == 1


def test_a_session_that_never_got_the_rule_is_left_out_in_every_clone(shop):
    write_rules(shop, LINT, "AGENTS.md")
    shop.run("audit", "--track")
    write_rules(shop, "- Be brief.\n")
    write_rules(shop, LINT, ".cursorrules")
    write_rules(shop, LINT)
    had(shop, {1.5: KEEPS, 2.5: BREAKS})
    shop.run("audit", "--share")
    assert figures(clone(shop, "other"))[0] == figures(shop)[0]
    assert first(shop)["since"]["broken"] == 0


def test_sessions_from_before_the_script_existed_are_left_out_in_a_shallow_clone_too(origin):
    (origin.path / "Makefile").write_text("lint:\n\ttrue\n")
    origin.git("add", "Makefile")
    origin.git("commit", "-qm", "Add the task", "--date", (START - timedelta(hours=5)).isoformat())
    had(origin, {-9: BREAKS, -7: KEEPS, -6: BREAKS, 2: KEEPS})
    origin.run("audit", "--share")
    for shop in (origin, clone(origin, "full"), clone(origin, "shallow", "--depth=1")):
        assert arms(first(shop)) == [(1, 2), (0, 1)]


def change_expectation(shop):
    shop.run("audit", "--rule", rule := first(shop)["id"], "--must", "make test", "--before", "git commit")
    shop.run("audit", "--track", rule)


def reword(shop):
    entry = first(shop)["tracked_as"]
    write_rules(shop, REWORDED)
    assert first(shop)["outdated"] == 2
    assert "was reworded" in said(shop, "audit", "--share")
    shop.run("audit", "--track", entry)


@pytest.mark.parametrize("change", [change_expectation, reword])
def test_old_outcomes_do_not_pass_for_those_of_a_changed_rule(origin, change):
    mate = shared_by(origin, "mate", {2: KEEPS, 3: KEEPS})
    change(origin)
    assert (arms(first(origin)), first(origin)["outdated"]) == ([(0, 0), (0, 0)], 2)
    assert "run `rematch audit --share` again" in said(origin, "audit")
    mate.git("pull", "-q")
    assert mate.json("audit", "--share")["sessions"] == 2
    mate.git("push", "-q")
    assert figures(origin) == figures(mate) and first(origin)["outdated"] == 0


def move(shop, name, text=LINT, rest="- Be brief.\n"):
    (shop.path / name).parent.mkdir(parents=True, exist_ok=True)
    (shop.path / name).write_text(text)
    shop.git("add", name)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_AUTHOR_DATE", (START + timedelta(days=5)).isoformat())
        write_rules(shop, rest)


def tracked_arms(shop):
    return [arms(rule) for rule in shop.json("audit")["rules"] if rule["tracked_as"]]


@pytest.mark.parametrize(
    ("name", "rest"), [("rules.md", "@rules.md\n"), ("testing.md", "Read [the checks](testing.md) first.\n")]
)
def test_a_moved_rule_keeps_its_shared_outcomes(origin, name, rest):
    mate = shared_by(origin, "mate", {-2: BREAKS, 2: KEEPS, 3: BREAKS})
    move(origin, name, rest=rest)
    mate.git("pull", "-q")
    for shop in (origin, mate, clone(origin, "shallow", "--depth=1")):
        assert tracked_arms(shop) == [[(1, 1), (1, 2)]]
        assert "--share" not in said(shop, "audit")
    had(mate, {3: BREAKS + KEEPS, 4: KEEPS})
    assert mate.json("audit", "--share")["sessions"] == 2
    mate.git("push", "-q")
    assert tracked_arms(origin) == tracked_arms(mate) == [[(1, 1), (1, 3)]]


def test_sessions_that_a_moved_rule_no_longer_concerns_are_shared_again(origin):
    mate = shared_by(origin, "mate", {2: ["@src/a.py", *BREAKS], 3: BREAKS})
    mate.run("count", transcript(mate, 300, BREAKS))
    mate.run("sync")
    mate.git("push", "-q")
    move(origin, ".omp/rules/lint.md", f"---\nglobs: src/**\n---\n{LINT}")
    assert tracked_arms(origin) == [[(0, 0), (3, 3)]]
    mate.git("pull", "-q")
    assert mate.json("audit", "--share")["sessions"] == 2
    mate.git("push", "-q")
    assert tracked_arms(origin) == tracked_arms(mate) == [[(0, 0), (1, 1)]]


def test_a_copy_of_a_rule_takes_its_outcomes_only_once_the_original_is_gone(origin):
    shared_by(origin, "mate", {2: BREAKS})
    write_rules(origin, LINT, "CLAUDE.md")
    since = {rule["source"]: arms(rule)[1] for rule in origin.json("audit")["rules"]}
    assert since == {"AGENTS.md": (1, 1), "CLAUDE.md": (0, 0)}
    origin.git("rm", "-q", "AGENTS.md")
    origin.git("commit", "-qm", "Keep one file")
    assert tracked_arms(origin) == [[(0, 0), (1, 1)]]


@pytest.mark.parametrize("finding", ["works", "stale"])
def test_every_command_gives_the_audits_finding_although_the_counters_alone_say_ignored(origin, finding):
    shared_by(origin, "mate", dict.fromkeys(range(-9, 0), BREAKS) | dict.fromkeys(range(2, 14), KEEPS))
    if finding == "stale":
        for task in ("lint", "test"):
            (origin.path / "Makefile").write_text(f"{task}:\n\ttrue\n")
            origin.git("add", "Makefile")
            origin.git("commit", "-qm", "Change the tasks")
    start = origin.git("rev-parse", "HEAD")
    origin.run("count", *(transcript(origin, hour, BREAKS) for hour in range(20, 24)))
    origin.run("sync")
    rule = first(origin)
    entry = rule["tracked_as"]
    assert rule["finding"] == finding
    advice = [origin.entry(entry)["advice"], origin.json("report")["in_place"][entry]["advice"]]
    advice += [row["advice"] for row in origin.json("ls", "--rev", "HEAD") if row["id"] == entry]
    assert [(each["finding"], arms(each)[1]) for each in advice] == [(finding, (4, 4))] * 3
    assert f"{finding}: broken in 4 of 16" in said(origin, "why", entry)
    assert f"{finding}: broken in 4 of 16" in said(origin, "show", entry)
    assert f"{finding} (in AGENTS.md)" in said(origin, "diff", start, "HEAD")
    for command in (["ls"], [], ["diff", start, "HEAD"], ["report", "--no-local"]):
        assert "ignored" not in said(origin, *command).replace("which are ignored", "")


def test_a_rule_in_a_named_file_is_shared_too(shop):
    write_rules(shop, LINT, "conventions.md")
    shop.run("audit", "conventions.md", "--track")
    had(shop, {2: BREAKS})
    shop.run("audit", "--share")
    assert arms(first(clone(shop, "other"), "conventions.md")) == [(0, 0), (1, 1)]


def test_a_shallow_clone_has_the_figures_of_a_rule_that_moved_to_a_linked_page(origin):
    (origin.path / "testing.md").write_text(LINT)
    origin.git("add", "testing.md")
    write_rules(origin, "Before you commit, read [the checks](testing.md).\n")
    origin.run("audit", "--track")
    had(origin, {-2: BREAKS, 2: KEEPS})
    assert origin.json("audit", "--share")["sessions"] == 2
    for shop in (origin, clone(origin, "shallow", "--depth=1")):
        [rule] = (rule for rule in shop.json("audit")["rules"] if rule["source"] == "testing.md")
        assert arms(rule) == [(1, 1), (0, 1)]


def test_enforcing_keeps_the_record_and_retiring_ends_it(origin):
    shared_by(origin, "mate", {2: BREAKS})
    origin.run("audit", "--track", "--enforce", "warn")
    assert arms(first(origin)) == [(0, 0), (1, 1)]
    origin.run("retire", first(origin)["tracked_as"])
    assert arms(first(origin)) == [(0, 0), (0, 0)]
    assert "no rule is tracked" in said(origin, "audit", "--share", code=1)


def test_a_correction_in_one_clone_is_not_shared_as_the_teams(origin):
    had(origin, {2: KEEPS})
    origin.run("audit", "--rule", first(origin)["id"], "--must", "make test", "--before", "git commit")
    origin.run("audit", "--share")
    assert arms(first(clone(origin, "other"))) == [(0, 0), (0, 1)]


def test_a_rule_in_a_file_that_git_lacks_is_not_shared(shop):
    (shop.path / "AGENTS.md").write_text(LINT)
    shop.run("audit", "--track")
    had(shop, {2: KEEPS})
    assert "commit that file" in said(shop, "audit", "--share")
    assert not (shop.path / ".rematch/history").exists()


@pytest.mark.parametrize(
    "text",
    [
        "| When | Rule |\n|---|---|\n| Always | Run `make lint` before you commit. |\n",
        "Before you commit, always run:\n\n```sh\n# the linter\nmake lint\n```\n",
    ],
)
def test_an_uncommitted_edit_elsewhere_in_the_file_holds_no_rule_back(shop, text):
    write_rules(shop, text)
    draft = (
        f"- {{rule: {first(shop)['id']}, expect: {{must: {{run: make lint}}, before: {{run: git commit}}}}}}"
    )
    for step in ("try", "save"):
        shop.run("expect", step, "-", stdin=draft)
    had(mate := clone(shop, "mate"), {2: KEEPS})
    (mate.path / "AGENTS.md").write_text(f"{text}\nThe shop sells hats.\n")
    assert "Your team lacks what 1 session" in said(mate, "audit")
    added = mate.json("audit", "--share")
    assert (added["sessions"], added["left_out"]) == (1, [])
    assert "--share" not in said(mate, "audit")


def test_every_command_knows_of_a_rule_that_is_held_back_until_its_file_is_committed(origin):
    mate = clone(origin, "mate")
    mate.run("init", "--no-hooks", "--host", "pi")
    had(mate, {2: KEEPS})
    mate.git("mv", "AGENTS.md", "CLAUDE.md")
    cause = "its rule in CLAUDE.md is not committed; commit that file"
    assert cause in said(mate, "audit") and "team lacks" not in said(mate, "audit")
    assert cause in said(mate, "audit", "--share") and "--share" not in said(mate)
    mate.git("commit", "-qm", "Rename the rules")
    assert "--share" in said(mate) and "Your team lacks what 1 session" in said(mate, "audit")
    mate.run("audit", "--share", "--no-commit")
    assert "--share" in said(mate) and "What you last shared is not committed" in said(mate, "audit")
    mate.run("audit", "--share")
    assert "--share" not in said(mate) + said(mate, "audit")


def test_the_audit_counts_unshared_sessions_for_a_rule_in_a_file_that_it_does_not_read(shop):
    write_rules(shop, "- Be brief.\n")
    write_rules(shop, LINT, "conventions.md")
    shop.run("audit", "conventions.md", "--track")
    had(mate := clone(shop, "mate"), {2: BREAKS})
    assert "Your team lacks what 1 session" in said(mate, "audit")
    assert mate.json("audit", "--share")["sessions"] == 1


def test_a_teammates_share_does_not_hide_that_this_clone_has_not_shared(origin):
    mate = clone(origin, "mate")
    mate.run("init", "--no-hooks", "--host", "pi")
    had(mate, {2: KEEPS})
    mate.run("audit")
    shared_by(origin, "other", {3: KEEPS})
    mate.git("pull", "-q", "--rebase")
    assert "--share" in said(mate)


def test_it_says_what_to_do_without_sessions_and_in_a_shallow_clone(origin):
    assert "has no sessions to share" in said(origin, "audit", "--share")
    had(shallow := clone(origin, "shallow", "--depth=1"), {2: KEEPS})
    assert "git fetch --unshallow" in said(shallow, "audit", "--share", code=1)


@pytest.mark.parametrize(
    ("damage", "kind", "cause"),
    [
        (lambda data: data.replace(b'"broken"', b'"followed"'), "edited-record", "edited or written by hand"),
        (lambda data: data[:-20], "bad-file", "not a valid line"),
        (lambda data: b"", "bad-file", "not a valid line"),
        (lambda data: re.sub(rb'"format": ?1', b'"format":2', data), "bad-file", "upgrade rematch"),
    ],
)
def test_a_damaged_file_counts_for_nothing_and_fails_the_check(origin, damage, kind, cause):
    shared_by(origin, "mate", {2: BREAKS})
    [file] = (origin.path / ".rematch/history").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert arms(first(origin)) == [(0, 0), (0, 0)]
    assert "leave out 1 file of shared history" in said(origin, "audit")
    for options in ((), ("--base", "HEAD")):
        text = origin.run("check", *options, "--json", code=1).stdout
        assert kind in text and cause in text


def test_windows_line_ends_change_nothing_and_a_deletion_is_noticed(origin):
    shared_by(origin, "mate", {2: BREAKS})
    [file] = (origin.path / ".rematch/history").iterdir()
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert arms(first(origin)) == [(0, 0), (1, 1)] and "No errors" in said(origin, "check")
    file.unlink()
    assert "shared history was deleted" in said(origin, "check")


def test_a_reverted_file_is_not_taken_for_a_renamed_one(origin):
    had(origin, dict.fromkeys(range(2, 40), KEEPS))
    origin.run("audit", "--share")
    start = origin.git("rev-parse", "HEAD")
    origin.git("revert", "--no-edit", "HEAD")
    origin.wait(hours=1)
    origin.run("audit", "--share")
    assert sorted(line[0] for line in origin.git("diff", "-M", "--name-status", start).splitlines()) == [
        *"AD"
    ]


@pytest.mark.parametrize("text", ["- Be brief.\n", REWORDED])
def test_a_pull_request_that_deletes_or_rewords_a_rule_shows_its_record(origin, text):
    mate = shared_by(origin, "mate", {-2: BREAKS, 2: BREAKS, 3: BREAKS, 4: KEEPS, 5: KEEPS})
    had(origin, {6: BREAKS})
    origin.git("switch", "-qc", "request")
    write_rules(origin, text)
    code = int(text != REWORDED)
    record = (
        "ignored. Broken in 3 of 5 sessions since it was written, and in 1 of 1 before. This clone has 1 of"
    )
    assert record in said(origin, "diff", "main", "request")
    assert record in said(origin, "trim", "--check", "--base", "main", code=code)
    mate.git("fetch", "-q")
    assert "Broken in 2 of 4 sessions" in said(mate, "diff", "main", "origin/request")
    job = clone(origin, "job", "--depth=2", "--no-single-branch")
    assert "Broken in 2 of 4 sessions" in said(job, "diff", "origin/main", "HEAD", "--format", "markdown")
    [found] = job.json("trim", "--check", "--base", "origin/main", code=code)["records"]
    assert (arms(found), arms(found["own"])) == ([(1, 1), (2, 4)], [(0, 0), (0, 0)])


@pytest.mark.parametrize("options", [(), ("--no-local",)])
def test_the_report_gives_the_teams_figures(origin, options):
    shared_by(origin, "mate", {-2: BREAKS, 2: BREAKS, 3: BREAKS, 4: KEEPS, 5: KEEPS})
    [record] = origin.json("report", *options)["team"]
    assert (arms(record), record["finding"]) == ([(1, 1), (2, 4)], "ignored")
    assert "1 of 1 2 of 4 0 of 5 ignored" in said(origin, "report", *options)
