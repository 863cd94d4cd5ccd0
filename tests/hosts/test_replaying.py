from pathlib import Path

import pytest

from rematch_git.hosts import cutting, host_named
from rematch_git.hosts.codex.patches import changes_in
from rematch_git.hosts.past_files import PastEdit, PastRead
from rematch_git.replaying.restoring import restored

RECORDED = Path(__file__).parent / "recorded"


@pytest.mark.parametrize("host", ["omp", "pi", "claude-code", "codex"])
def test_a_recorded_edit_can_be_made_again_on_the_file_that_was_read(host):
    touches = list(host_named(host).replaying.touches(cutting.records_in(RECORDED / host / "clean.jsonl")))
    change = next(touch for touch in touches if isinstance(touch, PastEdit))
    read = next(touch for touch in touches if isinstance(touch, PastRead))
    held = "\n".join(read.lines) + "\n"

    files, _ = restored([change], lambda path: held, 0, float("inf"))

    assert Path(read.path).name == Path(change.path).name
    assert files[change.path] != held and ("round(" in files[change.path] or "0.2" in files[change.path])


def test_an_older_codex_patch_can_be_made_again():
    patch = "*** Begin Patch\n*** Add File: a\n+one\n*** Update File: b\n@@ def f\n x\n-y\n+z\n*** Delete File: c\n*** End Patch"  # noqa: E501
    files, _ = restored(changes_in(1, patch), lambda path: "y\nx\ny\n", 0, 2)
    assert files == {"a": "one\n", "b": "y\nx\nz\n", "c": None}


def test_signed_reasoning_is_never_reworded():
    blocks = [{"thinking": "old", "signature": "s"}, {"text": "old"}]
    assert cutting.reworded(blocks, str.upper) == [blocks[0], {"text": "OLD"}]
