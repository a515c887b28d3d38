"""What `--set` may change."""

from pydantic import Field

from corefio.sdk import Settings


class RankerSettings(Settings):
    caution: float = Field(default=1.0, gt=0)
    """Multiplies the odds that a link needs. Higher trades recall for precision."""
    singletons: bool = True
    """Whether to write mentions that join no chain: given ones, or found ones if the training corpus had such."""
    networks: int = Field(default=4, ge=1, le=32)
    """How many networks the second pass averages."""
    width: int = Field(default=128, ge=2, le=1024)
    """The units in their first hidden layer."""
    epochs: int = Field(default=16, ge=1)
    """Their passes over the training texts. The other networks take a share of this."""
    seed: int = Field(default=0, ge=0)
