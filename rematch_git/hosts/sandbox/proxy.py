"""The only way from a sandbox to the network: an HTTP proxy that connects to allowed addresses alone.

It runs in rematch's own process, so the password of the user's own proxy never enters the sandbox.
"""

import base64
import http.client
import io
import ipaddress
import re
import socket
import ssl
import threading
import urllib.request
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import SplitResult, unquote, urlsplit

from rematch_git.base.errors import RematchError

_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}
_CHUNK = 65_536
_SECONDS_TO_CONNECT = 30


@dataclass(frozen=True, order=True, slots=True)
class Address:
    host: str
    port: int | None = None  # None stands for the web's two ports, 80 and 443

    @classmethod
    def of(cls, text: str) -> "Address":
        """Parse an address from a URL, or from NAME or NAME:PORT."""
        with suppress(ValueError):
            url = urlsplit(text.strip() if "://" in text else f"//{text.strip()}")
            if re.fullmatch(r"[\w-]+(\.[\w-]+)*|[0-9a-f:]+", url.hostname or "", re.ASCII):
                return cls(url.hostname or "", url.port or _PORTS.get(url.scheme))
        shown = text.rpartition("@")[2]
        raise RematchError(
            f"{shown!r} is not a host; write it as in example.org or localhost:5432, without `*`"
        )

    @property
    def ports(self) -> tuple[int, ...]:
        return (self.port,) if self.port else (80, 443)

    @property
    def is_local(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}" if self.port else host

    def __str__(self) -> str:
        return self.authority.removesuffix(":443")


def users_proxy(address: Address, scheme: str) -> SplitResult | None:
    """The proxy through which the user's own programs reach this address."""
    proxies = urllib.request.getproxies()
    url = proxies.get(scheme) or proxies.get("all")
    if not url or address.is_local or urllib.request.proxy_bypass(address.authority):
        return None
    return urlsplit(url if "://" in url else f"http://{url}")


class Proxy:
    """Serves the listening sockets that it is handed, until it is closed."""

    def __init__(self, allowed: Iterable[Address]) -> None:
        self._allowed = {Address(each.host, port) for each in allowed for port in each.ports}
        self.refused: list[Address] = []
        self._open: set[socket.socket] = set()
        self._closed = False

    @property
    def local(self) -> list[Address]:
        """The allowed addresses on this machine, which programs reach without asking a proxy."""
        return sorted(address for address in self._allowed if address.is_local)

    def serve(self, listener: socket.socket) -> None:
        self._accept(listener, self._answer)

    def forward(self, listener: socket.socket, address: Address) -> None:
        def relay(client: socket.socket) -> None:
            with _connect(address) as server, client.makefile("rb") as sent:
                _relay(client, sent, server)

        self._accept(listener, relay)

    def close(self) -> None:
        self._closed = True
        for each in list(self._open):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self, listener: socket.socket, handle: Callable[[socket.socket], None]) -> None:
        def use(connection: socket.socket, work: Callable[[socket.socket], None]) -> None:
            self._open.add(connection)
            with connection, suppress(OSError, ValueError, http.client.HTTPException):
                if not self._closed:
                    work(connection)
            self._open.discard(connection)

        def accept_all(listener: socket.socket) -> None:
            while True:
                in_background(use, listener.accept()[0], handle)

        in_background(use, listener, accept_all)

    def _answer(self, client: socket.socket) -> None:
        with client.makefile("rb") as sent:
            method, target, _ = sent.readline(_CHUNK).decode("ascii").split()
            headers = http.client.parse_headers(sent)
            try:
                address = Address.of(target)
            except RematchError:
                return _refuse(client, 400, "that is not an address")
            if address not in self._allowed:
                self.refused.append(address)
                return _refuse(client, 403, f"this run may not connect to {address}")
            if method != "CONNECT" and "Transfer-Encoding" in headers:
                return _refuse(client, 411, "a request without TLS needs a Content-Length")
            upstream = users_proxy(address, "https" if method == "CONNECT" else "http")
            try:
                server = _connect_to_proxy(upstream) if upstream else _connect(address)
            except OSError as error:
                return _refuse(client, 502, f"cannot connect to {address} ({error})")
            with server:
                if method == "CONNECT":
                    return _tunnel(client, sent, server, address, upstream)
                return _request(client, sent, server, _head(method, target, headers, upstream), headers)


