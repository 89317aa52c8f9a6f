from kpe_cli.commands.app import main

main()
