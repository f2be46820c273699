"""Listens: for the page, and privately for other commands while this process holds the embedded store."""

import io
import json
import secrets
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import waitress
from flask import Flask, Response, request
from prometheus_client import CollectorRegistry

from ontokom_kg.errors import InputError, OntokomError
from ontokom_kg.safe_writing import replacing
from ontokom_kg.store import Graphs, Store
from ontokom_kg.store.connect import ENDPOINT_FILE, connect
from ontokom_kg.store.embedded import EmbeddedStore
from ontokom_kg.web.access import has_token, is_loopback
from ontokom_kg.web.app import create_app
from ontokom_kg.web.backend import Backend
from ontokom_kg.web.pages.sparql import scratch
from ontokom_kg.workspace import Workspace

MIN_TOKEN = 16
MAX_BODY = 32 * 2**20  # each page has a lower limit of its own


@contextmanager
def _listening(app: Flask, host: str, port: int, **options: Any) -> Iterator[int]:
    try:
        server: Any = waitress.create_server(app, host=host, port=port, threads=6, ident="ontokom", **options)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error}. Choose another --port or --host.") from None

    def serve() -> None:
        with suppress(OSError, ValueError):  # its socket is closed under it at the end
            server.run()

    threading.Thread(target=serve, daemon=True).start()
    try:
        yield int(server.effective_port)
    finally:
        server.task_dispatcher.shutdown()
        server.close()


@contextmanager
def serving_page(backend: Backend, registry: CollectorRegistry) -> Iterator[str]:
    """Gives the page's address."""
    config = backend.workspace.config
    host = "127.0.0.1" if config.host == "localhost" else config.host
    if not is_loopback(host) and len(config.token.get_secret_value()) < MIN_TOKEN:
        raise InputError(
            f"Listening on {host} lets others in. Set ONTOKOM_TOKEN to a secret of {MIN_TOKEN} characters or more."
        )
    app, prefix = create_app(backend, registry), urlsplit(config.public_url).path.rstrip("/")
    with _listening(app, host, config.port, max_request_body_size=MAX_BODY, url_prefix=prefix) as port:
        yield f"http://{f'[{host}]' if ':' in host else host}:{port}{prefix}/"


@contextmanager
def lending_store(workspace: Workspace) -> Iterator[Callable[[], None]]:
    """Lends the embedded store if this process holds it. Call what it gives now and then, to take over from another."""
    folder, config = workspace.folder, workspace.config
    lent = bool(config.server)
    with ExitStack() as stack:

        def keep() -> None:
            nonlocal lent
            if not lent and not isinstance(workspace.store, EmbeddedStore):
                with suppress(OntokomError):
                    workspace.store = connect(folder, config)
            if not lent and isinstance(workspace.store, EmbeddedStore):
                lent, token = True, secrets.token_urlsafe(32)
                shutil.rmtree(scratch(workspace))  # snapshots that a crash left
                app = _private_endpoint(workspace.store, token)
                port = stack.enter_context(_listening(app, "127.0.0.1", 0, max_request_body_size=2**33))
                stack.callback((folder / ENDPOINT_FILE).unlink, missing_ok=True)
                with replacing(folder / ENDPOINT_FILE) as draft:
                    draft.touch(0o600)
                    draft.write_text(json.dumps({"port": port, "token": token}))

        keep()
        yield keep


def _private_endpoint(store: Store, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_FORM_MEMORY_SIZE=None, MAX_FORM_PARTS=None)

    @app.post("/sparql")
    def endpoint() -> Response:
        if not has_token(token):
            return Response(status=401)
        try:
            if request.mimetype == "application/sparql-update":
                store.update(request.get_data(as_text=True))
                return Response(status=204)
            graphs = Graphs(request.form.getlist("default-graph-uri"), request.form.getlist("named-graph-uri"))
            media = store.stream(request.form["query"], graphs, body := io.BytesIO())
        except OntokomError as error:
            return Response(
                str(error.__context__), 400 if isinstance(error, InputError) else 500, mimetype="text/plain"
            )
        return Response(body.getvalue(), mimetype=media)

    return app
