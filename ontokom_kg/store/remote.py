"""Any SPARQL 1.1 server, by URL. This is the only file that uses SPARQLWrapper."""

import http.client
import io
import math
import re
import shutil
import urllib.request
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from email.message import Message
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any, TypeVar
from urllib.error import HTTPError

import pyoxigraph as ox
import stamina
from SPARQLWrapper import INSERT, POST, POSTDIRECTLY, SELECT, SPARQLWrapper

from ontokom_kg.errors import InputError, OntokomError, StoreError
from ontokom_kg.store import (
    DEFAULT_GRAPH,
    USE_BASE,
    WHOLE,
    Answer,
    GraphName,
    Graphs,
    NoAnswerError,
    PassingError,
    trial,
    turns,
)
from ontokom_kg.store.embedded import EmbeddedStore
from ontokom_kg.store.row_cap import RowCap

T = TypeVar("T")

# A cut JSON answer fails to parse. A cut CSV or TSV answer would pass for a whole one.
ACCEPT_TRIPLES = "application/rdf+xml;q=0.9, text/turtle;q=0.5"
ACCEPT = f"application/sparql-results+json, {ACCEPT_TRIPLES}"
NEXT_STEP = {
    401: "Check `user` and ONTOKOM_PASSWORD.",
    403: "Check `user` and ONTOKOM_PASSWORD, and that this user may do that.",
    404: "Check the URL: it should be a dataset's, such as http://localhost:3030/ds.",
}
VIRTUOSO_TIME_OUT = "S1TAT"  # comes with a 200 and the rows found so far
JENA_WITHOUT_TRANSACTIONS = "In READ mode in transaction"  # a ja:RDFDataset, trying to make each graph that we name
TICKS_A_SECOND = {"Fuseki": 1, "RDF4J": 1, "Virtuoso": 1000}  # in the `timeout` parameter of each
RDF4J_URL = re.compile(r".*/repositories/[^/?]+(/statements)?/?")  # GraphDB's too
QUERY_FORM = re.compile(
    r"(?>\s|#[^\r\n]*|PREFIX\s*[^\s:]*:\s*<[^<>]*>|BASE\s*<[^<>]*>)*+(SELECT|ASK|CONSTRUCT|DESCRIBE)", re.IGNORECASE
)
stamina.instrumentation.set_on_retry_hooks([])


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


def _accepted(query: str) -> str:
    """Virtuoso would try to send triples as JSON results."""
    form = QUERY_FORM.match(query)
    return ACCEPT_TRIPLES if form and form[1].upper() in ("CONSTRUCT", "DESCRIBE") else ACCEPT


