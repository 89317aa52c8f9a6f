"""Time and peak memory of `kpe convert` as one document, and its list of phrases, grow tenfold."""

import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

PHRASES_A_THOUSAND_WORDS = 10


def record(words: int) -> str:
    generator = random.Random(0)
    text = generator.choices([f"w{rank}" for rank in range(1, 5001)], [1 / rank for rank in range(1, 5001)], k=words)
    starts = generator.sample(range(words - 3), words * PHRASES_A_THOUSAND_WORDS // 1000)
    phrases = {" ".join(text[start : start + generator.randint(1, 3)]) for start in starts}
    return json.dumps({"text": " ".join(text), "keywords": sorted(phrases)})


def main() -> None:
    print("| words | CPU seconds | peak MiB |\n| ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "document.jsonl")
        for words in (1_000, 20_000, 200_000, 2_000_000):
            source.write_text(record(words))
            process = subprocess.Popen(["kpe", "convert", "jsonl", source, "--out", os.devnull])
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                raise SystemExit("kpe convert failed")
            print(f"| {words:,} | {usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss / 1024:.0f} |")


if __name__ == "__main__":
    main()
