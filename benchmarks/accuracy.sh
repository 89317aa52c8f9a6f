#!/usr/bin/env bash
# The default recipe on frozen bert-base-cased: test span F1 on the three BIO corpora, over three seeds.
source "$(dirname "$0")/common.sh"

prepare() { kpe convert "$1" | kpe featurize | kpe embed --model google-bert/bert-base-cased; }

corpora=${CORPORA:-inspec-bio semeval2017-bio semeval2010-bio}
for corpus in $corpora; do once "$RUNS/$corpus-default-bert.jsonl" prepare "$corpus"; done
for corpus in $corpora; do train_and_tag "$corpus-default-bert" "$RUNS/$corpus-default-bert.jsonl"; done
wait
for corpus in $corpora; do score "$corpus-default-bert" "kpe, BERT" "$corpus"; done | kpe table --format markdown
