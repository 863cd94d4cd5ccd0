"""What earlier releases stored, printed and exported must go on working. Never edit a release's folder."""

import json
import shlex
from datetime import datetime
from pathlib import Path

import pytest

from rematch_git.entries.rows import ref_of
from tests.releases import frozen
from tests.shop import Shop

# Their figures come from transcripts, the machine or a simulation, so a better reading may change them.
ONLY_FIELDS = ("audit", "backtest", "doctor", "import", "init", "learn", "replay", "report", "trace")
# JSON fields that were removed on purpose. The changelog must tell users about each.
REMOVED = {
    "audit": ("applies_when", "applied", "applied_since", "corrected", "corrected_since", "corrections"),
}
# These estimates now use each model's bytes per token, and not four for all.
REESTIMATED = (
    "report --no-local: .rule_files.tokens_per_session.claude-code was 119, and is 152",
    "report --no-local: .rule_files.tokens_per_session.codex was 119, and is 113",
)


@pytest.fixture(params=sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def clone(release, tmp_path, monkeypatch):
    shop = Shop(frozen.thaw(release, tmp_path), monkeypatch)
    shop.set_clock(datetime.fromisoformat(frozen.load(release / "names.json")["now"]))
    return shop


def test_its_clone_opens_whole_and_passes_check(release, clone):
    names, view = frozen.load(release / "names.json"), clone.repo.view()
    assert (list(view.problems), view.ledger.problems()) == ([], [])
    assert {entry.id: entry.version for entry in view.library.entries} == names["versions"]
    assert sorted(digest.session for digest in clone.repo.journal.digests()) == names["sessions"]
    rows = [row for session in names["sessions"] for row in view.ledger.rows_of(session)]
    assert sorted(map(ref_of, rows)) == sorted(names["rows"])
    first = clone.git("rev-list", "--max-parents=0", "HEAD")
    for options in ([], ["--base", first], ["--rev", "checkout"]):
        assert [found for found in clone.json("check", *options) if found["level"] == "error"] == []


def test_its_waiting_rows_are_committed_and_no_stored_file_changes(clone):
    def committed_sessions():
        return sum(clone.repo.at("HEAD").ledger.sessions_by_day().values())

    before, sessions = clone.git("rev-parse", "HEAD"), committed_sessions()
    clone.run("sync")
    assert committed_sessions() == sessions + 1
    assert clone.git("diff", "--name-only", "--diff-filter=a", before, "HEAD") == ""
    clone.run("check", "--base", before)


def test_its_commands_print_every_field_and_the_same_facts(release, clone, tmp_path):
    lost = []
    for line, old in frozen.load(release / "outputs.json", tmp_path).items():
        words = shlex.split(line)
        new = json.loads(clone.run(*words, "--json", code=old["code"]).stdout)
        facts = words[0] not in ONLY_FIELDS or "--no-local" in words
        removed = tuple(f".{field} is gone" for field in REMOVED.get(words[0], ()))
        found = differences(old["json"], new, f"{line}: ", facts)
        lost += [each for each in found if not each.endswith(removed) and each not in REESTIMATED]
    assert not lost, "\n".join(lost)


def test_the_changelog_names_every_removed_field():
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text(encoding="utf-8")
    assert [field for fields in REMOVED.values() for field in fields if f"`{field}`" not in changelog] == []


def differences(old, new, where, facts):
    """Fields may be added, and sentences and commits may change. With `facts`, no other value may."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{where}.{key} is gone"
            elif key == "finding":  # it is advice on the stored counters, which may get stricter
                yield from differences(value, new[key], f"{where}.{key}", False)
            elif key == "read_by":  # a later release may know more hosts
                yield from (f"{where}.{key} lacks {host}" for host in value if host not in new[key])
            else:
                yield from differences(value, new[key], f"{where}.{key}", facts and key != "commits")
    elif isinstance(old, list) and isinstance(new, list):
        if facts and len(old) != len(new) and not all(map(is_sentence, old + new)):
            yield f"{where} had {len(old)} items, and has {len(new)}"
        for index, pair in enumerate(zip(old, new, strict=False)):
            yield from differences(*pair, f"{where}[{index}]", facts)
    elif facts and not is_sentence(old):
        yield from [f"{where} was {old!r}, and is {new!r}"] * (old != new)
    elif type(old) is not type(new) and (facts or None not in (old, new)):
        yield f"{where} was {old!r}, and is {new!r}"


def is_sentence(value):
    return isinstance(value, str) and " " in value


def test_its_commands_keep_their_flags(release):
    now = frozen.flags()
    old = frozen.load(release / "flags.json")
    assert [(name, flag) for name in old for flag in old[name] if flag not in now.get(name, ())] == []


def test_calls_of_its_python_api_still_bind(release):
    old = frozen.load(release / "api.json")
    now = {name: frozen.parameters_of(name) for name in old}
    assert {name: (old[name], now[name]) for name in old if not takes(now[name], old[name])} == {}


def takes(new, old):
    """Whether every call that bound to the old parameters binds to the new ones."""
    if old is None or not isinstance(new, list):
        return new == old
    places = [name.strip("=") for name in old if name[0] != "*"]
    optional, was_optional = ({name.strip("*="): name[-1] == "=" for name in each} for each in (new, old))
    return (
        [name.strip("=") for name in new[: len(places)]] == places
        and was_optional.keys() <= optional.keys()
        and all(optional[name] for name in optional if was_optional.get(name, True))
    )


@pytest.mark.parametrize(
    "new", [["a"], ["b=", "a", "*c="], ["a", "b", "*c="], ["a", "b=", "*c=", "*d"], "gone"]
)
def test_a_break_in_the_api_is_seen(new):
    assert not takes(new, ["a", "b=", "*c="])
    assert takes(["a=", "b=", "c=", "*d="], ["a", "b=", "*c="])


def test_errors_keep_the_signatures_that_its_baselines_hold(release, shop):
    old = frozen.load(release / "signatures.json")
    assert frozen.signatures(shop.repo, old) == old
