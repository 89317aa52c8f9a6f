"""Time and peak memory of `kpe convert` as one document with a list of phrases grows tenfold."""

import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

PHRASES, SHORTEST = 1_000, 20_000


def record(words: int) -> str:
    generator = random.Random(0)
    text = generator.choices([f"w{rank}" for rank in range(1, 5001)], [1 / rank for rank in range(1, 5001)], k=words)
    starts = random.Random(1).sample(range(SHORTEST - 3), PHRASES)
    phrases = {" ".join(text[start : start + 1 + start % 3]) for start in starts}
    return json.dumps({"text": " ".join(text), "keywords": sorted(phrases)})


def main() -> None:
    print("| words | CPU seconds | peak MiB |\n| ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "document.jsonl")
        for words in (SHORTEST, 10 * SHORTEST, 100 * SHORTEST):
            source.write_text(record(words))
            process = subprocess.Popen(["kpe", "convert", "jsonl", source, "--out", os.devnull])
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                raise SystemExit("kpe convert failed")
            print(f"| {words:,} | {usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss / 1024:.0f} |")


if __name__ == "__main__":
    main()
