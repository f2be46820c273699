"""Any SPARQL 1.1 server, by URL. This is the only file that uses SPARQLWrapper."""

import http.client
import io
import shutil
import urllib.request
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from email.message import Message
from functools import cached_property
from typing import IO, Any, TypeVar
from urllib.error import HTTPError

import pyoxigraph as ox
import stamina
from SPARQLWrapper import INSERT, POST, POSTDIRECTLY, SELECT, SPARQLWrapper

from ontokom_kg.errors import InputError, OntokomError, StoreError
from ontokom_kg.store import DEFAULT_GRAPH, WHOLE, Answer, GraphName, Graphs
from ontokom_kg.store.row_cap import RowCap

T = TypeVar("T")

# A cut JSON answer fails to parse. A cut CSV or TSV answer would pass for a whole one.
ACCEPT = "application/sparql-results+json, application/rdf+xml;q=0.9, text/turtle;q=0.5"
NEXT_STEP = {
    401: "Check `user` and ONTOKOM_PASSWORD.",
    403: "Check `user` and ONTOKOM_PASSWORD, and that this user may do that.",
    404: "Check the URL: it should be a dataset's, such as http://localhost:3030/ds.",
}
VIRTUOSO_TIME_OUT = "S1TAT"  # comes with a 200 and the rows found so far
stamina.instrumentation.set_on_retry_hooks([])


class _PassingError(StoreError):
    """A failure that another try may not meet."""


class _NoRedirect(urllib.request.HTTPRedirectHandler):
    """Following one would drop an update and hand the password to another host."""

    def redirect_request(self, *_: Any) -> None:
        return None


class _Client(SPARQLWrapper):
    """SPARQLWrapper, less its two traps. It encodes a request, and we send it."""

    is_update = False

    def setQuery(self, query: Any) -> None:
        """Sets the text, and guesses no type: an IRI can fool the regex that SPARQLWrapper guesses by."""
        self.queryString, self.queryType = query, INSERT if self.is_update else SELECT

    def request(self) -> urllib.request.Request:
        """What `query()` would send. That call follows redirects, and only a process-wide opener could stop it."""
        return self._createRequest()


