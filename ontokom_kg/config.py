"""Settings: flags beat `ONTOKOM_*` variables, which beat `ontokom.toml`."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote, urlsplit

import platformdirs
import pyoxigraph
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsConfigDict

from ontokom_kg.errors import InputError

FILE = "ontokom.toml"
FORMAT = 1
URL = re.compile(r"https?://((?>[\w-]{1,63})(\.(?>[\w-]{1,63}))*\.?|\[[\da-f:.]+\])(:\d+)?([/?]\S*)?", re.IGNORECASE)
SECRETS = ("password", "token")
LINKS_GRAPH = "urn:ontokom:graph:links"
PROVENANCE_GRAPH = "urn:ontokom:graph:provenance"


def _url(url: str) -> str:
    if re.match(r"[^?]*//[^?]*:[^?]*@|[^/]*//[^/]*@", url):
        raise ValueError("take the credentials out of the URL; set `user`, and ONTOKOM_PASSWORD in the environment")
    if url and (not URL.fullmatch(url) or urlsplit(url).port == 0):
        raise ValueError("give a dataset's URL, such as http://localhost:3030/ds")
    parts = urlsplit(url)
    return url if url.isascii() else parts._replace(path=quote(parts.path, "/%")).geturl()


def _page_url(url: str) -> str:
    if url and (not URL.fullmatch(url) or "?" in url or "#" in url):
        raise ValueError("give the page's address, such as https://kg.example.org/")
    return url


def _iri(iri: str) -> str:
    try:
        return iri and pyoxigraph.NamedNode(iri).value
    except ValueError:
        raise ValueError(f"{iri!r} is not a full IRI") from None


def _id_pattern(pattern: str) -> str:
    # Digits alone, so that an identifier tells its number.
    if pattern and not re.fullmatch(r"[^{}]+\{0?(:(0\d{1,2})?d?)?\}[^{}]*", pattern):
        raise ValueError('give an IRI with one place for a number, such as "http://example.org/C{:05d}" or "…/C{}"')
    return pattern and _iri(pattern.format(1)) and pattern


Url = Annotated[str, AfterValidator(_url)]
PageUrl = Annotated[str, AfterValidator(_page_url)]
Iri = Annotated[str, AfterValidator(_iri)]
IdPattern = Annotated[str, AfterValidator(_id_pattern)]
GraphName = Annotated[str, AfterValidator(lambda name: name if name == "default" else _iri(name))]
Marker = Annotated[str, AfterValidator(lambda marker: _iri(marker.partition(" ")[0]) and marker)]
_listed = BeforeValidator(
    lambda value: [part.strip() for part in value.split(",") if part] if isinstance(value, str) else value
)
# An address may hold commas of its own, so only one before the next scheme separates.
_addresses = BeforeValidator(
    lambda value: list(filter(None, re.split(r"\s*,?\s+|,(?=\w+://)", value))) if isinstance(value, str) else value
)


def _setting(default: Any, description: str, **limits: Any) -> Any:
    return Field(default, description=description, **limits)


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ONTOKOM_", extra="forbid", frozen=True)

    format: int = _setting(FORMAT, "The version of this folder's layout.")

    store: Url = _setting("", "A SPARQL dataset's URL. Without one, the project keeps an embedded store.")
    query_url: Url = _setting("", "Where queries go, if not to `store`.")
    update_url: Url = _setting("", "Where updates go, if not to `store`.")
    user: str = _setting("", "The user for basic auth. The password comes from ONTOKOM_PASSWORD.")
    timeout: float = _setting(120.0, "Seconds to wait for the store.", gt=0, le=86_400)
    retries: int = _setting(3, "How often a failed request is tried again.", ge=0, le=20)

    graph: Annotated[tuple[GraphName, ...], NoDecode, _listed] = _setting(
        (), 'The graphs that hold the vocabulary; "default" is the default graph. With none, the first one found.'
    )
    links_graph: GraphName = _setting(
        LINKS_GRAPH, "Where our links go. Name the vocabulary's graph if your browser reads only that one."
    )
    provenance_graph: Iri = _setting(PROVENANCE_GRAPH, "Where suggestions, decisions and runs go.", min_length=1)
    scheme: Iri = _setting("", "Work on this concept scheme alone.")
    language: str = _setting("", "The language of the labels to use. With none, the commonest; untagged is English.")
    namespace: Iri = _setting("urn:ontokom:concept:", "The start of the IRIs that we mint.", min_length=1)
    id_pattern: IdPattern = _setting(
        "", 'The IRIs that `apply` gives new concepts, such as "http://example.org/C{:05d}".'
    )
    id_start: int = _setting(1, "The least number for `id_pattern`.", ge=0)
    label_properties: Annotated[tuple[Iri, ...], NoDecode, _listed] = _setting((), "Further label properties.")
    definition_properties: Annotated[tuple[Iri, ...], NoDecode, _listed] = _setting(
        (), "Further definition properties."
    )
    placed_by: Annotated[tuple[Iri, ...], NoDecode, _listed] = _setting(
        (), "Properties that give a concept its place, as a parent does."
    )
    retired_by: Annotated[tuple[Marker, ...], NoDecode, _listed] = _setting(
        (), 'Properties that retire a concept: "PROPERTY", or "PROPERTY VALUE" for one value alone.'
    )
    ignored_properties: Annotated[tuple[Iri, ...], NoDecode, _listed] = _setting(
        (), "Properties that `scan` pointed out, and that neither place nor retire a concept."
    )
    shapes: Annotated[tuple[str, ...], NoDecode, _listed] = _setting(
        (), "Your own SHACL files. `validate` runs them, and a link that breaks one is held back."
    )

    encoder: str = _setting("auto", 'A sentence encoder\'s hub name or folder; "auto" goes by language; or "none".')
    word_vectors: str = _setting("", 'Word vectors to use beside the encoder, or alone when that is "none".')
    guesser: str = _setting(
        "auto", 'A language model that guesses broader terms; "auto" takes one for English at high effort; or "none".'
    )
    scorer: str = _setting("default", "What ranks the parents.")
    effort: Literal["normal", "high"] = _setting(
        "normal", 'With "high", larger models join in and training takes longer.'
    )
    seed: int = _setting(0, "The same input and seed give the same result.", ge=0, lt=2**31)
    cache: str = _setting("", "The folder for cached vectors. With none, the user's cache folder.")

    precision: float = _setting(0.9, "Assert a link unreviewed only at this measured precision.", gt=0, le=1)
    limit: int = _setting(1000, "The most links that one pass asserts.", ge=0)
    reviewer: str = _setting("", "The name recorded with your decisions. With none, your login name.")
    notify: Annotated[tuple[SecretStr, ...], NoDecode, _addresses] = _setting(
        (), "Where to say that a person is needed. Addresses hold secrets, so prefer ONTOKOM_NOTIFY to this file."
    )
    host: str = _setting("127.0.0.1", "Where the page listens. Beyond loopback it needs ONTOKOM_TOKEN.")
    port: int = _setting(8377, "The page's port; 0 takes a free one.", ge=0, le=65_535)
    public_url: PageUrl = _setting("", "The page's address in a browser, if a proxy stands before it.")

    password: SecretStr = SecretStr("")
    token: SecretStr = SecretStr("")

    @property
    def server(self) -> str:
        """The store's URL; empty for the embedded one."""
        return self.store or self.query_url

    @property
    def cache_folder(self) -> Path:
        return Path(self.cache).expanduser() if self.cache else platformdirs.user_cache_path("ontokom-kg")


