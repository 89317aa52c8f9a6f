"""Stemming, each word by the stemmer of its script."""

from functools import cache, lru_cache
from typing import Any

from kpe_cli.text import arabic


@lru_cache(2**17)
def stem(word: str) -> str:
    """The stem of a folded word: Porter's for Latin script, ISRI's for Arabic."""
    if arabic.LETTER.search(word):
        # Folding writes teh marbuta as heh, but ISRI's patterns expect the former.
        return str(_isri().stem(word[:-1] + "ة" if word.endswith("ه") else word))
    return str(_porter().stem(word))


@cache
def _porter() -> Any:
    from nltk.stem.porter import PorterStemmer

    # SemEval-2010's answers come from Porter's own program, which departs from his paper and from
    # Snowball's "porter": it gives "methodolog", not "methodologi".
    return PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS)


@cache
def _isri() -> Any:
    from nltk.stem.isri import ISRIStemmer

    return ISRIStemmer()
