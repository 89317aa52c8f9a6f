"""Shards as processes on this machine. A Slurm job runs its one shard the same way."""

import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from kpe_cli.cluster.plan import Plan
from kpe_cli.runtime import cores_given

Process = subprocess.Popen[bytes]


def run_shard(plan: Plan, shard: int, variables: Mapping[str, str], note: Callable[[Process], None]) -> bool:
    """Whether the shard is done. `note` is given its process."""
    if plan.output(shard).exists():
        return True
    plan.log(shard).parent.mkdir(parents=True, exist_ok=True)
    with plan.log(shard).open("wb") as log:
        if not plan.watched.have_changed():
            process = subprocess.Popen(
                plan.arguments(shard),
                cwd=plan.directory,
                env={**os.environ, **variables},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
            note(process)
            process.wait()
        if plan.watched.have_changed():
            plan.output(shard).unlink(missing_ok=True)
            log.write(b"kpe submit: error: the input or the model has changed since it was submitted\n")
    return plan.output(shard).exists()


def run_locally(plan: Plan, shards: Sequence[int], parallel: int | None, cpus: int | None, gpus: int | None) -> None:
    """Each process gets a share of the cores, and one of `gpus` GPUs."""
    parallel = min(len(shards), parallel or gpus or max(1, cores_given() // (cpus or 1)))
    visible = os.environ.get("CUDA_VISIBLE_DEVICES", ",".join(map(str, range(gpus or 0)))).split(",")[:gpus]
    seats = SimpleQueue[dict[str, str]]()
    for seat in range(parallel):
        threads = {"OMP_NUM_THREADS": str(cpus or max(1, cores_given() // parallel))}
        seats.put(threads | ({"CUDA_VISIBLE_DEVICES": visible[seat % len(visible)]} if gpus else {}))
    running: list[Process] = []

    def run(shard: int) -> None:
        variables = seats.get()
        try:
            run_shard(plan, shard, variables, running.append)
        finally:
            seats.put(variables)

    pool = ThreadPoolExecutor(parallel)
    try:
        list(pool.map(run, shards))
    finally:
        # If this process is told to stop, its shards stop with it.
        pool.shutdown(wait=False, cancel_futures=True)
        for process in running:
            process.terminate()
