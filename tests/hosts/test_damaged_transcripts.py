"""Files that are cut off, oddly saved, too large or no transcript at all."""

import json
import os
from dataclasses import replace

import pytest

from rematch_git.base.errors import RematchError
from rematch_git.hosts import HOSTS, records
from rematch_git.hosts.opencode.transcript import MAX_EXPORT_BYTES
from tests.hosts.transcript_files import read, recording, said

LINE_HOSTS = [host for host in HOSTS if host != "opencode"]


@pytest.fixture
def saved(tmp_path):
    def saved(data):
        (tmp_path / "session.jsonl").write_bytes(data)
        return tmp_path / "session.jsonl"

    return saved


def clean(host):
    return recording(host, "clean").read_bytes()


def with_prompt(host, data):
    return clean(host).replace(said(read(recording(host, "clean")))[0].encode(), data)


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    "resave",
    [
        pytest.param(lambda data: b"\xef\xbb\xbf" + data, id="BOM"),
        pytest.param(lambda data: data.replace(b"\n", b"\r\n"), id="CRLF"),
        pytest.param(lambda data: b"\n" + data.replace(b"\n", b"\n \n"), id="blank lines"),
        pytest.param(bytes.rstrip, id="no final newline"),
    ],
)
def test_a_file_saved_another_way_reads_the_same(saved, host, resave):
    assert read(saved(resave(clean(host)))) == read(recording(host, "clean"))


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    ("stored", "text"),
    [
        ("one\u2028two\u2029three\x85four".encode(), "one\u2028two\u2029three\x85four"),
        (rb"cut \ud83d here", "cut \ufffd here"),
        (rb"whole \ud83d\ude00", "whole \U0001f600"),
        (b"caf\xe9", "caf\ufffd"),
    ],
)
def test_odd_characters_lose_no_line(saved, host, stored, text):
    session = read(saved(with_prompt(host, stored)))
    assert (said(session), session.skipped) == ([text], ())


@pytest.mark.parametrize("host", LINE_HOSTS)
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"type":"message","message":{"ro', "cut off"),
        (b'{"type":"message","cost":NaN}\n', "not valid JSON"),
        (b'{"type":"hologram"}\n', "unknown record type 'hologram'"),
        (b"\0\0\0\0\n", "not a JSON object"),
        (b"[1, 2]\n", "not a JSON object"),
        (b'{"type":7}\n', "a field has an unexpected type"),
        (b'{"a":' * 100_000 + b"\n", "cut off"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_last_line_is_skipped_and_reported(saved, host, line, cause):
    number = clean(host).count(b"\n") + 1
    whole = read(recording(host, "clean"))
    assert read(saved(clean(host) + line)) == replace(whole, skipped=(f"line {number}: {cause}",))


@pytest.mark.parametrize("host", LINE_HOSTS)
def test_a_bad_first_line_hides_nothing_after_it(saved, host):
    whole = read(recording(host, "clean"))
    assert read(saved(b'{"type":"ses\n' + clean(host))) == replace(whole, skipped=("line 1: cut off",))


def test_a_message_in_an_unknown_role_is_reported(saved):
    (note,) = read(saved(clean("pi") + b'{"type":"message","message":{"role":"oracle"}}')).skipped
    assert note.endswith("unknown record type 'oracle'")


def test_endless_notes_are_summed_up(saved):
    skipped = read(saved(clean("pi") + b"junk\n" * (records.MAX_NOTES + 5))).skipped
    assert (len(skipped), skipped[-1]) == (records.MAX_NOTES + 1, "and 5 more")


def test_an_export_keeps_its_other_messages_when_one_is_unfamiliar(saved):
    export = json.loads(clean("opencode"))
    export["messages"][1]["info"]["tokens"] = "many"
    export["messages"][2]["parts"].append({"type": "hologram"})
    session = read(saved(json.dumps(export).encode()))
    assert len(said(session)) == 1
    assert session.skipped == (
        "message 2: a field has an unexpected type",
        "message 3: unknown record type 'hologram'",
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"# Notes\n\nSome prose.\n", "is not a transcript"),
        (b'{"name": "shop", "type": "module"}\n', "is not a transcript"),
        (b'{\n  "info": {"title": "An API"},\n  "paths": {}\n}\n', "is not a transcript"),
        (b'{"display":"hi","timestamp":1,"project":"/a","sessionId":"1"}\n', "is not a transcript"),
        (b'{"type":["user"],"payload":{}}\n', "is not a transcript"),
        (bytes(range(256)) * 100, "is not a transcript"),
        (clean("pi").decode().encode("utf-16"), "UTF-16"),
        (clean("opencode")[:3000], "is not a whole OpenCode export"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_file_that_is_no_transcript_is_refused(saved, data, cause):
    with pytest.raises(RematchError, match=cause):
        read(saved(data))


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(RematchError, match="does not exist"):
        read(tmp_path / "gone.jsonl")
    with pytest.raises(RematchError, match="is not a file"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("host", "size", "cause"),
    [
        ("pi", records.MAX_FILE_BYTES + 1, "larger than the limit of 2048 MB"),
        ("pi", 2 * records.MAX_LINE_BYTES, "line longer than the limit of 64 MB"),
        ("opencode", MAX_EXPORT_BYTES + 1, "larger than the limit of 256 MB"),
    ],
)
def test_a_file_past_a_limit_is_refused(saved, host, size, cause):
    path = saved(clean(host))
    os.truncate(path, size)
    with pytest.raises(RematchError, match=cause):
        read(path)
    path.unlink()
