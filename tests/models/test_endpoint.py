import json
import time
from email.utils import formatdate

import pytest

from rematch_git.base.errors import RematchError
from rematch_git.models.choice import Choice
from rematch_git.models.endpoint import ask
from tests.learning.endpoint import Endpoint


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr("rematch_git.models.endpoint.time.sleep", (taken := []).append)
    return taken


@pytest.fixture
def server(pauses):
    with Endpoint() as server:
        yield server


def asked(server, *replies, query="", system="", **settings):
    waiting = iter(replies)
    server.check = lambda _: next(waiting)
    return ask(Choice("openai", "small", server.url + query, **settings), system, "{}", {}).text


def completion(usage=None, **choice):
    return 200, json.dumps({"choices": [{"message": {"content": "{"}} | choice], "usage": usage}), {}


@pytest.mark.parametrize("status", [429, 500, 529])
def test_a_busy_server_is_asked_again_after_the_wait_that_it_names(server, pauses, status):
    assert asked(server, (status, "", {"retry-after": "7"}), (status, "", {}), "fine") == "fine"
    assert pauses == [7, 1]


def test_the_wait_may_be_a_date(server, pauses):
    asked(server, (503, "", {"retry-after": formatdate(time.time() + 100, usegmt=True)}), "fine")
    assert 0 < pauses[0] <= 100


@pytest.mark.parametrize(
    ("reply", "requests", "cause"),
    [
        ((503, "", {"retry-after": "soon"}), 3, "503.*try again later"),
        ((429, "", {"retry-after": "600"}), 1, "rate limit"),
        ((429, '{"error": {"type": "insufficient_quota"}}', {}), 1, "no credit"),
        ((400, '{"error": {"code": "content_filter"}}', {}), 1, "content filter refused the prompt"),
        ((400, '{"error": {"code": "context_length_exceeded"}}', {}), 1, "prompt is too long"),
        ((402, "", {}), 1, "no credit"),
        ((200, '{"error": {"code": 502, "message": "provider down"}}', {}), 1, r"error \(provider down\)"),
        (completion(error={"message": "provider down"}), 1, r"error \(provider down\)"),
        (completion(message={"content": None, "refusal": "I cannot."}), 1, r"refusal \(I cannot.\)"),
        (completion(finish_reason="content_filter"), 1, "content filter"),
        (completion(finish_reason="length"), 1, "cut the reply off"),
        ((200, "<html>", {}), 1, "no chat completion"),
    ],
)
def test_a_failure_names_its_cause_and_is_retried_only_if_waiting_can_help(server, reply, requests, cause):
    with pytest.raises(RematchError, match=cause):
        asked(server, *[reply] * 5)
    assert len(server.requests) == requests


def test_a_prompt_that_the_server_cut_in_silence_is_told(server):
    cut = completion({"prompt_tokens": 2048})
    assert asked(server, cut, system="word " * 1600) == "{"
    with pytest.raises(RematchError, match=r"only 2,048 tokens.*OLLAMA_CONTEXT_LENGTH"):
        asked(server, cut, system="word " * 2400)


def test_content_may_be_a_list_of_parts(server):
    parts = [
        {"type": "thinking", "thinking": []},
        {"type": "text", "text": "fi"},
        {"type": "text", "text": "ne"},
    ]
    assert asked(server, completion(message={"content": parts})) == "fine"


def test_each_option_is_dropped_only_when_it_is_refused(server):
    asked(server, (400, "Unsupported value: 'temperature'", {}), (400, "no json_schema here", {}), "fine")
    sent = [sorted(request.keys() - {"model", "messages"}) for request in server.requests]
    assert sent == [["response_format", "temperature"], ["response_format"], []]


def test_azure_gets_its_api_version_and_its_key_header(server, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "open-sesame")
    server.path += "?api-version=2024-10-21"
    assert asked(server, "fine", query="?api-version=2024-10-21", key_variable="SHOP_KEY") == "fine"
    assert server.headers[0]["api-key"] == "open-sesame"
    with pytest.raises(RematchError, match="no query but api-version"):
        asked(server, query="?api-version=1&key=open-sesame")
