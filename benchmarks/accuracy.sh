#!/usr/bin/env bash
# The default recipe's test span F1 on the three BIO corpora. Name the rows (bert, roberta, best), or none for all.
source "$(dirname "$0")/common.sh"
CORPORA=${CORPORA:-inspec-bio semeval2017-bio semeval2010-bio}
members=(roberta roberta-large bert gpt2)

prepare() { kpe convert "$1" | kpe featurize | embed_with "$2"; }

# alone CORPUS ENCODER
alone() {
  once "$RUNS/$1-default-$2.jsonl" prepare "$1" "$2"
  train_and_tag "$1-$2" "$RUNS/$1-default-$2.jsonl"
}

after_inspec() {
  local seed
  alone inspec-bio "$2"
  once "$RUNS/$1-default-$2.jsonl" prepare "$1" "$2"
  wait
  for seed in $SEEDS; do
    spawn one_seed "$seed" "$1-after_inspec-$2" "$RUNS/$1-default-$2.jsonl" --init "$RUNS/inspec-bio-$2.$seed" \
      --learning-rate 5e-4 --batch-size 4
  done
}

# together CORPUS PREFIX SEED
together() {
  local models=("${members[@]/#/--model=$RUNS/$2-}") dev=()
  # SemEval-2010 has no dev split, so there the members' own thresholds are averaged.
  [[ $1 == semeval2010-bio ]] || dev=(--dev "$RUNS/$1.jsonl")
  kpe convert "$1" --split test | kpe tag "${models[@]/%/.$3}" "${dev[@]}"
}

best() {
  local encoder seed start=alone prefix=$1
  # With only 144 training abstracts, SemEval-2010 gains from starting on another corpus.
  [[ $1 != semeval2010-bio ]] || start=after_inspec prefix=$1-after_inspec
  for encoder in "${members[@]}"; do "$start" "$1" "$encoder"; done
  once "$RUNS/$1.jsonl" kpe convert "$1"
  wait
  for seed in $SEEDS; do spawn once "$RUNS/$1-best.$seed.jsonl" together "$1" "$prefix" "$seed"; done
}

rows=${*:-bert roberta best}
for row in $rows; do
  for corpus in $CORPORA; do
    if [[ $row == best ]]; then best "$corpus"; else alone "$corpus" "$row"; fi
  done
  wait
done
for row in $rows; do
  for corpus in $CORPORA; do score "$corpus-$row" "$row" "$corpus"; done
done | kpe table --format markdown
