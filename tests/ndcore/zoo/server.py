"""A loopback server of one zoo. The first part of a request's path says how it misbehaves."""

import threading
from collections import Counter
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        _, manner, path = unquote(self.path.partition("?")[0]).split("/", 2)
        self.server.requests[path] += 1
        with suppress(OSError):
            self._answer(manner, path, (self.server.folder / path).read_bytes())

    def _answer(self, manner, path, body):
        elsewhere = {
            "moved": f"/sound/{path}",
            "loop": f"/loop/{path}",
            "to-file": (self.server.folder / path).as_uri(),
            "to-plain": f"{self.server.plain}/sound/{path}",
        }
        half = len(body) // 2
        match manner, path.rpartition("/")[2]:
            case _ if manner in elsewhere:
                self._send(302, b"", {"Location": elsewhere[manner]})
            case "private", _ if not self.path.endswith("?token=1"):
                self._send(403, b"")
            case ("404", "graph.safetensors") | ("500", "index.json"):
                self._send(int(manner), b"sorry")
            case "silent", _:
                pass
            case ("dropped", "graph.safetensors") | ("dropped-index", "index.json"):
                self._send(200, body[:half], {"Content-Length": len(body)})
            case "cut", "graph.safetensors":
                self._send(200, body[:half])
            case "flipped", "graph.safetensors":
                self._send(200, body[:-1] + bytes([body[-1] ^ 1]))
            case "stalled", "graph.safetensors":
                self._send(200, body[:half], {"Content-Length": len(body)})
                self.server.stalling.set()
                self.server.ending.wait()
            case "endless", "graph.safetensors":
                self._send(200, body, {"Content-Length": 1 << 50})
                while True:
                    self.wfile.write(bytes(1 << 16))
            case _:
                self._send(200, body)

    def _send(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), "Connection": "close", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serving(folder, tls=None, plain=None):
    """`tls` is an SSLContext, and `plain` the address to which `to-plain` redirects."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.folder, server.plain, server.requests = folder, plain, Counter()
        server.stalling, server.ending = threading.Event(), threading.Event()
        server.address = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.ending.set()
            server.shutdown()
