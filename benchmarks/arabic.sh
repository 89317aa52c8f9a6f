#!/usr/bin/env bash
# The Arabic study. Name the parts to run (encoders, default, paper, ablation), or none for all.
# TREEBANK is the CoNLL-U file on which the Stanza tokenizer and POS tagger are trained.
source "$(dirname "$0")/common.sh"
stanza=stanza:$RUNS/stanza
# The paper's rate suits its 4,887 documents. These were chosen on dev, for corpora of one or two hundred.
small_corpus=(--learning-rate 1e-3 --epochs 10)

corpus() {
  local name=$1
  shift
  if [[ $name == logmani ]]; then kpe convert logmani --max-words 300 "$@"; else kpe convert "$name" "$@"; fi
}

as_default() { corpus "$1" | kpe featurize | kpe embed --model xlmr; }

train_and_dev() { { corpus logmani --split train && corpus logmani --split dev; } | kpe featurize | kpe embed --model "$1"; }

as_paper() {
  [[ -e $RUNS/stanza/pos.pt ]] || python "$(dirname "$0")/train_stanza.py" "$TREEBANK" "$RUNS/stanza" >&2
  corpus "$1" --recipe alharbi --tokenizer "$stanza" | kpe featurize --pos-tagger "$stanza"
}

paper_vectors() {
  once "$RUNS/$1.paper.jsonl" as_paper "$1"
  once "$RUNS/$1.$2.jsonl" kpe embed "$RUNS/$1.paper.jsonl" --model xlmr --layers "$2"
}

tfidf() { corpus "$1" --split test | kpe baseline tfidf --top 10 --train "$RUNS/$1.jsonl"; }

tables() {
  local metric
  for metric in "${@:2}"; do
    echo "$metric F1"
    kpe table "$1" --metric "$metric" --format markdown
  done
}

run_encoders() {
  local SPLIT=dev encoder
  for encoder in xlmr mbert; do
    once "$RUNS/choice-$encoder.jsonl" train_and_dev "$encoder"
    train_and_tag "choice-$encoder" "$RUNS/choice-$encoder.jsonl"
    score "choice-$encoder" "$encoder" "logmani dev"
  done >"$RUNS/encoders.scores"
  tables "$RUNS/encoders.scores" span phrase
}

run_default() {
  for name in akec logmani; do
    once "$RUNS/$name.jsonl" as_default "$name"
    train_and_tag "$name" "$RUNS/$name.jsonl"
    score "$name" "default recipe" "$name"
    score "$name" "default recipe" "$name, ISRI" --stem
    once "$RUNS/$name.tfidf.jsonl" tfidf "$name"
    SEEDS=tfidf score "$name" "tf-idf, top 10" "$name"
    SEEDS=tfidf score "$name" "tf-idf, top 10" "$name, ISRI" --stem
  done >"$RUNS/default.scores"
  tables "$RUNS/default.scores" span phrase keyword
}

run_paper() {
  for name in akec logmani; do
    paper_vectors "$name" last
    train_and_tag "$name-paper" "$RUNS/$name.last.jsonl"
    train_and_tag "$name-pos,tfidf,first,sentence" "$RUNS/$name.last.jsonl" "${small_corpus[@]}"
    for stem in "" --stem; do
      score "$name-paper" "alharbi, as published" "$name${stem:+, ISRI}" $stem
      score "$name-pos,tfidf,first,sentence" "alharbi, rate from dev" "$name${stem:+, ISRI}" $stem
    done
  done >"$RUNS/paper.scores"
  tables "$RUNS/paper.scores" span phrase keyword
}

ablation_row() {
  train_and_tag "akec-$1" "$RUNS/akec.$2.jsonl" "${small_corpus[@]}" "${@:3}"
  score "akec-$1" "$1" akec
}

run_ablation() {
  paper_vectors akec last
  paper_vectors akec concat:4
  {
    ablation_row word-table paper --features none --word-table 100
    ablation_row four-layers concat:4 --features none
    for features in none pos tfidf first sentence \
      pos,tfidf pos,first pos,sentence tfidf,first tfidf,sentence first,sentence \
      tfidf,first,sentence pos,first,sentence pos,tfidf,first pos,tfidf,sentence pos,tfidf,first,sentence; do
      ablation_row "$features" last --features "$features"
    done
  } >"$RUNS/ablation.scores"
  tables "$RUNS/ablation.scores" keyword phrase
}

for part in ${*:-encoders default paper ablation}; do
  "run_$part"
done
