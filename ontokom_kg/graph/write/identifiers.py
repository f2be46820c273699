"""Gives new concepts identifiers like the vocabulary's own, and never one that is or was in use."""

import json
import re
import unicodedata
import uuid
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import count

from ontokom_kg.config import FILE, Config
from ontokom_kg.errors import InputError
from ontokom_kg.graph.files.patch.layout import commonest, split
from ontokom_kg.graph.names import OBO
from ontokom_kg.store.terms import Literal, Triple

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
NUMBERED = re.compile(r"([A-Za-z_.-]*)(\d[\d_.-]*)")
PREFIXED_NAME = re.compile(r"([A-Za-z_]+):(\d+)")
MAX_WORDS = 12
# Each way to join words, with the names that show it. The first wins a tie.
HABITS: dict[str, Callable[[list[str]], str]] = {
    r"[a-z0-9-]+": lambda words: "-".join(words).lower(),
    r"[a-z0-9_]+": lambda words: "_".join(words).lower(),
    r"[a-z][A-Za-z0-9]*": lambda words: words[0].lower() + "".join(map(_capital, words[1:])),
    r"[A-Z][A-Za-z0-9]*": lambda words: "".join(map(_capital, words)),
    r"[A-Z][a-z0-9]*(_[a-z0-9]+)*": lambda words: _capital("_".join(words)),
    r"[A-Z][a-z0-9]*(_[A-Z0-9][a-z0-9]*)*": lambda words: "_".join(map(_capital, words)),
}


def in_use(triples: Iterable[Triple]) -> set[str]:
    """Every IRI in the triples, and those that OBO keeps as text, such as the `alt_id` of a merged term."""
    terms = {term for triple in triples for term in triple}
    texts = [term.value for term in terms if isinstance(term, Literal)]
    iris = {term for term in terms if isinstance(term, str)} | {text for text in texts if text.startswith("http")}
    return iris | {f"{OBO.iri}{name[1]}_{name[2]}" for name in map(PREFIXED_NAME.fullmatch, texts) if name}


def minted(
    labels: Mapping[str, str], concepts: Collection[str], taken: Collection[str], config: Config
) -> dict[str, str]:
    """An identifier for each key of `labels`, in their order.

    `concepts` are the vocabulary's own, which show its habit. `taken` holds all that is or was in use.
    """
    taken = {iri.casefold() for iri in taken}
    if config.id_pattern:
        return dict(zip(labels, _numbered(config, taken), strict=False))
    if not labels:
        return {}
    namespace = commonest((split(iri)[0] for iri in sorted(concepts)), config.namespace)
    names = sorted(split(iri)[1] for iri in concepts if split(iri)[0] == namespace)
    has_uuids = 2 * sum(bool(UUID.fullmatch(name)) for name in names) > len(names)
    if not has_uuids and (pattern := _pattern(names)):
        raise InputError(
            "The new concepts need identifiers, and the vocabulary's are numbered. Nothing was changed. "
            f"Put this line into {FILE}, and `id_start` if you have a range of your own:\n"
            f"id_pattern = {json.dumps(namespace + pattern, ensure_ascii=False)}"
        )
    found = {}
    for key, label in labels.items():
        choices = (namespace + name for name in (_uuids(namespace + key) if has_uuids else _readable(label, names)))
        found[key] = next(iri for iri in choices if iri.casefold() not in taken)
        taken.add(found[key].casefold())
    return found


def fits(iri: str, config: Config) -> bool:
    """Whether the settings allow the identifier."""
    if not config.id_pattern:
        return True
    found = _series(config).fullmatch(iri)
    return bool(found and int(found[1]) >= config.id_start and iri == config.id_pattern.format(int(found[1])))


def _series(config: Config) -> re.Pattern[str]:
    before, after = re.split(r"\{.*\}", config.id_pattern)
    return re.compile(rf"{re.escape(before)}(\d+){re.escape(after)}", re.IGNORECASE)


def _numbered(config: Config, taken: set[str]) -> Iterator[str]:
    start = config.id_start
    if start <= 1:
        # A gap among the numbers may be a concept that was deleted. With `id_start`, the user says which are free.
        numbers = map(_series(config).fullmatch, taken)
        start = max((int(found[1]) + 1 for found in numbers if found), default=start)
    return (iri for iri in map(config.id_pattern.format, count(start)) if iri.casefold() not in taken)


def _pattern(names: list[str]) -> str:
    """The pattern of the commonest series, such as `PATO_{:07d}`, if most names are numbered."""
    numbered = [found.groups() for found in map(NUMBERED.fullmatch, names) if found]
    if 2 * len(numbered) <= len(names):
        return ""
    stem = commonest((stem for stem, _ in numbered), "")
    width = commonest((len(digits) for other, digits in numbered if other == stem and digits[0] == "0"), 0)
    return f"{stem}{{:0{width}d}}" if width > 1 else f"{stem}{{}}"


def _uuids(seed: str) -> Iterator[str]:
    """The same each time, so that a dry run shows what a real one writes."""
    return (str(uuid.uuid5(uuid.NAMESPACE_URL, f"{seed} {attempt}")) for attempt in count())


def _readable(label: str, names: list[str]) -> Iterator[str]:
    # Accents go from Latin letters alone: other scripts need their marks.
    plain = re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+|['’]", "", unicodedata.normalize("NFKD", label))
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain))[:MAX_WORDS] or ["concept"]
    fits = Counter({habit: sum(bool(re.fullmatch(habit, name)) for name in names) for habit in HABITS})
    join = HABITS[fits.most_common(1)[0][0]]
    yield join(words)
    yield from (join([*words, str(number)]) for number in count(2))


def _capital(word: str) -> str:
    return word[:1].upper() + word[1:]
