"""Print docs/commands.md, from the program's own help."""

from typer.testing import CliRunner

from kpe_cli.commands.app import COMMANDS, build_app

print("# Commands\n\nThis page is made from `--help` by `make docs`. [Usage](usage.md) has what all commands share.")
for name in COMMANDS:
    result = CliRunner().invoke(build_app(), [name, "--help"], prog_name="kpe", terminal_width=116)
    print(f"\n## {name}\n\n```text\n{result.stdout}```")
