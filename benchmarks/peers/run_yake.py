"""YAKE's top ten for each record on standard input, in the form that `kpe eval --gold` reads."""

import argparse
import json
import sys
from functools import cache

import yake


def spaced(chinese: str) -> str:
    """YAKE takes words to lie between spaces, and sentences to end in a Latin stop."""
    import jieba

    return " ".join(jieba.cut(chinese.translate(str.maketrans("。，；：、", ".,;:,"))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", type=int, help="the most words in a phrase")
    words = parser.parse_args().words
    extractor_for = cache(lambda lang: yake.KeywordExtractor(lan=lang, n=words, top=10))
    for record in map(json.loads, sys.stdin):
        lang = record.get("lang", "en")
        phrases = extractor_for(lang).extract_keywords(spaced(record["text"]) if lang == "zh" else record["text"])
        print(json.dumps({"id": record["id"], "predicted": [{"text": text} for text, _ in phrases]}))


if __name__ == "__main__":
    main()
