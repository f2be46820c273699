"""Notices a term list that is not in the language in use, since it would be ranked with the wrong encoder."""

import re
from collections.abc import Sequence

LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "sv", "da", "fi", "pl", "cs", "tr", "ru", "el", "ar")
SAMPLE = 500  # labels
LEAST_WORDS = 5
LEAD = 0.2  # the further share of the words that another language must know


def likelier(labels: Sequence[str], language: str) -> str:
    """The language whose everyday words cover clearly more of the labels than those of `language` do, or ""."""
    sample = " ".join(labels[:: len(labels) // SAMPLE + 1]).casefold()
    words = set(re.findall(r"[^\W\d_]{3,}", sample))
    if len(words) < LEAST_WORDS or language not in LANGUAGES:
        return ""
    import wordfreq

    def known(tag: str) -> float:
        return len(words.intersection(wordfreq.iter_wordlist(tag, "small"))) / len(words)

    needed = known(language) + LEAD
    if needed > 1:
        return ""
    best = max(LANGUAGES, key=known)
    return best if known(best) >= needed else ""
