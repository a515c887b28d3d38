"""Between a head and the arrays of a model."""

import numpy as np
import torch

from corefio import CorefioError
from corefio_resolvers.neural.model import Model
from corefio_resolvers.neural.network.head import Head


def new_head(model: Model) -> Head:
    """A head of the model's shape, with random weights."""
    layers, channels = len(model.selection.layers), len(model.selection.channels)
    return Head(layers, model.width, channels, len(model.vocabulary), len(model.schemes), len(model.entity_types))


def trained_head(model: Model, device: torch.device) -> Head:
    with torch.device("meta"):  # It takes no memory and no random numbers.
        head = new_head(model)
    weights = {name: torch.from_numpy(array.astype(np.float32)) for name, array in model.weights.items()}
    try:
        head.load_state_dict(weights, assign=True)
    except RuntimeError as error:
        raise CorefioError("the model's weights do not fit its head", "train it again") from error
    return head.to(device).eval()


def with_weights(model: Model, head: Head) -> Model:
    """The model with the head's weights, in 16 bits."""
    weights = {name: each.detach().cpu().numpy().astype(np.float16) for name, each in head.state_dict().items()}
    return model.model_copy(update={"weights": weights})
