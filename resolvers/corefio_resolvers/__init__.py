"""The built-in resolvers: plug-ins like anyone's, written against `corefio.sdk`."""
