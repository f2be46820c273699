"""Puts the pages together."""

import secrets
from typing import Any

from flask import Flask, Response, jsonify, render_template, request
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from werkzeug.exceptions import HTTPException

from ontokom_kg.errors import OntokomError, StoreError
from ontokom_kg.graph.read.states import standing
from ontokom_kg.suggestions.kinds import kind_of
from ontokom_kg.web import access, hierarchy
from ontokom_kg.web.backend import Backend
from ontokom_kg.web.messages import counted, for_page
from ontokom_kg.web.pages import changes, concept, runs, sparql, terms, tree
from ontokom_kg.web.review import bulk, deciding, page
from ontokom_kg.workflows import wording
from ontokom_kg.workflows.reports import overdue

MAX_REQUEST = 2**20


def create_app(backend: Backend, registry: CollectorRegistry) -> Flask:
    app = Flask(__name__)
    app.config.update(BACKEND=backend, SECRET_KEY=secrets.token_hex(), SESSION_COOKIE_NAME="ontokom")
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST, SESSION_COOKIE_SAMESITE="Lax")
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(hierarchy=hierarchy, wording=wording, kind_of=kind_of, standing_of=standing)
    app.jinja_env.filters.update(counted=counted, for_page=for_page, number="{:,}".format, percent="{:.0%}".format)
    app.before_request(access.check)
    app.after_request(access.harden)
    app.context_processor(lambda: {"reviewer": access.reviewer(), "problem": backend.problem})
    for module in (page, deciding, bulk, tree, concept, terms, changes, runs, sparql):
        app.register_blueprint(module.pages)

    @app.get("/healthz")
    def health() -> tuple[Response, int]:
        late = overdue(backend.workspace)
        return jsonify(status="overdue" if late else "ok"), 503 if late else 200

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)

    @app.errorhandler(OntokomError)
    @app.errorhandler(HTTPException)
    def failure(error: Any) -> Any:
        code = getattr(error, "code", 503 if isinstance(error, StoreError) else 400)
        message = getattr(error, "description", for_page(str(error)))
        if code == 413:
            message = f"That is more than the limit of {(request.max_content_length or 0) // 2**20} MiB."
        if request.path == "/sparql" or code == 403 or "text/html" not in request.accept_mimetypes.values():
            return Response(f"{message}\n", code, mimetype="text/plain")
        return render_template("error.html", message=message), code

    return app
