from corefio.cli.app import main

main()
