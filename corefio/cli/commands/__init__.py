"""The subcommands of `corefio`, each in a module of its name."""