def read(folder: Path, **flags: Any) -> Config:
    """The settings in force in a folder, which need not be a project. A flag that is None was not given."""
    path = folder / FILE
    try:
        saved = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {error}. Mend the file.") from None
    if secret := next((key for key in SECRETS if key in saved), None):
        raise InputError(f"{path} holds a {secret}. Take it out and set ONTOKOM_{secret.upper()} instead.")
    if saved.get("format", FORMAT) != FORMAT:
        raise InputError(f"{path} has format {saved['format']}, and this version reads {FORMAT}. Upgrade ontokom-kg.")
    saved = _anchored(saved, folder)
    given = {key: value for key, value in flags.items() if value is not None}
    try:
        config = Config(**(saved | EnvSettingsSource(Config)() | given))
    except ValidationError as error:
        # Pydantic's own text would repeat the value, which may hold a password.
        first = error.errors()[0]
        key = str(first["loc"][0])
        origin = (
            "" if key in given else " in the environment" if f"ONTOKOM_{key.upper()}" in os.environ else f" in {path}"
        )
        unknown = first["type"] == "extra_forbidden"
        problem = f"no such key; the keys are {', '.join(_keys())}" if unknown else first["msg"]
        raise InputError(f"Bad setting `{key}`{origin}: {problem.removeprefix('Value error, ')}.") from None
    if config.provenance_graph in (config.links_graph, *config.graph):
        raise InputError("`provenance_graph` must be a graph of its own. Name another, or take the setting out.")
    if config.links_graph == "default" and "default" not in config.graph:
        raise InputError('With links_graph = "default", `graph` must hold "default" too, or no link would be read.')
    return config


def _anchored(saved: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A path in the file starts at the file's folder, wherever the command is run."""

    def anchor(name: Any) -> Any:
        return str(folder / Path(name).expanduser()) if name and isinstance(name, str) else name

    paths: dict[str, Any] = {key: anchor(saved[key]) for key in ("word_vectors", "cache", "shapes") if key in saved}
    if isinstance(saved.get("shapes"), list):
        paths["shapes"] = [anchor(name) for name in saved["shapes"]]
    for key in "encoder", "guesser":
        if isinstance(model := saved.get(key), str) and Path(anchor(model)).is_dir():
            paths[key] = anchor(model)
    return saved | paths


def commented(chosen: dict[str, Any], remarks: list[str]) -> str:
    """The text of a new config file: the chosen settings in force, all others as comments with their defaults."""
    chosen = {"format": FORMAT} | chosen
    lines = ["# Onto.KOM KG. Flags beat ONTOKOM_* variables, which beat this file."]
    for key in _keys():
        field = Config.model_fields[key]
        value = json.dumps(chosen.get(key, field.default), ensure_ascii=False)
        lines += ["", f"# {field.description}", f"{'' if key in chosen else '# '}{key} = {value}"]
    for remark in remarks:
        lines += ["", *(f"# {line}" for line in remark.splitlines())]
    return "\n".join(lines) + "\n"


def _keys() -> list[str]:
    return [key for key in Config.model_fields if key not in SECRETS]
