#!/usr/bin/env bash
# The default recipe on frozen bert-base-cased: test span F1 on the three BIO corpora, over three seeds.
source "$(dirname "$0")/common.sh"

prepare() { kpe convert "$1" | kpe featurize | kpe embed --model google-bert/bert-base-cased; }

for corpus in ${CORPORA:-semeval2010-bio semeval2017-bio inspec-bio}; do
  once "$RUNS/$corpus.jsonl" prepare "$corpus"
  train_and_tag "$corpus" "$RUNS/$corpus.jsonl"
  score "$corpus" "kpe, BERT" "$corpus"
done | kpe table --format markdown