@dataclass(frozen=True)
class RemoteStore:
    query_url: str
    update_url: str
    user: str = ""
    password: str = field(default="", repr=False)
    timeout: float = 120
    retries: int = 3
    is_own: bool = False  # a daemon of ours on this machine, which needs no proxy and caps no answer
    server_timeout: int = 0  # seconds after which Fuseki is to end a query, which it does not do when we hang up

    def query(self, text: str, graphs: Graphs = WHOLE) -> Answer:
        headers, answer = self._retried(lambda: self._ask(text, graphs, io.BytesIO()))
        self._refuse_capped(headers, len(answer.rows))
        return answer

    def stream(self, text: str, graphs: Graphs, out: IO[bytes]) -> str:
        headers, answer = self._ask(text, graphs, out)
        self._refuse_capped(headers, len(answer.rows))
        return headers.get_content_type()

    def update(self, text: str) -> None:
        self._retried(lambda: self._update(text, self.timeout))

    def add(self, quads: Sequence[ox.Quad], home: GraphName = DEFAULT_GRAPH) -> None:
        graphs = defaultdict(list)
        for quad in quads:
            graphs[quad.graph_name].append(f"{quad.triple} .\n")
        placed = ((home if name == DEFAULT_GRAPH else name, "".join(lines)) for name, lines in graphs.items())
        blocks = [text if name == DEFAULT_GRAPH else f"GRAPH {name} {{\n{text}}}\n" for name, text in placed]
        # Sent once only: a second copy would have blank nodes of its own.
        self._update(f"INSERT DATA {{\n{''.join(blocks)}}}", self.timeout * (1 + len(quads) / 100_000))

    def located(self) -> dict[str, str]:
        """The `query_url` and `update_url` of a Fuseki dataset that does not answer at its own URL."""

        def answers(url: str, update: bool) -> bool:
            there = replace(self, query_url=url, update_url=url)
            try:
                there._send(there._request("INSERT DATA {}" if update else "ASK {}", update=update), self.timeout, out)
            except _PassingError:
                raise
            except OntokomError as error:
                return getattr(error.__context__, "code", None) not in (400, 404, 405, 415)
            return True

        out, found = io.BytesIO(), {}
        with suppress(_PassingError):  # the first real request will retry, and say so
            for key, name in ("query_url", "sparql"), ("query_url", "query"), ("update_url", "update"):
                own, update = getattr(self, key), key == "update_url"
                if (
                    key not in found
                    and not answers(own, update)
                    and answers(url := f"{own.rstrip('/')}/{name}", update)
                ):
                    found[key] = url
        return found

    def version(self) -> None:
        return None

    def close(self) -> None:
        """No connection outlives its request."""

    def _retried(self, request: Callable[[], T]) -> T:
        return stamina.RetryingCaller(self.retries + 1, timeout=None, wait_initial=0.2, wait_jitter=0.2)(
            _PassingError, request
        )

    def _ask(self, text: str, graphs: Graphs, body: IO[bytes]) -> tuple[Message, Answer]:
        """The headers and rows of an answer, whose bytes are left in `body`."""
        headers = self._send(self._request(text, graphs), self.timeout, body)
        media = headers.get_content_type()
        if not media.endswith("json") and media not in ACCEPT:
            raise StoreError(f"{self.query_url} answered with {media}, not SPARQL results. {NEXT_STEP[404]}")
        cut = _PassingError(f"{self.query_url} sent a cut answer. Check the server's query time-out.")
        if headers["X-SQL-State"] == VIRTUOSO_TIME_OUT:
            raise cut
        try:
            body.seek(0)
            return headers, Answer.parse(media, body.read())
        except (ValueError, SyntaxError, KeyError, TypeError):
            raise cut from None

    @cached_property
    def _is_fuseki(self) -> bool:
        return "Fuseki-Request-Id" in replace(self, server_timeout=0)._ask("ASK {}", WHOLE, io.BytesIO())[0]

    @cached_property
    def _row_cap(self) -> RowCap:
        return RowCap(lambda probe: len(self._retried(lambda: self._ask(probe, WHOLE, io.BytesIO()))[1].rows))

    def _refuse_capped(self, headers: Message, rows: int) -> None:
        stated = headers.get("X-SPARQL-MaxRows", "")
        if (stated.isdecimal() and rows >= int(stated)) or (not self.is_own and self._row_cap.is_reached_by(rows)):
            raise StoreError(
                f"{self.query_url} cut its answer at {rows:,} rows, the most that it sends. "
                "Raise that limit on the server; Virtuoso calls it ResultSetMaxRows."
            )

    def _update(self, text: str, timeout: float) -> None:
        media = self._send(self._request(text, update=True), timeout, body := io.BytesIO()).get_content_type()
        if media == "text/html" and body.getvalue() and b"success" not in body.getvalue().lower():
            raise StoreError(f"{self.update_url} answered an update with a web page. Set `update_url`.")

    def _request(self, text: str, graphs: Graphs = WHOLE, update: bool = False) -> urllib.request.Request:
        client = _Client(self.query_url, self.update_url, agent="ontokom-kg")
        client.is_update = update
        client.setQuery(text)
        client.setMethod(POST)
        client.setOnlyConneg(True)
        client.addCustomHttpHeader("Accept", "*/*" if update else ACCEPT)
        if update:
            client.setRequestMethod(POSTDIRECTLY)  # forms have a size cap
        if self.server_timeout and self._is_fuseki:  # others may refuse the parameter, or take it for milliseconds
            client.addParameter("timeout", str(self.server_timeout))
        if self.user:
            client.setCredentials(self.user, self.password)
        for name, iris in zip(("default-graph-uri", "named-graph-uri"), graphs, strict=True):
            for iri in iris if graphs.default else ():
                client.addParameter(name, iri)
        return client.request()

    def _send(self, request: urllib.request.Request, timeout: float, out: IO[bytes]) -> Message:
        url = request.full_url.rstrip("?")
        opener = urllib.request.build_opener(_NoRedirect, urllib.request.ProxyHandler({} if self.is_own else None))
        try:
            with opener.open(request, timeout=timeout) as response:
                shutil.copyfileobj(response, out)
                return response.headers
        except HTTPError as error:
            with error:
                raise self._refusal(url, error, "update" in str(request.get_header("Content-type"))) from None
        except (OSError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                raise _PassingError(f"{url} gave no answer in {timeout:g} s. Check it, or raise `timeout`.") from None
            raise _PassingError(f"Cannot reach {url}: {cause}. Check the URL and that the server is running.") from None

    def _refusal(self, url: str, error: HTTPError, update: bool) -> Exception:
        said = f"{url} answered {error.code} {error.reason}"
        if 300 <= error.code < 400:
            return StoreError(f"{said}, and redirects are not followed. Use the final URL: {error.headers['Location']}")
        if error.code in NEXT_STEP:
            return StoreError(f"{said}. {NEXT_STEP[error.code]}")
        if error.headers.get_content_type() == "text/plain":
            said += ": " + " ".join(error.read(300).decode(errors="replace").split()).rstrip(".")
        if error.code >= 500 or error.code in (408, 429):
            return _PassingError(f"{said}. Look at the server's log.")
        if update:
            return StoreError(f"{said}. The store may be read-only: allow updates there, or set `update_url`.")
        if error.code == 400 and "error" in said.lower():
            return InputError(f"That is not a valid read-only SPARQL query. {said}.")
        return StoreError(f"{said}. Check the URL, or set `query_url`.")
