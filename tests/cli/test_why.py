import pytest

from rematch_git.base.hashes import session_hash
from tests.shop import CORRECTION, ENTRY, OTHER_TASK, TASK


@pytest.fixture(autouse=True)
def week(shop):
    shop.add_lesson()
    shop.run(
        "add", "deploys", "--text", "Label every deployment.", "--paths", "deploy/**", "--class", "labels"
    )
    shop.work(name="clean")
    shop.work(OTHER_TASK, CORRECTION, name="missed")
    sample = shop.start("Install the date package.", name="rough", model="gpt-5")
    for _ in range(3):
        sample.call("bash", error="npm error: lock file is busy", command="npm install date")
    shop.run("count", shop.save(sample.interrupt().say(CORRECTION).reply()))


def test_why_explains_the_latest_session(shop, file_regression):
    file_regression.check(shop.run("why").stdout)


def test_why_explains_an_entry(shop, file_regression):
    file_regression.check(shop.run("why", ENTRY).stdout)


def test_show_gives_the_entry_with_its_breakdown(shop, file_regression):
    file_regression.check(shop.run("show", ENTRY).stdout)


def test_a_session_is_named_by_its_id_its_hash_or_its_file(shop, tmp_path):
    for name in ("clean", session_hash("clean")[:8], tmp_path / "transcripts/clean.jsonl"):
        assert shop.json("why", name)["session"] == session_hash("clean")


def test_why_counts_nothing(shop):
    story = shop.json("why", shop.session(TASK, CORRECTION))

    assert not story["counted"]
    assert story["entries"][1]["recurrence"]
    assert shop.counters() == (2, 1, 1)


def test_why_reports_the_lines_that_it_skips(shop, tmp_path):
    transcript = tmp_path / "transcripts/clean.jsonl"
    assert not shop.run("why", transcript).stderr
    whole = transcript.read_bytes()
    transcript.write_bytes(whole + b'{"type":"mess')

    assert "1 part of the transcript skipped" in shop.run("why", transcript).stderr
    assert shop.json("why", transcript)["skipped"] == [f"line {len(whole.splitlines()) + 1}: cut off"]


def test_a_teammate_sees_the_causes_but_not_the_words(shop, tmp_path):
    shop.run("sync")
    shop.git("clone", ".", str(tmp_path / "clone"))
    teammate = shop.beside(tmp_path / "clone")

    told = teammate.run("why", session_hash("rough")[:8]).stdout + teammate.run("why", ENTRY).stdout

    assert "recurrence +1: input 2 (redirect)" in told
    assert "a new cluster of tool errors" in told
    assert "npm here" not in told


def test_a_mistyped_id_gets_a_suggestion(shop):
    assert f"did you mean {ENTRY}?" in shop.run("why", "use-pnmp", code=1).stderr


def test_words_of_a_transcript_cannot_steer_the_terminal(shop):
    shop.work(TASK, "No, don't use npm \x1b]0;title\x07\x1b[2J here.")

    for arguments in ([], [ENTRY]):
        told = shop.run("why", *arguments).stdout
        assert "\\x1b[2J" in told
        assert "\x07" not in told


def test_a_session_of_an_earlier_round_says_that_the_counters_leave_it_out(shop):
    shop.run("retire", ENTRY)
    shop.run("revive", ENTRY)
    assert "edited or revived since" in shop.run("why").stdout

    shop.work()
    told = shop.run("why").stdout
    assert f"{ENTRY}@{shop.entry()['version']}.2: loaded" in told
    assert "edited or revived since" not in told


def test_an_entry_without_a_counted_session_says_so_and_shows_the_past_ones(shop):
    sample = shop.start(loaded=False).call("bash", command="npm install")
    shop.run("import", "--history", shop.save(sample.reply()))
    added = shop.run("add", "no-npm", "--text", "Leave npm alone.", "--never", "npm install").stdout

    said = shop.run("why", "no-npm").stdout

    assert "No session has been counted for it yet." in said
    past = [line for line in added.splitlines() if " broken: `npm" in line or "The agent broke it" in line]
    assert [line in said for line in past] == [True] * 3
    assert all(f"\n  {term}: " in said for term in ("harm", "round", "trigger", "shelved"))
