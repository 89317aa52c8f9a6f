"""Which language a text is in, as far as its script can tell."""

import re

from kpe_cli.text import arabic

_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE_CHARACTERS = 20_000
# Arabic science is full of Latin terms, while English rarely holds more than a few Arabic words.
_ARABIC_SHARE = 0.35
_NAMES = {"ara": "ar", "arb": "ar", "arabic": "ar", "eng": "en", "english": "en"}


def detect_language(text: str) -> str:
    if text.isascii() or not arabic.CHARACTER.search(text):
        return "en"
    words = [word for word in text[:_SAMPLE_CHARACTERS].split() if _WORD.search(word)]
    in_arabic = sum(1 for word in words if arabic.LETTER.search(word))
    return "ar" if in_arabic > _ARABIC_SHARE * len(words) else "en"


def language_code(lang: str) -> str:
    """`ar` for ar, AR, ar-EG, ar_SA or Arabic."""
    code = re.split("[-_]", lang.strip().lower())[0]
    return _NAMES.get(code, code)
