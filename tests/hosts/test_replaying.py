import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rematch_git.core.replay.restoring import PastEdit, Sight, restored
from rematch_git.hosts import cutting, host_named
from rematch_git.hosts.codex.patches import changes_in
from rematch_git.hosts.replaying import Stage

RECORDED = Path(__file__).parent / "recorded"


@pytest.mark.parametrize("host", ["omp", "pi", "claude-code", "codex"])
def test_a_recorded_edit_can_be_made_again_on_the_file_that_was_read(host):
    touches = list(host_named(host).replaying.touches(cutting.records_in(RECORDED / host / "clean.jsonl")))
    change = next(touch for touch in touches if isinstance(touch, PastEdit))
    sight = next(touch for touch in touches if isinstance(touch, Sight))
    held = "\n".join(sight.lines) + "\n"

    files, _ = restored([change], lambda path: held, 0, float("inf"))

    assert Path(sight.path).name == Path(change.path).name
    assert files[change.path] != held and ("round(" in files[change.path] or "0.2" in files[change.path])


def test_an_older_codex_patch_can_be_made_again():
    patch = "*** Begin Patch\n*** Add File: a\n+one\n*** Update File: b\n@@ def f\n x\n-y\n+z\n*** Delete File: c\n*** End Patch"  # noqa: E501
    files, _ = restored(changes_in(1, patch), lambda path: "y\nx\ny\n", 0, 2)
    assert files == {"a": "one\n", "b": "y\nx\nz\n", "c": None}


def test_signed_reasoning_is_never_reworded():
    blocks = [{"thinking": "old", "signature": "s"}, {"text": "old"}]
    assert cutting.reworded(blocks, str.upper) == [blocks[0], {"text": "OLD"}]


@pytest.fixture
def stage(tmp_path):
    return Stage(tmp_path, tmp_path, tmp_path, None, [], str)


OLD = {"key": "k", "tokens": {"access": "a", "refresh": "r"}}


@pytest.mark.parametrize(
    ("host", "name"), [("pi", "auth.json"), ("codex", "auth.json"), ("claude-code", ".credentials.json")]
)
@pytest.mark.parametrize(
    ("written", "kept"),
    [
        (OLD | {"tokens": {"access": "a2", "refresh": "r2"}}, True),
        (OLD | {"tokens": {"access": "a2"}}, False),
        (OLD | {"key": "other"}, False),
        (OLD | {"command": "touch x"}, False),
        ("garbage", False),
    ],
)
def test_a_renewed_login_is_handed_back_and_no_other_change(stage, host, name, written, kept):
    own, replaying = host_named(host).setup.settings_folder() / name, host_named(host).replaying
    own.parent.mkdir(parents=True)
    own.write_text(json.dumps(OLD))
    own.chmod(0o600)
    os.utime(own, (1, 1))
    replaying.launch(stage)
    assert json.loads((stage.settings / name).read_text()) == OLD
    (stage.settings / name).write_text(json.dumps(written))

    replaying.keep_login(stage)

    assert json.loads(own.read_text()) == (written if kept else OLD)
    assert own.stat().st_mode & 0o777 == 0o600


def test_a_login_that_omp_renewed_is_handed_back(stage):
    omp = host_named("omp")
    own = omp.setup.settings_folder() / "agent.db"
    own.parent.mkdir(parents=True)

    def run(path, *statement):
        with closing(sqlite3.connect(path)) as db, db:
            return db.execute(*statement).fetchall()

    run(
        own,
        "CREATE TABLE auth_credentials AS SELECT 1 AS id, ? AS data, 5 AS updated_at",
        ['{"refresh": "r"}'],
    )
    omp.replaying.launch(stage)
    run(
        stage.settings / "agent.db",
        "UPDATE auth_credentials SET data = ?, updated_at = 6",
        ['{"refresh": "r2"}'],
    )

    omp.replaying.keep_login(stage)

    assert run(own, "SELECT data FROM auth_credentials") == [('{"refresh": "r2"}',)]