def proxy_variables(port: int) -> dict[str, str]:
    url = f"http://127.0.0.1:{port}"
    variables = {"HTTP_PROXY": url, "HTTPS_PROXY": url, "NO_PROXY": "localhost,127.0.0.1,::1"}
    return variables | {name.lower(): value for name, value in variables.items()}


def unusable_proxy(addresses: Collection[Address]) -> str:
    """The kind of the user's proxy, such as socks5, if it is needed and is not an HTTP proxy."""
    proxies = (users_proxy(each, "http" if each.port == 80 else "https") for each in addresses)
    return next((each.scheme for each in proxies if each and each.scheme not in ("http", "https")), "")


def in_background(work: Callable[..., object], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _connect(address: Address) -> socket.socket:
    server = socket.create_connection((address.host, address.ports[0]), _SECONDS_TO_CONNECT)
    server.settimeout(None)
    return server


def _connect_to_proxy(url: SplitResult) -> socket.socket:
    server = _connect(Address(url.hostname or "", url.port or _PORTS.get(url.scheme)))
    if url.scheme == "https":
        return ssl.create_default_context().wrap_socket(server, server_hostname=url.hostname)
    return server


def _authorization(upstream: SplitResult | None) -> str:
    if not upstream or not upstream.username:
        return ""
    login = unquote(f"{upstream.username}:{upstream.password or ''}")
    return f"Proxy-Authorization: Basic {base64.b64encode(login.encode()).decode()}\r\n"


def _tunnel(
    client: socket.socket,
    sent: io.BufferedReader,
    server: socket.socket,
    address: Address,
    upstream: SplitResult | None,
) -> None:
    if upstream:
        to = address.authority
        server.sendall(f"CONNECT {to} HTTP/1.1\r\nHost: {to}\r\n{_authorization(upstream)}\r\n".encode())
        # Unbuffered, so that no byte of the tunnel is read with the reply.
        with server.makefile("rb", buffering=0) as reply:
            status = reply.readline(_CHUNK).decode("latin-1").strip()
            while reply.readline(_CHUNK).strip():
                pass
        # After a refusal the connection still leads to the user's proxy, which would connect anywhere.
        if status.split()[1:2] != ["200"]:
            return _refuse(client, 502, f"your proxy answered {status!r} for {address}")
    client.sendall(b"HTTP/1.1 200 Connected\r\n\r\n")
    return _relay(client, sent, server)


def _head(method: str, target: str, headers: http.client.HTTPMessage, upstream: SplitResult | None) -> bytes:
    """The request, written anew so that it can name no other host than the one that was checked."""
    url, host = urlsplit(target), Address.of(target).authority.removesuffix(":80")
    path = (url.path or "/") + (f"?{url.query}" if url.query else "")
    own = ("host", "connection", "content-length", "proxy-connection", "proxy-authorization")
    lines = [f"{method} {f'http://{host}' if upstream else ''}{path} HTTP/1.1", f"Host: {host}"]
    lines += [f"{key}: {' '.join(text.split())}" for key, text in headers.items() if key.lower() not in own]
    lines += [f"Content-Length: {_length(headers)}", "Connection: close"]
    return "\r\n".join([*lines, f"{_authorization(upstream)}\r\n"]).encode("latin-1")


def _length(headers: http.client.HTTPMessage) -> int:
    return max(0, int(headers.get("Content-Length", 0)))


def _request(
    client: socket.socket,
    sent: io.BufferedReader,
    server: socket.socket,
    head: bytes,
    headers: http.client.HTTPMessage,
) -> None:
    """Pass on one request only: a second one on the same connection could name another host."""
    server.sendall(head)
    left = _length(headers)
    while left and (data := sent.read1(min(left, _CHUNK))):
        server.sendall(data)
        left -= len(data)
    _copy(server.recv, client)


def _relay(client: socket.socket, sent: io.BufferedReader, server: socket.socket) -> None:
    replies = in_background(_copy, server.recv, client)
    _copy(sent.read1, server)
    replies.join()


def _copy(read: Callable[[int], bytes], to: socket.socket) -> None:
    with suppress(OSError):
        while data := read(_CHUNK):
            to.sendall(data)
    with suppress(OSError):
        to.shutdown(socket.SHUT_WR)


def _refuse(client: socket.socket, status: int, why: str) -> None:
    body = f"rematch: {why}\n".encode()
    head = f"HTTP/1.1 {status} {http.client.responses[status]}\r\nContent-Length: {len(body)}\r\n"
    client.sendall(f"{head}Connection: close\r\n\r\n".encode() + body)
