"""The command line: parse arguments, call one library function, print. Only here does code exit."""
