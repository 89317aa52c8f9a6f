#!/usr/bin/env bash
# Rebuild the built-in models under kpe_cli/pretrained/, and score them. Name en, en-fast or ar, or none for all.
source "$(dirname "$0")/common.sh"
source "$(dirname "$0")/corpora.sh"
pretrained=$(dirname "$0")/../kpe_cli/pretrained
roberta=FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b
minilm=sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
mbert=google-bert/bert-base-multilingual-cased@3f076fdb1ab68d5b2880cb87a0886f315b8146f8

# Indexers' terms, authors' keywords and readers' keyphrases.
english_train() {
  kpe convert inspec --split train
  kp20k train train | but_every 5
  kpe convert semeval2010 --split train | but_every 7
}

# The full papers teach reranking what a topic is.
english_dev() { for name in inspec kp20k papers; do "${name}_dev"; done; }

# Physics and materials science. Their own labels mark every term, so only the text is used.
other_fields() {
  kpe convert semeval2017 --split train |
    python -c 'import json, sys; [print(json.dumps({"text": json.loads(line)["text"]})) for line in sys.stdin]'
}

texts_en() {
  english_train
  english_dev
}

texts_en-fast() {
  for texts in english_train other_fields; do "$texts"; done | kpe tag --model en --soft
  english_dev
}

texts_ar() {
  kpe convert akec --split train
  for split in train dev; do kpe convert logmani --max-words 300 --split "$split"; done
}

prepare() {
  "texts_$1" | without_test_texts | kpe featurize | kpe embed --model "$2" --layers "$3" --device cpu --precision int8
}

# build NAME ENCODER LAYERS [TRAIN OPTION...]
build() {
  once "$RUNS/built-in-$1.jsonl" prepare "${@:1:3}"
  kpe train "$RUNS/built-in-$1.jsonl" --out "$pretrained/$1" --threads 1 "${@:4}"
}

# report NAME CORPUS [CONVERT OPTION...]
report() { kpe convert "${@:2}" --split test | kpe tag --model "$1" | kpe eval; }

for name in ${*:-en en-fast ar}; do
  case $name in
  en)
    build en "$roberta" 5-10
    report en inspec
    ;;
  en-fast)
    build en-fast "$minilm" 2-3,4-6 --distil 0.5
    report en-fast inspec
    ;;
  ar)
    build ar "$mbert" upper --batch-size 4 --pooling 1 --input-dropout 0.5
    report ar akec
    report ar logmani --max-words 300
    ;;
  *) echo "there is no built-in model $name" >&2 && exit 2 ;;
  esac
done
