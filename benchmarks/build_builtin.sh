#!/usr/bin/env bash
# Rebuild the built-in models under kpe_cli/pretrained/, and score them. Name en, ar, or neither for both.
source "$(dirname "$0")/common.sh"
pretrained=$(dirname "$0")/../kpe_cli/pretrained

prepare_en() {
  kpe convert inspec | kpe featurize |
    kpe embed --model google-bert/bert-base-cased@cd5ef92a9fb2f889e972770a36d4ed042daf221e
}

prepare_ar() {
  { kpe convert akec && kpe convert logmani --max-words 300; } | kpe featurize |
    kpe embed --model google-bert/bert-base-multilingual-cased@3f076fdb1ab68d5b2880cb87a0886f315b8146f8
}

score_en() { kpe tag "$RUNS/built-in-en.jsonl" --model en | kpe eval --split test; }

score_ar() {
  local corpus
  for corpus in akec "logmani --max-words 300"; do
    kpe convert $corpus --split test | kpe tag --model ar | kpe eval
  done
}

for name in ${*:-en ar}; do
  once "$RUNS/built-in-$name.jsonl" "prepare_$name"
  kpe train "$RUNS/built-in-$name.jsonl" --out "$pretrained/$name" --threads 1
  "score_$name"
done
