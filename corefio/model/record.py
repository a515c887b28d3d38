"""What the model's small classes share."""

from pydantic import ConfigDict

# A command builds only the validators that it uses, which keeps start-up short.
RECORD = ConfigDict(extra="forbid", defer_build=True)
