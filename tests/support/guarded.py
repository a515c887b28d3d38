"""A lock in a module that worker processes can import."""

import threading

lock = threading.Lock()


def is_held(_):
    return lock.locked()
