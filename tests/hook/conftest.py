import io
import json
import sys

import pytest

from rematch_git.hook import agent_events, detach


@pytest.fixture
def workers(monkeypatch):
    """The workers that hooks asked for, in place of starting them."""
    started = []
    monkeypatch.setattr(detach, "start_worker", lambda *arguments: started.append(arguments))
    return started


@pytest.fixture
def ask_hook(shop, workers, monkeypatch, capsys):
    """Send an agent's event to the hook, in this process. Returns the reply, or None."""

    def ask_hook(event, host="claude-code", **fields):
        request = {"hook_event_name": event, "session_id": "s1", "cwd": str(shop.path), **fields}
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(request).encode())))
        capsys.readouterr()
        agent_events.main(host, str(shop.path))
        printed = capsys.readouterr()
        assert not printed.err
        return json.loads(printed.out) if printed.out else None

    return ask_hook


@pytest.fixture
def write_entry(shop):
    """Write an entry by hand. JSON is YAML."""

    def write_entry(entry_id, text, **fields):
        (shop.path / "entries").mkdir(exist_ok=True)
        (shop.path / f"entries/{entry_id}.yaml").write_text(json.dumps({"text": text, **fields}))

    return write_entry
