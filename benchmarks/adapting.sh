#!/usr/bin/env bash
# Fifty labelled texts of a user's own: `en` as it is, adapted, and a new model instead.
source "$(dirname "$0")/common.sh"
source "$(dirname "$0")/corpora.sh"

as_for_en() { kpe featurize | kpe embed --model roberta --device cpu --precision int8 --layers 5-10; }

# ScienceIE marks every term, and KP20k has authors' keywords. `en` learnt from neither.
texts() {
  case $1.$2 in
  scienceie.*) kpe convert semeval2017 --split "$2" ;;
  kp20k.train) kp20k train train | every 5 ;;
  kp20k.test) kp20k valid test ;;
  esac
}

# Each seed gets another fifty, and holds out its own dev share of them, as a user's run would.
fifty() { texts "$1" train | sed -n "$((50 * $2 - 49)),$((50 * $2))p" | as_for_en; }

held_out() { texts "$1" test | as_for_en; }

scored() { kpe tag "$RUNS/adapting.$1.jsonl" --model "$2" | kpe eval --json --data "$1" --system "$3"; }

for name in scienceie kp20k; do
  once "$RUNS/adapting.$name.jsonl" held_out "$name"
  scored "$name" en "en"
  for seed in $SEEDS; do
    texts=$RUNS/fifty.$name.$seed.jsonl
    once "$texts" fifty "$name" "$seed"
    kpe train "$texts" --seed "$seed" --out "$RUNS/adapted" --init en
    kpe train "$texts" --seed "$seed" --out "$RUNS/new" --batch-size 2
    scored "$name" "$RUNS/adapted" "--init en"
    scored "$name" "$RUNS/new" "from scratch"
  done
done | kpe table --format markdown
