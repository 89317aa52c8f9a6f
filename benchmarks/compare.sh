#!/usr/bin/env bash
# The built-in English models against KeyBERT, YAKE and tf-idf: stemmed F1 of the top 5 and 10 on present phrases.
# PEERS is the python of an environment with peers/requirements.txt. Name the systems, or none for all.
here=$(dirname "$0")
source "$here/common.sh"
source "$here/corpora.sh"
sets=(inspec kp20k scienceie papers)
keybert_settings=(1 2 3 "3 0.5" nouns "nouns 0.2" "nouns 0.5")
yake_settings=(1 2 3 4)

peer() { "$PEERS" "$here/peers/run_$1.py" $2 <"$3"; }

scored() { kpe eval "$1" --gold "$2" --stem --at 5,10 --json "${@:3}"; }

tuning_texts() {
  inspec_dev | every 10
  kp20k_dev | every 4
}

# best_setting PEER SETTING...: the one with the best F1@10 on a hundred dev abstracts.
best_setting() {
  local setting texts=$RUNS/tuning.jsonl
  for setting in "${@:2}"; do
    once "$RUNS/tuning.$1 $setting.jsonl" peer "$1" "$setting" "$texts"
    scored "$RUNS/tuning.$1 $setting.jsonl" "$texts" |
      python -c 'import json, sys; print(json.load(sys.stdin)["phrase@10"]["f1"], sys.argv[1])' "$setting"
  done | sort -rn | tee -a /dev/stderr | sed -n '1s/^[^ ]* //p'
}

tuned() {
  local -n settings=$1_settings
  once "$RUNS/tuning.jsonl" tuning_texts
  once "$RUNS/tuning.$1" best_setting "$1" "${settings[@]}"
  peer "$1" "$(<"$RUNS/tuning.$1")" "$2"
}

# predict SYSTEM RECORDS
predict() {
  case $1 in
  keybert) peer keybert 1 "$2" ;;
  yake) peer yake 3 "$2" ;;
  *-tuned) tuned "${1%-tuned}" "$2" ;;
  tfidf) kpe baseline tfidf "$2" --top 10 ;;
  *) kpe tag "$2" --model "$1" --top 10 ;;
  esac
}

for name in "${sets[@]}"; do once "$RUNS/$name.test.jsonl" "${name}_test"; done
for system in ${*:-en en-fast keybert keybert-tuned yake yake-tuned tfidf}; do
  for name in "${sets[@]}"; do
    once "$RUNS/$name.test.$system.jsonl" predict "$system" "$RUNS/$name.test.jsonl"
    scored "$RUNS/$name.test.$system.jsonl" "$RUNS/$name.test.jsonl" --system "$system" --data "$name"
  done
done >"$RUNS/compare.scores"
tables "$RUNS/compare.scores" phrase@5 phrase@10
