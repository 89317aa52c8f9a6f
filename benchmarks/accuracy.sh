#!/usr/bin/env bash
# The default recipe's test span F1 on the three BIO corpora. Name the encoders, or none for bert and roberta.
source "$(dirname "$0")/common.sh"
CORPORA=${CORPORA:-inspec-bio semeval2017-bio semeval2010-bio}

prepare() { kpe convert "$1" | kpe featurize | embed_with "$2"; }

# alone CORPUS ENCODER
alone() {
  once "$RUNS/$1-default-$2.jsonl" prepare "$1" "$2"
  train_and_tag "$1-$2" "$RUNS/$1-default-$2.jsonl"
}

rows=${*:-bert roberta}
for row in $rows; do
  for corpus in $CORPORA; do alone "$corpus" "$row"; done
  wait
done
for row in $rows; do
  for corpus in $CORPORA; do score "$corpus-$row" "$row" "$corpus"; done
done | kpe table --format markdown
