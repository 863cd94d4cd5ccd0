"""Reads the reply of an OpenAI-compatible endpoint, and explains why if it holds no text."""

import re
from typing import Any

import msgspec

from rematch_git.base.errors import RematchError
from rematch_git.hosts.one_shot import Answer

_NO_CREDIT = "the account or key has no credit left; add some, or see `rematch model`"
_REMEDIES = {
    401: "check the key that --key-env names",
    402: _NO_CREDIT,
    403: "check the key that --key-env names",
    404: "check the model's name, and that the URL ends as the server's docs say (often in /v1)",
    429: "its rate limit is reached; try again later",
}
_MORE_CONTEXT = "give the model a larger context (Ollama: OLLAMA_CONTEXT_LENGTH=16384)"
# Ollama cuts a prompt to its context, or to half of it and a few tokens, and says so only in its own log.
_CUT_SIZES = frozenset(size + more for size in (1024, 2048, 4096) for more in (-1, 0, 1, 2, 3))
_MOST_CHARACTERS_PER_TOKEN = 4.5


class _Part(msgspec.Struct):
    type: str = "text"
    text: str | None = None
    refusal: str | None = None


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Completion(msgspec.Struct):
    message: _Message | None = None
    finish_reason: str | None = None
    error: Any = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Reply(msgspec.Struct):
    choices: list[_Completion] | None = None
    usage: _Usage | None = None
    error: Any = None


def answer_in(status: int, body: bytes, prompt_characters: int) -> Answer:
    """Return the model's answer, or raise.

    The caller puts the endpoint's address before the error's message.
    """
    if status != 200:
        raise RematchError(
            f"answered {status} ({_line(body.decode(errors='replace'))}); {_remedy(status, body)}"
        )
    try:
        reply = msgspec.json.decode(body, type=_Reply)
    except ValueError:
        reply = _Reply()
    first = reply.choices[0] if reply.choices else _Completion()
    if error := reply.error or first.error or (first.finish_reason == "error" and "no cause given"):
        fields = error if isinstance(error, dict) else {}
        code = fields["code"] if isinstance(fields.get("code"), int) else 500
        raise RematchError(
            f"reported an error ({_line(fields.get('message') or error)}); {_remedy(code, body)}"
        )
    if first.finish_reason == "content_filter":
        raise RematchError("withheld the reply by its content filter; try another model")
    if not first.message:
        raise RematchError(f"sent no chat completion; {_REMEDIES[404]}")
    content = first.message.content
    parts = content if isinstance(content, list) else [_Part(text=content)]
    if refusal := first.message.refusal or next((part.refusal for part in parts if part.refusal), None):
        raise RematchError(f"sent the model's refusal ({_line(refusal)}); try another model")
    usage = reply.usage or _Usage()
    read = usage.prompt_tokens or 0
    if read in _CUT_SIZES and prompt_characters > _MOST_CHARACTERS_PER_TOKEN * read:
        raise RematchError(f"read only {read:,} tokens of the prompt; {_MORE_CONTEXT}")
    if first.finish_reason == "length":
        raise RematchError(f"cut the reply off at its token limit; {_MORE_CONTEXT}")
    text = "".join(part.text or "" for part in parts if part.type in ("text", "output_text"))
    return Answer(text, read + (usage.completion_tokens or 0))


def lacks_credit(body: bytes) -> bool:
    """Whether the account is out of credit. OpenAI reports that as a 429, but waiting does not help."""
    return b"insufficient_quota" in body


def _remedy(status: int, body: bytes) -> str:
    if lacks_credit(body):
        return _NO_CREDIT
    if b"content_filter" in body:
        return "its content filter refused the prompt; try another model"
    if re.search(rb"context[ _](?:length|size|window)", body):
        return f"the prompt is too long for it; {_MORE_CONTEXT}"
    return _REMEDIES.get(status, "try again later" if status >= 500 else "check the server and the URL")


def _line(said: object) -> str:
    return " ".join(str(said).split())[:200]
