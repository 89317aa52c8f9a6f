"""What a sharded command's output depends on. Working it out also fetches the encoders, before any job needs them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kpe_cli import __version__
from kpe_cli.digests import digest_files
from kpe_cli.encoders.spec import DEFAULT_WINDOW, EncoderSpec
from kpe_cli.encoders.supply import VectorSupply
from kpe_cli.errors import UsageError
from kpe_cli.files import cache_folder
from kpe_cli.model.builtin import BUILT_IN, model_folder
from kpe_cli.model.layout import CONFIG, current, encoders_of
from kpe_cli.runtime import Runtime

_SET_BY_SUBMIT = ("shard", "out", "text")
# Where things lie and how fast they run may change between one try and the next.
_FREE = ("files", "model", "dev", "encoder", "cache", "device", "threads", *_SET_BY_SUBMIT)


def identify(command: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """`options` are the command's, parsed."""
    if given := next((name for name in _SET_BY_SUBMIT if options.get(name)), None):
        raise UsageError(f"the submitted command takes no --{given}; kpe submit shards it and gathers its output")
    files = list(map(Path, options["files"] or ()))
    if not files or not all(path.is_file() for path in files):
        absent = next((str(path) for path in files if not path.is_file()), "standard input")
        raise UsageError(f"the submitted command must read files, and {absent} is none")
    root = cache_folder(options.get("cache") and Path(options["cache"]))
    identity: dict[str, Any] = {"version of kpe": __version__, "command": command, "input": digest_files(files, root)}
    if command == "embed":
        specs = (EncoderSpec.resolve(name, "last", "mean", DEFAULT_WINDOW, root) for name in options["model"])
        identity |= {"model": [spec.fingerprint for spec in specs], "cache": str(root.resolve())}
    elif command == "tag":
        supply = VectorSupply(root, Runtime(), options["encoder"] or ())
        # With no --model, which languages the input holds is not known; kpe fetch gets either's encoder.
        for name in options["model"] or ():
            for spec in encoders_of(model_folder(name)):
                supply.find(spec)
        identity["model"] = digest_files(
            (current(model_folder(name), CONFIG) for name in options["model"] or BUILT_IN), root
        )
        identity["--dev"] = options["dev"] and digest_files([Path(options["dev"])], root)
    flags = {"output_format": "format"}
    return identity | {
        f"--{flags.get(name, name).replace('_', '-')}": str(value)
        for name, value in options.items()
        if name not in _FREE
    }
