"""Only run BERT-base on each record on standard input, in fp32 and one at a time."""

import json
import sys

import torch
import transformers

ENCODER = "google-bert/bert-base-cased"


@torch.inference_mode()
def main() -> None:
    tokenizer = transformers.AutoTokenizer.from_pretrained(ENCODER)
    model = transformers.AutoModel.from_pretrained(ENCODER, dtype=torch.float32).eval()
    for record in map(json.loads, sys.stdin):
        model(**tokenizer(record["text"], truncation=True, return_tensors="pt"))


if __name__ == "__main__":
    main()
