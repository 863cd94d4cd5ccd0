"""Hindsight's real server and its PostgreSQL on loopback, with a scripted model."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.real_hosts.drivers.base import PATIENCE, Program, eventually
from tests.real_hosts.drivers.opencode import WITHOUT_PROXY, free_port

TOKEN = "dummy"


class _Model(BaseHTTPRequestHandler):
    """It extracts each sentence between « and », and answers a reflection with `server.summary`."""

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = self._embeddings(body) if self.path.endswith("/embeddings") else self._completion(body)
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        data = json.dumps({"id": "1", "model": body["model"], "usage": usage, **reply}).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def _embeddings(self, body):
        texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
        vectors = ([1.0 + (zlib.crc32(text.encode()) % 384 == n) for n in range(384)] for text in texts)
        return {"data": [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)]}

    def _completion(self, body):
        """One object serves every request: to extract facts, to search, and to answer."""
        said = dict.fromkeys(re.findall("«(.*?)»", json.dumps(body["messages"], ensure_ascii=False)))
        about = {"when": "N/A", "where": "N/A", "who": "user", "why": "It broke once.", "fact_type": "world"}
        facts = [{"what": what, **about} for what in said]
        summary = self.server.summary
        reply = {"facts": facts, "query": "conventions", "answer": summary, "markdown": summary}
        message = {"role": "assistant", "content": json.dumps(reply)}
        return {"choices": [{"index": 0, "finish_reason": "stop", "message": message}]}


@contextlib.contextmanager
def _postgres(prefix):
    # PostgreSQL refuses to run as root, and pytest's folders are closed to other users.
    user = "nobody" if os.getuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        program = shutil.copy(next(prefix.glob("lib/*/site-packages/pg0/bin/pg0")), folder)
        if user:
            shutil.chown(folder, user)
        how = {"env": {"HOME": folder, "PATH": os.defpath}, "cwd": folder, "user": user, "timeout": PATIENCE}
        port = free_port()
        try:
            start = [program, "start", "--port", str(port), "--config", f"unix_socket_directories={folder}"]
            subprocess.run(start, check=True, stdout=subprocess.DEVNULL, **how)
            yield f"postgresql://postgres:postgres@127.0.0.1:{port}/postgres"
        finally:
            subprocess.run([program, "stop"], stdout=subprocess.DEVNULL, **how)


@contextlib.contextmanager
def hindsight_server(prefix, home, summary):
    """Yields its address. `summary` is what the model writes into every mental model."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Model) as model, _postgres(prefix) as database:
        model.summary = summary
        threading.Thread(target=model.serve_forever, daemon=True).start()
        port, model_url = free_port(), f"http://127.0.0.1:{model.server_port}/v1"
        settings = {
            "HOST": "127.0.0.1",
            "PORT": str(port),
            "DATABASE_URL": database,
            "LLM_PROVIDER": "openai",
            "LLM_MODEL": "scripted",
            "LLM_API_KEY": "dummy",
            "LLM_BASE_URL": model_url,
            "EMBEDDINGS_PROVIDER": "openai",
            "EMBEDDINGS_OPENAI_MODEL": "scripted",
            "EMBEDDINGS_OPENAI_BASE_URL": model_url,
            "RERANKER_PROVIDER": "rrf",
            "ENABLE_OBSERVATIONS": "false",
            "TENANT_EXTENSION": "hindsight_api.extensions.builtin.tenant:ApiKeyTenantExtension",
            "TENANT_API_KEY": TOKEN,
        }
        environment = {f"HINDSIGHT_API_{name}": value for name, value in settings.items()}
        environment |= {"HOME": str(home), "PATH": os.defpath, "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
        server = Program([prefix / "bin/hindsight-api"], home, environment)
        url = f"http://127.0.0.1:{port}"
        try:
            eventually(lambda: _is_up(server, url), server.describe)
            yield url
        finally:
            server.kill()
            model.shutdown()


def _is_up(server, url):
    assert server.process.poll() is None, server.describe()
    with contextlib.suppress(OSError), WITHOUT_PROXY.open(f"{url}/health", timeout=PATIENCE):
        return True
    return False
