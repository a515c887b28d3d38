"""The names under which packages register their resolvers."""

from importlib.metadata import entry_points

ENTRY_POINT_GROUP = "corefio.resolvers"


def registered() -> dict[str, str]:
    """The `module:Class` of each installed resolver, by name."""
    return {entry.name: entry.value for entry in entry_points(group=ENTRY_POINT_GROUP)}


def name_of(resolver: type) -> str:
    """The registered name of a resolver's class, or else the name of the class."""
    reference = f"{resolver.__module__}:{resolver.__qualname__}"
    package = f"{resolver.__module__.rpartition('.')[0]}:{resolver.__qualname__}"
    return next((name for name, each in registered().items() if each in (reference, package)), resolver.__name__)
