"""Shards as processes on this machine. A Slurm job runs its one shard the same way."""

import os
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from kpe_cli.cluster.plan import Plan
from kpe_cli.runtime import cores_given


def run_shard(
    plan: Plan, shard: int, threads: int | None = None, running: list[subprocess.Popen[bytes]] | None = None
) -> int:
    """The exit status."""
    if plan.output(shard).exists():
        return 0
    plan.log(shard).parent.mkdir(parents=True, exist_ok=True)
    environment = os.environ | ({"OMP_NUM_THREADS": str(threads)} if threads else {})
    with plan.log(shard).open("wb") as log:
        process = subprocess.Popen(
            plan.arguments(shard), cwd=plan.directory, env=environment, stdin=subprocess.DEVNULL, stderr=log
        )
    if running is not None:
        running.append(process)
    return process.wait()


def run_locally(plan: Plan, shards: Sequence[int], parallel: int | None, cpus: int | None) -> None:
    parallel = parallel or max(1, cores_given() // (cpus or 1))
    threads = cpus or max(1, cores_given() // min(parallel, len(shards)))
    running: list[subprocess.Popen[bytes]] = []
    pool = ThreadPoolExecutor(parallel)
    try:
        list(pool.map(lambda shard: run_shard(plan, shard, threads, running), shards))
    finally:
        # If this process is told to stop, its shards stop with it.
        pool.shutdown(wait=False, cancel_futures=True)
        for process in running:
            process.terminate()
