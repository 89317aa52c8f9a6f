"""What is particular to Arabic words: their spellings and their leading clitics."""

import re

import regex

LETTER = regex.compile(r"[\p{Script=Arabic}&&\p{L}]", regex.V1)
CHARACTER = re.compile("[\u0600-\u06ff\u0750-\u077f\u08a0-\u08ff\ufb50-\ufdff\ufe70-\ufefc]")
NUMBER_TOKEN = "رقم"

_TATWEEL_AND_QURANIC_MARKS = re.compile("[\u0640\u0610-\u061a\u06d6-\u06dc\u06df-\u06e4\u06e7\u06e8\u06ea-\u06ed]")
_DECORATED_KAF = re.compile("[\u06a9-\u06ae\u063b\u063c]")
_PERSIAN_YEH = "\u06cc"
_ARABIC_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "0123456789" * 2)
_CLITICS_BEFORE_ARTICLE = re.compile("^[وف]?(?:[بك]?ال|لل)(?=.{3})")
_CLITICS = ("و", "ف", "ب", "ل", "ك", "وب", "ول", "وك", "فب", "فل", "فك")
_SHORTEST_STEM = 3


def undecorate(word: str) -> str:
    """Remove diacritics and tatweel, and read presentation forms as their letters."""
    # CAMeL Tools takes most of a second to import, which English text should not pay.
    from camel_tools.utils.dediac import dediac_ar
    from camel_tools.utils.normalize import normalize_unicode

    return _TATWEEL_AND_QURANIC_MARKS.sub("", dediac_ar(normalize_unicode(word))).strip()


def unify_alef_and_kaf(word: str) -> str:
    from camel_tools.utils.normalize import normalize_alef_ar

    return _DECORATED_KAF.sub("ك", normalize_alef_ar(word))


def unify_spelling(word: str) -> str:
    """Merge the letters that writers interchange."""
    from camel_tools.utils.normalize import normalize_alef_maksura_ar, normalize_teh_marbuta_ar

    word = normalize_teh_marbuta_ar(normalize_alef_maksura_ar(unify_alef_and_kaf(word)))
    return word.replace(_PERSIAN_YEH, "ي").translate(_ARABIC_DIGITS)


def without_clitics_before_article(word: str) -> str:
    """Before the article a clitic is nearly certain, so it can go without further evidence."""
    return _CLITICS_BEFORE_ARTICLE.sub("ال", word)


def readings(word: str) -> list[str]:
    """The word, then what it would be if its first letters were clitics.

    Only evidence can tell: the و of وكتاب is "and", that of وزارة is part of the word.
    """
    if word.isascii():
        return [word]
    found = [word, without_clitics_before_article(word)]
    for clitic in _CLITICS:
        rest = word.removeprefix(clitic)
        if len(rest) >= _SHORTEST_STEM:
            found.append(rest)
            # After ل the article loses its alef, and before a second ل its lam too: للغة is ل + اللغة.
            if clitic.endswith("ل") and rest != word and rest.startswith("ل"):
                found += ["ا" + rest, "ال" + rest]
    return list(dict.fromkeys(found))
