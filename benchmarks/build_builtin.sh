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
    kpe embed --model FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
}

score_en() { kpe convert inspec --split test | kpe tag --model en | kpe eval; }

score_ar() {
  kpe convert akec --split test | kpe tag --model ar | kpe eval
  kpe convert logmani --max-words 300 --split test | kpe tag --model ar | kpe eval
}

for name in ${*:-en ar}; do
  once "$RUNS/built-in-$name.jsonl" "prepare_$name"
  kpe train "$RUNS/built-in-$name.jsonl" --out "$pretrained/$name"
  "score_$name"
done
