"""Finding a resolver by name, giving it documents, running it and checking its answer."""
