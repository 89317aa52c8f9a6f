"""Time flair's BiLSTM-CRF on BERT-base, set up as by Sahrawat et al., on the records on standard input.

Prints seconds, without loading. The head is untrained, which does not change its speed.
"""

import argparse
import json
import logging
import sys
import tempfile
import time

import torch
from flair.data import Corpus, Dictionary, Sentence
from flair.embeddings import TransformerWordEmbeddings
from flair.models import SequenceTagger
from flair.trainers import ModelTrainer

ENCODER = "google-bert/bert-base-cased"
LABEL = "keyphrase"


def new_tagger() -> SequenceTagger:
    vectors = TransformerWordEmbeddings(ENCODER, layers="-1,-2,-3,-4", layer_mean=False, fine_tune=False)
    tags = Dictionary(add_unk=False)
    for tag in "OBI":
        tags.add_item(tag)
    return SequenceTagger(vectors, tags, LABEL, hidden_size=128)


def time_tagging(tagger: SequenceTagger, sentences: list[Sentence], batch_size: int) -> float:
    tagger.predict(Sentence("Warm up"))
    started = time.perf_counter()
    tagger.predict(sentences, mini_batch_size=batch_size, force_token_predictions=True)
    return time.perf_counter() - started


def time_epoch(tagger: SequenceTagger, sentences: list[Sentence], batch_size: int) -> float:
    """Every token holds a vector already, as from flair's second epoch on. Random ones take as long as BERT's."""
    for sentence in sentences:
        for token in sentence:
            token.set_embedding(tagger.embeddings.name, torch.randn(tagger.embeddings.embedding_length))
    trainer = ModelTrainer(tagger, Corpus(sentences, sample_missing_splits=False))
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        trainer.train(folder, learning_rate=0.05, mini_batch_size=batch_size, max_epochs=1, save_final_model=False)
        return time.perf_counter() - started


def labelled(record: dict) -> Sentence:
    sentence = Sentence(record["tokens"])
    for token, tag in zip(sentence, record["tags"], strict=True):
        token.add_label(LABEL, tag)
    return sentence


def main() -> None:
    timers = {"tag": time_tagging, "epoch": time_epoch}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=timers)
    parser.add_argument("batch_sizes", type=int, nargs="+")
    arguments = parser.parse_args()
    logging.getLogger("flair").setLevel(logging.ERROR)
    tagger, records = new_tagger(), list(map(json.loads, sys.stdin))
    timer = timers[arguments.job]
    print(json.dumps({size: timer(tagger, list(map(labelled, records)), size) for size in arguments.batch_sizes}))


if __name__ == "__main__":
    main()
