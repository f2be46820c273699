"""Who may use the page, and as whom."""

import hmac
import ipaddress
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from flask import Response, abort, request

from ontokom_kg.web.backend import backend
from ontokom_kg.workspace import Workspace

NAME_COOKIE = "ontokom_reviewer"  # which page.js sets while the name is typed
LONGEST_NAME = 100
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def has_token(token: str) -> bool:
    """As a bearer token, or as the password of basic auth, which is how a browser asks for it."""
    given = request.authorization
    return bool(given) and hmac.compare_digest(str(given and (given.token or given.password)).encode(), token.encode())


def _origin(url: str) -> str:
    """As a browser sends it."""
    parts = urlsplit(url.lower())
    return url and f"{parts.scheme}://{parts.netloc.removesuffix(':443' if parts.scheme == 'https' else ':80')}"


def check() -> Response | None:
    config = backend().workspace.config
    token, public = config.token.get_secret_value(), urlsplit(config.public_url)
    host = urlsplit(f"//{request.host}").hostname or ""
    # Another site's name can be made to point at this machine. Such a site would not have the token.
    if not token and not is_loopback(host) and host != public.hostname:
        abort(403, "This page answers only as localhost. To use another name, set `public_url` or ONTOKOM_TOKEN.")
    origin = request.headers.get("Origin")
    is_own = not origin or origin.partition("://")[2] == request.host or origin == _origin(config.public_url)
    foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    acting = request.method not in ("GET", "HEAD") or "query" in request.args
    if not is_own or (foreign and acting):
        abort(403, "Requests from other sites are refused. Behind a proxy, set `public_url` to the page's address.")
    if token and request.path != "/healthz" and not has_token(token):
        message = "Give your name, and the token as the password."
        return Response(message, 401, {"WWW-Authenticate": 'Basic realm="Onto.KOM KG", charset="UTF-8"'}, "text/plain")
    return None


def harden(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def reviewer() -> str:
    given = request.authorization
    typed = unquote(request.cookies.get(NAME_COOKIE, "")).strip()
    return " ".join((typed or (given and given.username) or backend().workspace.person).split())[:LONGEST_NAME]


def reviewers_workspace() -> Workspace:
    """For a workflow that signs its run with the `reviewer` setting."""
    workspace = backend().workspace
    return replace(workspace, config=workspace.config.model_copy(update={"reviewer": reviewer()}))
