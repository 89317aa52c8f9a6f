#!/usr/bin/env bash
# Tables 2 to 5 of Sahrawat et al. Name the parts to run (crf, fine_tuning, embeddings, baselines), or none for all.
# RECIPE=sahrawat gives every frozen row the paper's settings, which take about fifty times as long.
# ENCODERS lists Table 4's rows, each with the variants that dev chooses among: add SciBERT=scibert,scibert-cased.
here=$(dirname "$0")
source "$here/common.sh"
RECIPE=${RECIPE:-default}
CORPORA=${CORPORA:-inspec-bio semeval2010-bio semeval2017-bio}
ENCODERS=${ENCODERS:-BERT=bert,bert-uncased RoBERTa=roberta GPT-2=gpt2 fastText=own-fastText word2vec=own-word2vec}

converted() { once "$RUNS/$1.jsonl" kpe convert "$1"; }

# own-word2vec and own-fastText are trained here, on the three corpora's training text.
encoder_of() {
  [[ $1 == own-* ]] || { echo "$1" && return; }
  local corpus texts=()
  for corpus in inspec-bio semeval2010-bio semeval2017-bio; do converted "$corpus" && texts+=("$RUNS/$corpus.jsonl"); done
  [[ -e $RUNS/$1.bin ]] || python "$here/train_word_vectors.py" "${1#own-}" "$RUNS/$1.bin" "${texts[@]}" >&2
  echo "$RUNS/$1.bin"
}

prepare() { kpe convert "$1" --recipe "$RECIPE" | kpe featurize | kpe embed --model "$(encoder_of "$2")"; }

# frozen VARIANT SUFFIX [TRAIN OPTION...]: spawns the training on each corpus.
frozen() {
  local corpus name=$RECIPE-${1##*/}
  for corpus in $CORPORA; do once "$RUNS/$corpus-$name.jsonl" prepare "$corpus" "$1"; done
  for corpus in $CORPORA; do train_and_tag "$corpus-$name$2" "$RUNS/$corpus-$name.jsonl" "${@:3}"; done
  wait
}

row() { for corpus in $CORPORA; do score "$corpus-$1" "$2" "$corpus"; done; }

run_crf() {
  frozen bert ""
  frozen bert -no-crf --no-crf
  row "$RECIPE-bert" BiLSTM-CRF
  row "$RECIPE-bert-no-crf" BiLSTM
}

run_fine_tuning() {
  frozen bert ""
  for corpus in $CORPORA; do
    converted "$corpus"
    train_and_tag "$corpus-fine-tuned" "$RUNS/$corpus.jsonl" --encoder bert --fine-tune "${TUNED_LAYERS:-4}" --no-crf \
      --features none --epochs 3 --batch-size 4
  done
  wait
  row fine-tuned Fine-tuning
  row "$RECIPE-bert" BiLSTM-CRF
}

run_embeddings() {
  local entry variants
  for entry in $ENCODERS; do
    IFS=, read -ra variants <<<"${entry#*=}"
    for variant in "${variants[@]}"; do frozen "$variant" ""; done
    for corpus in $CORPORA; do
      variant=$(best_on_dev "$corpus-$RECIPE" "${variants[@]##*/}")
      score "$corpus-$RECIPE-$variant" "${entry%%=*}" "$corpus"
    done
  done
}

# baseline CORPUS METHOD [OPTION...]
baseline() {
  local training=()
  [[ $2 == textrank || $2 == singlerank ]] || training=(--train "$RUNS/$1.jsonl")
  kpe convert "$1" --split test | kpe baseline "${@:2}" "${training[@]}"
}

run_baselines() {
  local corpus method methods=(sgrank singlerank textrank "textrank --keyword-share 0.333" kea tfidf)
  for corpus in $CORPORA inspec; do
    converted "$corpus"
    for method in "${methods[@]}"; do spawn once "$RUNS/$corpus.$method.jsonl" baseline "$corpus" $method; done
  done
  wait
  for corpus in $CORPORA inspec; do
    for method in "${methods[@]}"; do
      kpe eval "$RUNS/$corpus.$method.jsonl" --stem --at 10 --json --system "$method" --data "$corpus"
    done
  done
}

for part in ${*:-crf fine_tuning embeddings baselines}; do
  "run_$part" >"$RUNS/$part.scores"
  echo "$part"
  if [[ $part == baselines ]]; then tables "$RUNS/$part.scores" span phrase@10; else tables "$RUNS/$part.scores" span; fi
done