@dataclass(frozen=True)
class RemoteStore:
    query_url: str
    update_url: str
    user: str = ""
    password: str = field(default="", repr=False)
    timeout: float = 120
    retries: int = 3
    is_own: bool = False  # a daemon of ours on this machine, which needs no proxy and caps no answer
    server_timeout: int = 0  # seconds after which the server is to end a query, which it does not do when we hang up
    trial_note: str = ""  # the file that says which server passed the trial. If one is named, no write goes before it

    def query(self, text: str, graphs: Graphs = WHOLE) -> Answer:
        headers, answer = self._retried(lambda: self._ask(text, graphs, io.BytesIO()))
        self._refuse_capped(headers, len(answer.rows))
        return answer

    def stream(self, text: str, graphs: Graphs, out: IO[bytes]) -> str:
        headers, answer = self._ask(text, graphs, out)
        self._refuse_capped(headers, len(answer.rows))
        return headers.get_content_type()

    def update(self, text: str) -> None:
        self._require_trial()
        self._retried(lambda: self._update_in_turn(text, self.timeout))

    def add(self, quads: Collection[ox.Quad], home: GraphName = DEFAULT_GRAPH) -> None:
        graphs = defaultdict(list)
        for quad in quads:
            graphs[quad.graph_name].append(f"{quad.triple} .\n")
        placed = ((home if name == DEFAULT_GRAPH else name, "".join(lines)) for name, lines in graphs.items())
        blocks = [text if name == DEFAULT_GRAPH else f"GRAPH {name} {{\n{text}}}\n" for name, text in placed]
        self._require_trial()
        # Sent once only: a second copy would have blank nodes of its own.
        self._update_in_turn(f"INSERT DATA {{\n{''.join(blocks)}}}", self.timeout * (1 + len(quads) / 100_000))

    def require_transactions(self) -> None:
        """Tries the server out, and raises an error unless it takes updates and runs each as one transaction."""
        if trial.keeps_half(self.query, self._update_retried, partial(self._update, timeout=self.timeout)):
            raise trial.NoTransactionsError(self.update_url)
        if self.trial_note:
            trial.note_passed(Path(self.trial_note), self.update_url)

    @cached_property
    def product(self) -> str:
        """The server's make, where that changes how we ask; else empty."""
        if RDF4J_URL.fullmatch(self.query_url):
            return "RDF4J"
        headers, _ = replace(self, server_timeout=0)._ask("ASK {}", WHOLE, io.BytesIO())
        if "Fuseki-Request-Id" in headers:
            return "Fuseki"
        return "Virtuoso" if headers.get("Server", "").startswith("Virtuoso") else ""

    def located(self) -> dict[str, str]:
        """The `query_url` and `update_url` of a dataset that does not answer at its own URL."""
        if RDF4J_URL.fullmatch(self.query_url):
            return {"update_url": f"{self.query_url.rstrip('/')}/statements"}

        def answers(url: str, update: bool) -> bool:
            there = replace(self, query_url=url, update_url=url)
            try:
                there._send(there._request("INSERT DATA {}" if update else "ASK {}", update=update), self.timeout, out)
            except PassingError:
                raise
            except OntokomError as error:
                return getattr(error.__context__, "code", None) not in (400, 404, 405, 415)
            return True

        out, found = io.BytesIO(), {}
        with suppress(PassingError):  # the first real request will retry, and say so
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
            PassingError, request
        )

    def _require_trial(self) -> None:
        if self.trial_note and not trial.has_passed(Path(self.trial_note), self.update_url):
            self.require_transactions()

    def _update_in_turn(self, text: str, timeout: float) -> None:
        if self.is_own or self.product == "Fuseki":  # these run one update at a time
            self._update(text, timeout)
        else:
            with turns.turn(self.query, self._update_retried, seconds=math.ceil(2 * timeout)):
                self._update(text, timeout)

    def _update_retried(self, text: str) -> None:
        self._retried(lambda: self._update(text, self.timeout))

    def _ask(self, text: str, graphs: Graphs, body: IO[bytes]) -> tuple[Message, Answer]:
        """The headers and rows of an answer, whose bytes are left in `body`."""
        if not QUERY_FORM.match(text):  # Virtuoso would run an update that is sent as a query
            EmbeddedStore().query(text)  # which says what is wrong, and where
        headers = self._send(self._request(text, graphs), self.timeout, body)
        media = headers.get_content_type()
        if not media.endswith("json") and media not in ACCEPT:
            raise StoreError(f"{self.query_url} answered with {media}, not SPARQL results. {NEXT_STEP[404]}")
        cut = PassingError(f"{self.query_url} sent a cut answer. Check the server's query time-out.")
        if headers["X-SQL-State"] == VIRTUOSO_TIME_OUT:
            raise cut
        try:
            body.seek(0)
            return headers, Answer.parse(media, body.read())
        except (ValueError, SyntaxError, KeyError, TypeError):
            raise cut from None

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
        client.addCustomHttpHeader("Accept", "*/*" if update else _accepted(text))
        if update:
            client.setRequestMethod(POSTDIRECTLY)  # forms have a size cap
        if self.server_timeout and self.product in TICKS_A_SECOND:  # others may refuse the parameter
            client.addParameter("timeout", str(self.server_timeout * TICKS_A_SECOND[self.product]))
        if RDF4J_URL.fullmatch(self.query_url):  # what a reasoner adds is not the user's own
            client.addParameter("infer", "false")
        if self.user:
            client.setCredentials(self.user, self.password)
        for name, iris in zip(("default-graph-uri", "named-graph-uri"), graphs, strict=True):
            for iri in iris if graphs.default else ():
                client.addParameter(name, iri)
        return client.request()

    def _send(self, request: urllib.request.Request, timeout: float, out: IO[bytes]) -> Message:
        url = request.full_url.removesuffix("infer=false").rstrip("?")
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
                raise NoAnswerError(f"{url} gave no answer in {timeout:g} s. Check it, or raise `timeout`.") from None
            raise PassingError(f"Cannot reach {url}: {cause}. Check the URL and that the server is running.") from None

    def _refusal(self, url: str, error: HTTPError, update: bool) -> Exception:
        said = f"{url} answered {error.code} {error.reason}"
        if 300 <= error.code < 400:
            return StoreError(f"{said}, and redirects are not followed. Use the final URL: {error.headers['Location']}")
        schemes = " ".join(error.headers.get_all("WWW-Authenticate", [])).lower()
        if error.code == 401 and "digest" in schemes and "basic" not in schemes:
            return StoreError(
                f"{said}, and asks for a Digest login. Only Basic is spoken here: allow that on the server "
                "(Fuseki: --auth=basic), over HTTPS."
            )
        if error.code in NEXT_STEP:
            return StoreError(f"{said}. {NEXT_STEP[error.code]}")
        if error.headers.get_content_type() == "text/plain":
            said += ": " + " ".join(error.read(300).decode(errors="replace").split()).rstrip(".")
        if JENA_WITHOUT_TRANSACTIONS in said:
            return StoreError(f"{url} is a ja:RDFDataset, which has no transactions and may infer links. {USE_BASE}")
        if error.code >= 500 or error.code in (408, 429):
            return PassingError(f"{said}. Look at the server's log.")
        if update:
            return StoreError(f"{said}. The store may be read-only: allow updates there, or set `update_url`.")
        if error.code == 400 and re.search("error|malformed", said, re.IGNORECASE):
            return InputError(f"That is not a valid read-only SPARQL query. {said}.")
        return StoreError(f"{said}. Check the URL, or set `query_url`.")
