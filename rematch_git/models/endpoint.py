"""One call to an OpenAI-compatible endpoint, such as Ollama's or llama.cpp's."""

import json
import os
import time
import urllib.request
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit

import msgspec

from rematch_git.core.errors import RematchError
from rematch_git.hosts.one_shot import Answer
from rematch_git.models.choice import Choice

LONGEST_REPLY = 2**20
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_REMEDIES = {
    401: "check the key that --key-env names",
    403: "check the key that --key-env names",
    404: "check the model's name, and that the URL ends as the server's docs say (often in /v1)",
}


class _Message(msgspec.Struct):
    content: str | None = None


class _Completion(msgspec.Struct):
    message: _Message


class _Usage(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Reply(msgspec.Struct):
    choices: list[_Completion]
    usage: _Usage | None = None


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """The key and the user's words go to the address that the user chose, and to no other."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def ask(choice: Choice, system: str, prompt: str, schema: dict[str, Any]) -> Answer:
    messages = [{"role": "system", "content": system}, {"role": "user", "content": prompt}]
    plain = {"model": choice.name, "messages": messages}
    shape = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
    status, body = _post(choice, plain | {"temperature": 0, "response_format": shape})
    # Not every server knows these two. It says so before any model has run.
    if status in (400, 422) and any(word in body for word in (b"temperature", b"response_format", b"schema")):
        status, body = _post(choice, plain)
    if status != 200:
        said = " ".join(body.decode(errors="replace").split())
        said = said.replace(key, "[secret]") if (key := _key(choice)) else said
        remedy = _REMEDIES.get(status, "check the server and the URL")
        raise RematchError(f"{choice.url} answered {status} ({said[:200]}); {remedy}")
    try:
        reply = msgspec.json.decode(body, type=_Reply)
        text = reply.choices[0].message.content
    except (ValueError, IndexError):
        raise RematchError(f"{choice.url} sent no chat completion; {_REMEDIES[404]}") from None
    usage = reply.usage or _Usage()
    return Answer(text or "", usage.prompt_tokens + usage.completion_tokens)


def _key(choice: Choice) -> str:
    if not choice.key_variable:
        return ""
    key = os.environ.get(choice.key_variable, "").strip()
    if not key or not (key.isascii() and key.isprintable()):
        raise RematchError(f"{choice.key_variable} holds no key; export it where you start your agent")
    return key


def _post(choice: Choice, request: dict[str, Any]) -> tuple[int, bytes]:
    url = f"{choice.url}".rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    headers = {"Content-Type": "application/json", "User-Agent": "rematch"}
    if key := _key(choice):
        headers["Authorization"] = f"Bearer {key}"
    proxies = urllib.request.ProxyHandler({} if urlsplit(url).hostname in _THIS_MACHINE else None)
    opener = urllib.request.build_opener(_NoRedirects, proxies)
    deadline = time.monotonic() + choice.timeout
    try:
        try:
            response = opener.open(
                urllib.request.Request(url, json.dumps(request).encode(), headers), timeout=choice.timeout
            )
        except HTTPError as refusal:
            response = refusal
        with response:
            body = b""
            while len(body) <= LONGEST_REPLY and (part := response.read1(2**16)):
                body += part
                if time.monotonic() > deadline:
                    raise TimeoutError
            return response.status, body
    except TimeoutError:
        raise RematchError(
            f"{choice.url} gave no answer in {choice.timeout} seconds; see `rematch model --timeout N`"
        ) from None
    except (OSError, HTTPException, UnicodeError) as error:
        cause = getattr(error, "reason", error)
        raise RematchError(f"cannot reach {choice.url} ({cause}); start it, or check the URL") from None
