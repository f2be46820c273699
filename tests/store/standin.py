"""A SPARQL server that is not Jena: Oxigraph on loopback. As Virtuoso, it can cap rows and lack transactions."""

import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

from ontokom_kg import StoreError
from ontokom_kg.store import Graphs
from ontokom_kg.store.embedded import EmbeddedStore


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, text = self.server, self.rfile.read(int(self.headers["Content-Length"])).decode()
        server.requests += 1
        if "update" in self.headers["Content-Type"]:
            try:
                for part in [text] if server.has_transactions else text.split(";"):
                    server.store.update(part)
            except StoreError:
                return self._reply({}, b"", 500)
            return self._reply({}, b"")
        form = parse_qs(text)
        graphs = Graphs(form.get("default-graph-uri", ()), form.get("named-graph-uri", ()))
        headers = {"Content-Type": server.store.stream(form["query"][0], graphs, body := io.BytesIO())}
        answer = json.loads(body.getvalue())
        if server.cap and len(answer.get("results", {}).get("bindings", ())) >= server.cap:
            del answer["results"]["bindings"][server.cap :]
            headers |= {"X-SPARQL-MaxRows": server.cap} if server.tells else {}
        return self._reply(headers, json.dumps(answer).encode())

    def _reply(self, headers, body, status=200):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.store, self.url = EmbeddedStore(), f"http://127.0.0.1:{self.server_port}/ds"
        self.cap, self.tells, self.requests = None, False, 0
        self.has_transactions = True
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
