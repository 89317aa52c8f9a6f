# Sourced by the benchmark scripts. Every step leaves a file under $RUNS and is skipped if that file is there, so a
# script that was stopped goes on where it was. Delete $RUNS to measure afresh.
set -euo pipefail
shopt -s inherit_errexit
RUNS=${RUNS:-runs}
SEEDS=${SEEDS:-1 2 3}
mkdir -p "$RUNS"

# once FILE COMMAND...: keep the command's output as FILE.
once() {
  local file=$1
  shift
  [[ -e $file ]] || { "$@" >"$file.part" && mv "$file.part" "$file"; }
}

# train_and_tag NAME RECORDS [TRAIN OPTION...]: leaves a model and its tagged records for each seed.
train_and_tag() {
  local name=$1 records=$2 seed
  shift 2
  for seed in $SEEDS; do
    [[ -e $RUNS/$name.$seed/config.json ]] || kpe train "$records" --seed "$seed" --out "$RUNS/$name.$seed" "$@"
    once "$RUNS/$name.$seed.jsonl" tag_held_out "$records" "$RUNS/$name.$seed"
  done
}

tag_held_out() {
  kpe convert jsonl "$1" --split "${SPLIT:-test}" 2>/dev/null | kpe tag --model "$2"
}

# score NAME SYSTEM DATA [EVAL OPTION...]: prints a line of JSON for each seed.
score() {
  local name=$1 system=$2 data=$3 seed
  shift 3
  for seed in $SEEDS; do
    kpe eval "$RUNS/$name.$seed.jsonl" --json --system "$system" --data "$data" "$@"
  done
}
