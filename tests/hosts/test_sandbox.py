"""The parts of a replay's sandbox that need no bubblewrap. tests/real_hosts/test_sandbox.py has the rest."""

import socket
from contextlib import closing

import pytest

from rematch_git.hosts.sandbox.bubblewrap import Bubblewrap
from rematch_git.hosts.sandbox.proxy import Address, Proxy
from rematch_git.hosts.sandbox.seatbelt import Seatbelt
from rematch_git.hosts.sandbox.system import tried
from rematch_git.hosts.sandbox.walls import Walls
from tests.listening import listening


def through_proxy(allowed, *messages):
    """All that the proxy answers to these messages on one connection."""
    with closing(Proxy([Address.of(allowed)])) as proxy:
        listener = socket.create_server(("127.0.0.1", 0))
        proxy.serve(listener)
        with socket.create_connection(listener.getsockname(), 10) as client:
            client.sendall("".join(messages).encode())
            client.shutdown(socket.SHUT_WR)
            return client.makefile("rb").read().decode()


def post(target, body="ping"):
    head = f"POST {target} HTTP/1.1\r\nHost: other.invalid\r\nConnection: close\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n{body}"


def connect(url):
    return f"CONNECT {url.removeprefix('http://')} HTTP/1.1\r\n\r\n"


def test_the_proxy_connects_to_an_allowed_port_and_to_no_other():
    with listening() as allowed, listening() as other:
        body = "x" * 100_000
        assert through_proxy(allowed.url, post(f"{allowed.url}/plain?a=1", body)).endswith(body)
        assert through_proxy(allowed.url, connect(allowed.url), post("/tunnelled")).endswith("ping")
        disguised = other.url.replace("//", f"//{allowed.url.removeprefix('http://')}@")
        for request in (post(other.url), connect(other.url), post(disguised)):
            assert through_proxy(allowed.url, request).startswith("HTTP/1.1 403")
    assert (allowed.heard, other.heard) == (["/plain?a=1", "/tunnelled"], [])


@pytest.mark.parametrize(
    ("status", "first", "heard"),
    [
        (200, post("http://model.invalid/v1"), "http://model.invalid/v1"),
        (403, connect("model.invalid:443"), "model.invalid:443"),
    ],
)
def test_the_users_proxy_is_asked_only_for_what_is_allowed(monkeypatch, status, first, heard):
    with listening(status) as upstream:
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, upstream.url.replace("//", "//me:p%40ss@"))
        monkeypatch.setenv("no_proxy", "")
        through_proxy("model.invalid", first, post("http://other.invalid/"))
    assert upstream.heard == [heard]
    assert upstream.headers[0]["Host"].startswith("model.invalid")
    assert upstream.headers[0]["Proxy-Authorization"] == "Basic bWU6cEBzcw=="


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("kernel/apparmor_restrict_unprivileged_userns", "1", "AppArmor does not let bubblewrap"),
        ("user/max_user_namespaces", "0", "user namespaces are turned off"),
        ("kernel/apparmor_restrict_unprivileged_userns", "0", "failed (bwrap: Permission denied)"),
    ],
)
def test_a_sandbox_that_cannot_start_names_the_cause(tmp_path, monkeypatch, setting, value, cause):
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    program = tmp_path / "bwrap"
    program.write_text("#!/bin/sh\necho 'bwrap: Permission denied' >&2; exit 1\n")
    program.chmod(0o755)
    (tmp_path / setting).parent.mkdir()
    (tmp_path / setting).write_text(f"{value}\n")
    assert cause in tried(Bubblewrap(str(program), tmp_path)).cause


def test_the_seatbelt_profile_opens_only_the_proxys_port_and_the_local_models(tmp_path):
    with closing(Proxy([Address("localhost", 4321), Address("model.invalid", 443)])) as proxy:
        walls = Walls([tmp_path / 'a "b"'], [tmp_path / "run"], proxy=proxy)
        with Seatbelt("sandbox-exec").around(["true"], walls) as wrapped:
            profile, port = wrapped.argv[2], wrapped.variables["HTTPS_PROXY"].rpartition(":")[2]
    assert "(deny default)" in profile and f'(subpath "{tmp_path}/a \\"b\\"")' in profile
    assert [line for line in profile.splitlines() if "remote ip" in line] == [
        f'(allow network-outbound (remote ip "localhost:{each}"))' for each in (port, 4321)
    ]
