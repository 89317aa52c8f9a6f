"""Shards as a Slurm job array, through submitit."""

import getpass
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from kpe_cli.cluster.local import run_shard
from kpe_cli.cluster.plan import Plan
from kpe_cli.errors import KpeError, import_extra
from kpe_cli.files import write_bytes

_JOBS = "jobs.json"


@dataclass(frozen=True)
class Resources:
    """What each job asks for. What is None is left to the cluster's defaults."""

    minutes: int = 240
    partition: str | None = None
    gpus: int | None = None
    cpus: int | None = None
    memory: str | None = None
    parallel: int | None = None
    other: dict[str, str] | None = None
    local: bool = False


class _Job:
    def __call__(self, plan: Plan, shard: int) -> None:
        if not run_shard(plan, shard, {}, lambda _: None):
            raise KpeError(f"shard {shard} failed; see {plan.log(shard)}")

    def checkpoint(self, plan: Plan, shard: int) -> Any:
        """submitit calls this when the job is pre-empted or out of time, and requeues what it returns."""
        return import_extra("submitit.helpers", "slurm").DelayedSubmission(self, plan, shard)


def submit_array(plan: Plan, shards: Sequence[int], resources: Resources) -> str:
    """The array's job id."""
    if not shutil.which("sbatch"):
        raise KpeError("there is no sbatch here; run this on a cluster's login node, or give --local")
    submitit = import_extra("submitit", "slurm")
    executor = submitit.SlurmExecutor(folder=plan.folder / "slurm")
    wishes = {
        "job_name": f"kpe-{plan.command[0]}",
        "time": resources.minutes,
        "partition": resources.partition,
        "gres": f"gpu:{resources.gpus}" if resources.gpus else None,
        "cpus_per_task": resources.cpus,
        "mem": resources.memory,
        "array_parallelism": resources.parallel or len(shards),
        "additional_parameters": resources.other,
    }
    # submitit would set a wckey of its own, which clusters that enforce them refuse.
    executor.update_parameters(wckey=None, **{name: value for name, value in wishes.items() if value})
    try:
        jobs = executor.map_array(_Job(), [plan] * len(shards), shards)
    except submitit.core.utils.FailedJobError as error:
        raise KpeError(f"Slurm refused the jobs: {' '.join(str(error).split())[:400]}") from error
    known = _submitted(plan) | {str(shard): job.job_id for shard, job in zip(shards, jobs, strict=True)}
    write_bytes(plan.folder / _JOBS, orjson.dumps(known))
    return str(jobs[0].job_id).partition("_")[0]


def queued(plan: Plan) -> set[int]:
    """The shards whose jobs are waiting or running. squeue is asked, as not every cluster keeps accounts."""
    missing = set(plan.missing())
    jobs = {int(shard): job for shard, job in _submitted(plan).items() if int(shard) in missing}
    if not jobs or not shutil.which("squeue"):
        return set()
    command = ["squeue", "--noheader", "--array", "--all", "--format=%i", f"--user={getpass.getuser()}"]
    answer = subprocess.run(command, capture_output=True, text=True, check=False)
    if answer.returncode:
        raise KpeError(f"squeue failed ({answer.stderr.strip()[:200]}); try again when Slurm answers")
    alive = set(answer.stdout.split())
    return {shard for shard, job in jobs.items() if job in alive}


def _submitted(plan: Plan) -> dict[str, str]:
    path = plan.folder / _JOBS
    return dict(orjson.loads(path.read_bytes())) if path.exists() else {}
