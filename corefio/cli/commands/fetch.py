from typing import Annotated

from typer import Argument

from corefio.cli.printing import note


def fetch(
    model: Annotated[
        str, Argument(metavar="[MODEL]", help="A shipped model, such as english-small, or a model file.")
    ] = "english",
) -> None:
    """Download a model's encoder ahead of time, for a machine or an image that will be offline.

    The encoder goes into the Hugging Face cache, which the variable HF_HOME can move.

    Example: corefio fetch english-small
    """
    import corefio

    encoders = corefio.fetch(model)
    if encoders:
        note(f"{model} now runs offline, on {' and '.join(encoders)}")
    else:
        note(f"{model} has no encoder, so there is nothing to fetch")
