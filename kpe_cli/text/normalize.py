"""The forms of a word: as a model reads it, and as a matcher compares it. The text itself never changes."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import regex

from kpe_cli.text import arabic

_TREEBANK_ESCAPES = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"',
}  # fmt: skip
_TYPOGRAPHY = str.maketrans("\u2010\u2011\u2018\u2019", "--''")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cc}\p{Variation_Selector}]")
_NUMBER = regex.compile(r"\d+(?:[.,٫٬]\d+)*")
_PUNCTUATION = regex.compile(r"\p{P}+")
_PLURAL_RULES = [
    (regex.compile(plural), singular)
    for plural, singular in [
        (r"(?<=..)ies$", "y"),
        (r"(?<=ss|sh|ch|x)es$", ""),
        (r"(?<=[^\W\d]{2}[^\W\dsui])s$", ""),
        # So that "cache" and "movie" meet what the rules above make of their plurals.
        (r"(?<=ch)e$", ""),
        (r"(?<=..)ie$", "y"),
    ]
]
_REMEMBERED_WORDS = 2**17


@lru_cache(_REMEMBERED_WORDS)
def readable(word: str) -> str:
    """The word less what is only typography: escapes, ligatures, invisible marks, Arabic decoration."""
    if word.isascii() and word.isprintable():
        return _TREEBANK_ESCAPES.get(word.upper(), word)
    word = _INVISIBLE.sub("", word)
    if arabic.CHARACTER.search(word):
        return arabic.undecorate(word)
    return unicodedata.normalize("NFKC", word).translate(_TYPOGRAPHY).strip()


@lru_cache(_REMEMBERED_WORDS)
def folded(word: str) -> str:
    """The form in which two spellings of a word are equal."""
    word = readable(word).casefold()
    return arabic.unify_spelling(word) if arabic.CHARACTER.search(word) else word


@lru_cache(_REMEMBERED_WORDS)
def term(word: str) -> str:
    """The form under which a word is counted and its mentions are merged: folded, singular, without clitics."""
    form = folded(word)
    if not form.isascii():
        form = arabic.without_clitics_before_article(form)
    if len(word) > 2 and word.endswith("s") and word[:-1].isupper():
        return form[:-1]  # GPUs, APIs
    for plural, singular in _PLURAL_RULES:
        if plural.search(form):
            return plural.sub(singular, form)
    return form


def is_punctuation(word: str) -> bool:
    return bool(_PUNCTUATION.fullmatch(readable(word)))


def _as_alharbi(word: str) -> str:
    return _NUMBER.sub(arabic.NUMBER_TOKEN, arabic.unify_alef_and_kaf(word))


@dataclass(frozen=True)
class Profile:
    """What a model gets to see of a text."""

    form: Callable[[str], str]
    keeps_punctuation: bool = True


PROFILES = {
    "default": Profile(readable),
    "alharbi": Profile(_as_alharbi, keeps_punctuation=False),
}
