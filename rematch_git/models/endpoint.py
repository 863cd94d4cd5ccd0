"""One call to an OpenAI-compatible endpoint, such as Ollama's or llama.cpp's."""

import json
import os
import re
import time
import urllib.request
from email.message import Message
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlsplit

from rematch_git.base.errors import RematchError
from rematch_git.hosts.one_shot import Answer
from rematch_git.models.choice import Choice
from rematch_git.models.completions import answer_in, lacks_credit

LONGEST_REPLY = 2**20
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_RETRIES = 2
_FIRST_PAUSE = 0.5  # seconds, where the server names none
# Some servers refuse these two options before running the model. Their error then contains one of these
# words.
_OPTIONAL = {"temperature": (b"temperature",), "response_format": (b"response_format", b"schema")}


class _Response(NamedTuple):
    status: int
    body: bytes
    headers: Message


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Refuses redirects, so that the key and the user's words go only to the address that the user chose."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def ask(choice: Choice, system: str, prompt: str, schema: dict[str, Any]) -> Answer:
    messages = [{"role": "system", "content": system}, {"role": "user", "content": prompt}]
    shape = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
    request = {"model": choice.name, "messages": messages, "temperature": 0, "response_format": shape}
    deadline = time.monotonic() + choice.timeout
    status, body, _ = _post_patiently(choice, request, deadline)
    while status in (400, 422) and (refused := _refused_option(request, body)):
        del request[refused]
        status, body, _ = _post_patiently(choice, request, deadline)
    if status != 200 or b'"error"' in body:
        body = body.replace(key.encode(), b"[secret]") if (key := _key(choice)) else body
    try:
        return answer_in(status, body, len(system) + len(prompt))
    except RematchError as error:
        raise RematchError(f"{choice.url} {error}") from None


def _refused_option(request: dict[str, Any], body: bytes) -> str | None:
    named = (name for name, signs in _OPTIONAL.items() if any(sign in body.lower() for sign in signs))
    return next((name for name in named if name in request), None)


def _post_patiently(choice: Choice, request: dict[str, Any], deadline: float) -> _Response:
    """Post the request, and retry if the server is busy, unless the wait would pass the deadline."""
    response = _post(choice, request, deadline)
    for retry in range(_RETRIES):
        if not (response.status == 429 or response.status >= 500) or lacks_credit(response.body):
            break
        pause = _pause_named(response.headers)
        pause = _FIRST_PAUSE * 2**retry if pause is None else max(pause, 0)
        if time.monotonic() + pause >= deadline:
            break
        time.sleep(pause)
        response = _post(choice, request, deadline)
    return response


def _pause_named(headers: Message) -> float | None:
    """Return the seconds to wait according to Retry-After, which holds either seconds or a date."""
    named = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", named):
        return float(named)
    try:
        return parsedate_to_datetime(named).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None


def _key(choice: Choice) -> str:
    if not choice.key_variable:
        return ""
    key = os.environ.get(choice.key_variable, "").strip()
    if not key or not (key.isascii() and key.isprintable()):
        raise RematchError(f"{choice.key_variable} holds no key; export it where you start your agent")
    return key


def _post(choice: Choice, request: dict[str, Any], deadline: float) -> _Response:
    address, mark, query = f"{choice.url}".partition("?")
    url = address.rstrip("/").removesuffix("/chat/completions") + f"/chat/completions{mark}{query}"
    headers = {"Content-Type": "application/json", "User-Agent": "rematch"}
    if key := _key(choice):
        headers["Authorization"] = f"Bearer {key}"
        if query:  # Azure's dated API takes a key in a header of its own, and only a token as the bearer
            headers["api-key"] = key
    proxies = urllib.request.ProxyHandler({} if urlsplit(url).hostname in _THIS_MACHINE else None)
    opener = urllib.request.build_opener(_NoRedirects, proxies)
    try:
        try:
            response = opener.open(
                urllib.request.Request(url, json.dumps(request).encode(), headers),
                timeout=max(deadline - time.monotonic(), 0.1),
            )
        except HTTPError as refusal:
            response = refusal
        with response:
            body = b""
            while len(body) <= LONGEST_REPLY and (part := response.read1(2**16)):
                body += part
                if time.monotonic() > deadline:
                    raise TimeoutError
            return _Response(response.status, body, response.headers)
    except TimeoutError:
        raise RematchError(
            f"{choice.url} gave no answer in {choice.timeout} seconds; see `rematch model --timeout N`"
        ) from None
    except (OSError, HTTPException, UnicodeError) as error:
        cause = getattr(error, "reason", error)
        raise RematchError(f"cannot reach {choice.url} ({cause}); start it, or check the URL") from None
