"""KeyBERT's top ten for each record on standard input, in the form that `kpe eval --gold` reads."""

import argparse
import json
import sys

from keybert import KeyBERT

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# KeyBERT encodes each distinct candidate of a call once, so it is quickest on many documents at a time.
DOCUMENTS_A_CALL = 100
# The noun-phrase chunker times out on more text than this.
CHARACTERS_A_CALL = 150_000


def candidates(choice: str) -> dict[str, object]:
    if choice != "nouns":
        return {"keyphrase_ngram_range": (1, int(choice))}
    import spacy
    from keyphrase_vectorizers import KeyphraseCountVectorizer

    pipeline = spacy.load("en_core_web_sm", exclude=["parser", "ner", "lemmatizer"])
    return {"vectorizer": KeyphraseCountVectorizer(pipeline, stop_words=sorted(pipeline.Defaults.stop_words))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("candidates", choices=["1", "2", "3", "nouns"], help="the most words, or noun phrases")
    parser.add_argument("diversity", type=float, nargs="?", help="for maximal marginal relevance")
    arguments = parser.parse_args()
    options = candidates(arguments.candidates)
    if arguments.diversity:
        options |= {"use_mmr": True, "diversity": arguments.diversity}
    model, records = KeyBERT(ENCODER), list(map(json.loads, sys.stdin))
    characters = sum(len(record["text"]) for record in records)
    step = max(1, min(DOCUMENTS_A_CALL, CHARACTERS_A_CALL * len(records) // characters))
    for start in range(0, len(records), step):
        group = records[start : start + step]
        found = model.extract_keywords([record["text"] for record in group], top_n=10, **options)
        for record, phrases in zip(group, found if len(group) > 1 else [found], strict=True):
            print(json.dumps({"id": record["id"], "predicted": [{"text": text} for text, _ in phrases]}))


if __name__ == "__main__":
    main()
