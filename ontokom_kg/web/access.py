"""Who may use the page, and as whom."""

import hmac
import ipaddress
from urllib.parse import unquote, urlsplit

from flask import Response, abort, request

from ontokom_kg.web.desk import desk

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


def check() -> Response | None:
    token = desk().workspace.config.token.get_secret_value()
    # Another site's name can be made to point at this machine. Such a site would not have the token.
    if not token and not is_loopback(urlsplit(f"//{request.host}").hostname or ""):
        abort(403, "This page answers only as localhost. To use another name, set ONTOKOM_TOKEN.")
    origin = request.headers.get("Origin")
    foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    acting = request.method not in ("GET", "HEAD") or "query" in request.args
    if (origin and origin.partition("://")[2] != request.host) or (foreign and acting):
        abort(403, "Requests from other sites are refused.")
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
    name = unquote(request.cookies.get("reviewer", "")) or (given and given.username) or desk().workspace.person
    return " ".join(name.split())[:100]
