"""Answers a stranger's query in a process of its own, the only way to stop Oxigraph or to survive its stack."""

import io
import json
import math
import re
import subprocess
import sys
import tempfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ontokom_kg import errors
from ontokom_kg.errors import InputError, OntokomError
from ontokom_kg.store import Graphs, Store
from ontokom_kg.store.embedded import EmbeddedStore
from ontokom_kg.store.remote import RemoteStore

SECONDS = 15
MAX_ANSWER = 20 * 2**20
MAX_MEMORY = 2 * 2**30
ESCAPE = re.compile(r"\\u+([0-9A-Fa-f]{4})|\\U0000([0-9A-Fa-f]{4})")


def ask(store: Store, text: str, graphs: Graphs, scratch: Path, seconds: float = SECONDS) -> tuple[str, bytes]:
    """The answer's media type and body. `scratch` should be on the store's file system."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        job: dict[str, Any] = {"text": text, "graphs": graphs, "seconds": seconds}
        if isinstance(store, RemoteStore):
            job["remote"] = asdict(replace(store, timeout=seconds, server_timeout=math.ceil(seconds)))
        elif isinstance(store, EmbeddedStore):
            store.snapshot(snapshot := Path(folder, "store"))
            job["snapshot"] = str(snapshot)
        try:
            command = [sys.executable, "-P", "-m", __name__]
            done = subprocess.run(command, input=json.dumps(job).encode(), capture_output=True, timeout=seconds)
        except subprocess.TimeoutExpired:
            raise InputError(f"The query was stopped after {seconds:g} s. Narrow it, or use `ontokom query`.") from None
    if done.returncode:
        raise InputError("The query needs too much memory, or is nested too deeply. Narrow it.")
    kind, _, body = done.stdout.partition(b"\n")
    if failure := getattr(errors, kind.decode(), None):
        raise failure(body.decode())
    return kind.decode(), body


class _Capped(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() + len(data) > MAX_ANSWER:
            raise InputError(
                f"The answer is larger than {MAX_ANSWER // 2**20} MiB. Add a LIMIT, or use `ontokom query`."
            )
        return super().write(data)


def _refuse_service(text: str) -> None:
    """Misspelling the word breaks a query only where it is the keyword, so the parser itself tells."""

    def letter(escape: re.Match[str]) -> str:
        return found if (found := chr(int(escape[1] or escape[2], 16))).isalpha() else escape[0]

    text = ESCAPE.sub(letter, text)
    misspelled, count = re.subn("(?i)(s)ervice", r"\1ervicx", text)
    if count and (error := _syntax_error(misspelled)):
        # GRAPH fits wherever the keyword does. If that mends nothing, the query has a fault of its own.
        if _syntax_error(re.sub(r"(?i)service(\s+silent)?", "GRAPH", text)):
            raise error
        raise InputError("The query uses SERVICE, which is refused here.")


def _syntax_error(text: str) -> InputError | None:
    try:
        EmbeddedStore().query(text)
    except InputError as error:
        return error
    return None


def _answer(job: dict[str, Any]) -> bytes:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (int(job["seconds"]) + 5,) * 2)  # should the parent be killed
    try:
        _refuse_service(job["text"])
        store = (
            RemoteStore(**job["remote"]) if "remote" in job else EmbeddedStore(Path(job["snapshot"]), read_only=True)
        )
        media = store.stream(job["text"], Graphs(*job["graphs"]), out := _Capped())
    except OntokomError as error:
        return f"{'InputError' if isinstance(error, InputError) else 'StoreError'}\n{error}".encode()
    return f"{media}\n".encode() + out.getvalue()


if __name__ == "__main__":
    sys.stdout.buffer.write(_answer(json.load(sys.stdin)))
