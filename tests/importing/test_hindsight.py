"""Hindsight's own client against a stand-in, whose replies it checks by the published API description."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from rematch_git import importing
from rematch_git.hosts.omp.hindsight_bank import bank_for
from rematch_git.importing.proposing import import_lessons
from rematch_git.importing.sources import harvest
from rematch_git.rules.files.project import Project
from tests.hosts.transcript_files import write

FACT = "Run the migrations before the tests."


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        address, server = urlsplit(self.path), self.server
        server.asked.append((address.path, self.headers["authorization"]))
        limit, offset = (int(parse_qs(address.query)[key][0]) for key in ("limit", "offset"))
        items = server.models if address.path.endswith("mental-models") else server.memories
        page = {
            "items": items[offset : offset + limit],
            "total": len(items),
            "limit": limit,
            "offset": offset,
        }
        data = server.body or json.dumps(page).encode()
        self.send_response(server.status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


@pytest.fixture
def server(home):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(asked=[], models=[], memories=[], status=200, body=b"")
        server.url = f"http://127.0.0.1:{server.server_port}"
        configure(home, apiUrl=server.url, apiToken="dummy")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def configure(home, **settings):
    write(
        home / ".omp/agent/config.yml",
        json.dumps({"memory": {"backend": "hindsight"}, "hindsight": settings}),
    )


def memory(text, **more):
    return {"id": "1", "text": text, "fact_type": "world", "tags": ["project:shop"], **more}


def model(name, content, *tags):
    return {"id": name, "bank_id": "omp", "name": name, "content": content, "tags": tags}


def harvested(tmp_path, *sources):
    return harvest(Project(tmp_path / "Shop"), sources, tmp_path)


def test_this_projects_memories_and_mental_models_are_proposed_once(shop, server):
    server.memories += [
        memory(f"{FACT} | When: Friday | Involving: Sam | It broke once."),
        memory("Count lines with `git ls-files | wc -l`.", tags=[]),
        memory("Deploy the blog on Fridays.", tags=["project:blog"]),
        memory("Install packages with yarn.", state="invalidated"),
    ]
    server.models += [
        model("conventions", "- Keep prices in whole cents.\n- Name tables in the plural.", "project:shop"),
        model("blog", "- Write posts in British English.", "project:blog"),
        model("new", "Generating content..."),
    ]

    first, again = (import_lessons(shop.repo, ["hindsight"]) for _ in range(2))

    assert [(lesson.outcome, lesson.source, lesson.text) for lesson in first.lessons] == [
        ("proposed", "omp Hindsight mental model conventions", "Keep prices in whole cents."),
        ("proposed", "omp Hindsight mental model conventions", "Name tables in the plural."),
        ("proposed", "omp Hindsight memories", FACT),
        ("proposed", "omp Hindsight memories", "Count lines with `git ls-files | wc -l`."),
    ]
    assert {lesson.outcome for lesson in again.lessons} == {"known"}
    assert {token for _, token in server.asked} == {"Bearer dummy"}


@pytest.mark.parametrize("sources", [[], ["omp"]])
def test_the_server_is_asked_only_when_it_is_named(tmp_path, server, sources):
    harvested(tmp_path, *sources)
    assert server.asked == []


def test_of_a_large_bank_the_first_pages_are_read_and_that_is_said(tmp_path, server):
    server.memories += [memory(f"Fact {n}.") for n in range(5000)]
    found = harvested(tmp_path, "hindsight")
    assert [lesson.text for _, lesson in found.lessons] == [f"Fact {n}." for n in range(1000)]
    assert "newest 1,000" in found.notes[0]
    assert len(server.asked) < 10


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (401, b"{}", "apiToken"),
        (404, b"{}", "has the bank omp"),
        (500, b"{}", "answered 500"),
        (200, b"<html>", "does not answer as Hindsight does"),
        (200, b'{"items": 3}', "does not answer as Hindsight does"),
    ],
)
def test_a_servers_refusal_is_one_line_without_the_token(tmp_path, server, status, body, words):
    server.status, server.body = status, body
    (problem,) = harvested(tmp_path, "hindsight").problems
    assert words in problem
    assert "dummy" not in problem


def test_a_server_that_is_down_is_named(tmp_path, server):
    server.shutdown()
    server.server_close()
    assert f"cannot reach {server.url}" in harvested(tmp_path, "hindsight").problems[0]


def test_without_the_client_the_extra_is_named(tmp_path, server, monkeypatch):
    monkeypatch.delitem(sys.modules, "rematch_git.importing.hindsight", raising=False)
    monkeypatch.delattr(importing, "hindsight", raising=False)
    monkeypatch.setitem(sys.modules, "hindsight_client", None)
    assert "rematch-git[hindsight]" in harvested(tmp_path, "hindsight").problems[0]


def test_a_repository_cannot_choose_the_server(tmp_path, server, home):
    write(tmp_path / "Shop/.omp/config.yml", json.dumps({"hindsight": {"apiUrl": f"{server.url}/other"}}))
    assert "names a server of its own" in harvested(tmp_path, "hindsight").problems[0]
    assert server.asked == []


@pytest.mark.parametrize(
    ("settings", "variables", "bank", "tag"),
    [
        ({}, "", "omp", "project:shop"),
        ({"scoping": "global", "bankId": "ours", "bankIdPrefix": "team"}, "", "team-ours", None),
        ({"bankId": "ours"}, "HINDSIGHT_BANK_ID='mine'\nHINDSIGHT_SCOPING=per-project", "mine-shop", None),
    ],
)
def test_the_bank_is_the_one_that_omp_would_use(tmp_path, home, settings, variables, bank, tag):
    configure(home, **settings)
    write(home / ".omp/.env", variables)
    found = bank_for(tmp_path / "Shop", tmp_path / "linked")
    assert (found.id, found.tag) == (bank, tag)
