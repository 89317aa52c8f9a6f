#!/usr/bin/env bash
# The classic methods, top 10, with candidates between stop words: on the BIO corpora's and raw Inspec's test sets.
source "$(dirname "$0")/common.sh"

for corpus in inspec-bio semeval2010-bio semeval2017-bio inspec; do
  once "$RUNS/$corpus.train.jsonl" kpe convert "$corpus" --split train
  once "$RUNS/$corpus.test.jsonl" kpe convert "$corpus" --split test
  for method in textrank "textrank --keyword-share 0.333" singlerank sgrank tfidf kea; do
    [[ $method == textrank* || $method == singlerank ]] && training=() || training=(--train "$RUNS/$corpus.train.jsonl")
    # shellcheck disable=SC2086
    kpe baseline $method "$RUNS/$corpus.test.jsonl" "${training[@]}" |
      kpe eval --stem --at 10 --json --system "$method" --data "$corpus"
  done
done >"$RUNS/baselines.scores"

for metric in span phrase@10; do
  echo "$metric F1"
  kpe table "$RUNS/baselines.scores" --metric $metric --format markdown
done
