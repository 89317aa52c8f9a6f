"""One thin file a subcommand: parse, call, print. Heavy imports wait until a command runs."""
