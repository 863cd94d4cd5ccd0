"""A web server on loopback that notes what it is asked for."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.heard.append(self.path)
        self.server.headers.append(self.headers)
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_CONNECT(self):
        self.do_GET()
        self.close_connection = False

    do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def listening(status=200):
    """It answers each request with that request's body. It forwards nothing, even when used as a proxy."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.heard, server.headers, server.status = [], [], status
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
