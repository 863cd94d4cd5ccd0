"""Asking the chosen model. Data goes out without secrets, and a reply must fit its schema."""

import json
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from importlib import resources
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from rematch_git.base.errors import RematchError
from rematch_git.base.private_text import private
from rematch_git.base.secrets import redact
from rematch_git.hosts import setups
from rematch_git.hosts.one_shot import Answer
from rematch_git.models import endpoint
from rematch_git.models.call_log import CallLog
from rematch_git.models.choice import OPENAI, Choice
from rematch_git.sessions.steps import ToolCall
from rematch_git.shipped_files import SKILL

_OBJECT_START = re.compile(r'\{\s*"')
_MAIL_ADDRESS = re.compile(r"(?<![\w.+-])(?!git@)[\w.+-]+@(?:[\w-]+\.)+[A-Za-z]{2,}\b")


class BadReply(RematchError):
    """The model answered, but not in the form that it was asked for."""


@dataclass(frozen=True)
class Model:
    choice: Choice
    log: CallLog
    clock: Callable[[], datetime]

    def ask(
        self, purpose: str, data: Mapping[str, object], session: str = "", *, package: str = __package__
    ) -> dict[str, Any]:
        """Ask the model, and return its checked reply.

        `purpose` names the instructions and schema in `package`'s `prompts`.

        `data` is sent apart from the instructions, so that it cannot pass for them.
        """
        system, schema = _shipped(package, f"{purpose}.md"), json.loads(_shipped(package, f"{purpose}.json"))
        system = system.replace("{forms}\n", _shipped(__package__, "forms.md"))
        system = system.replace("{advice}\n", SKILL.read_text(encoding="utf-8").rpartition("\n## ")[2])
        prompt = json.dumps(_sendable(data), ensure_ascii=False)
        call = self.log.start(purpose, str(self.choice), session, self.clock(), self.choice.daily_calls)
        started, tokens = time.monotonic(), 0
        try:
            answer = self._answer(system, prompt, schema)
            tokens = answer.tokens
            reply = _validated(answer.text, schema)
        except RematchError as error:
            cause = redact("".join(c for c in str(error) if c.isprintable()))
            self.log.finish(call, tokens, time.monotonic() - started, cause)
            raise type(error)(cause) from None
        self.log.finish(call, tokens, time.monotonic() - started, "ok")
        return reply

    def _answer(self, system: str, prompt: str, schema: dict[str, Any]) -> Answer:
        choice = self.choice
        if choice.backend == OPENAI:
            return endpoint.ask(choice, system, prompt, schema)
        return setups.ask(choice.backend, system, prompt, model=choice.name, timeout=choice.timeout)


def as_sent(text: str) -> str:
    """Remove secrets, home folders and email addresses, so that a model cannot copy them into an entry."""
    return _MAIL_ADDRESS.sub("[address]", private(text)).encode(errors="replace").decode()


def excerpt(text: str, length: int) -> str:
    """Shorten a text to its two ends.

    Secrets are removed first, because half of one would not be recognised.
    """
    text = as_sent(text)
    tail = length // 3
    return text if len(text) <= length else f"{text[: length - tail]} […] {text[-tail:]}"


def call_line(call: ToolCall, length: int) -> str:
    """A tool call for a model to read."""
    if call.command:
        return excerpt(call.command, length)
    if not call.edits:
        return call.tool
    paths = ", ".join(edit.path for edit in call.edits[:4])
    return f"edit {paths}" + (f", adding: {excerpt(call.added, length)}" if call.added else "")


def _sendable(value: object) -> object:
    if isinstance(value, Mapping):
        return {name: _sendable(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [_sendable(part) for part in value]
    return as_sent(value) if isinstance(value, str) else value


def _validated(text: str, schema: dict[str, Any]) -> dict[str, Any]:
    """Return the first JSON object in the reply that fits the schema.

    Models often put other text around it.
    """
    text = text.rpartition("</think>")[2]
    cause = None
    for start in list(_OBJECT_START.finditer(text))[:20]:
        with suppress(ValueError, RecursionError):
            reply: dict[str, Any] = json.JSONDecoder().raw_decode(text, start.start())[0]
            fault = best_match(Draft202012Validator(schema).iter_errors(reply))
            if fault is None:
                return reply
            cause = cause or f"{fault.json_path} fails the schema's `{fault.validator}`"
    raise BadReply(f"the model's reply is unusable ({cause or 'no JSON'}); a larger model may do better")


def _shipped(package: str, name: str) -> str:
    return resources.files(package).joinpath("prompts", name).read_text(encoding="utf-8")
