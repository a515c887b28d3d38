"""The shape of a pretrained encoder, read from its `config.json`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError, model_validator
from safetensors import SafetensorError

from corefio.support.errors import CorefioError

_ROBERTA_KINDS = ("roberta", "xlm-roberta", "camembert")
_REMEDY = "give an encoder of BERT's kind, such as FacebookAI/xlm-roberta-base"


class LayerNames(NamedTuple):
    """The names of the parts of one layer, as transformers has them."""

    query: str
    key: str
    value: str
    attention_output: str
    attention_norm: str
    expansion: str
    contraction: str
    output_norm: str


_BERT_LAYER = LayerNames(
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
)
_DISTILBERT_LAYER = LayerNames(
    "attention.q_lin",
    "attention.k_lin",
    "attention.v_lin",
    "attention.out_lin",
    "sa_layer_norm",
    "ffn.lin1",
    "ffn.lin2",
    "output_layer_norm",
)


class Architecture(BaseModel):
    """The sizes of any encoder. DistilBERT has other names for the same values."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    kind: str = Field(validation_alias="model_type")
    layers: int = Field(validation_alias=AliasChoices("num_hidden_layers", "n_layers"))
    heads: int = Field(validation_alias=AliasChoices("num_attention_heads", "n_heads"))
    width: int = Field(validation_alias=AliasChoices("hidden_size", "dim"))
    max_position_embeddings: int


class BertArchitecture(Architecture):
    """An encoder whose layers are BERT's, which we can write as an ONNX graph and adapt."""

    kind: Literal["bert", "distilbert", "electra", "roberta", "xlm-roberta", "camembert"] = Field(
        validation_alias="model_type"
    )
    activation: Literal["gelu", "gelu_new", "relu"] = Field(validation_alias=AliasChoices("hidden_act", "activation"))
    position_embedding_type: Literal["absolute"] = "absolute"
    is_decoder: Literal[False] = False
    embedding_size: int | None = None
    layer_norm_eps: float = 1e-12
    pad_token_id: int = 1

    @model_validator(mode="after")
    def _has_wide_embeddings(self) -> Self:
        if self.embedding_size not in (None, self.width):
            raise ValueError("its embeddings are narrower than its layers")
        return self

    @property
    def first_position(self) -> int:
        """The row of the position embeddings that the first piece gets."""
        return self.pad_token_id + 1 if self.kind in _ROBERTA_KINDS else 0

    def layer_names(self, index: int) -> LayerNames:
        """Returns the names in the layer with this index, from 0."""
        if self.kind == "distilbert":
            return LayerNames._make(f"transformer.layer.{index}.{name}" for name in _DISTILBERT_LAYER)
        return LayerNames._make(f"encoder.layer.{index}.{name}" for name in _BERT_LAYER)


def read_architecture(folder: Path) -> Architecture:
    """Returns the shape of the encoder in this folder, as a `BertArchitecture` if it is one."""
    with reading_encoder(folder):
        config = (folder / "config.json").read_bytes()
        with suppress(ValidationError):
            return BertArchitecture.model_validate_json(config)
        return Architecture.model_validate_json(config)


@contextmanager
def reading_encoder(folder: Path) -> Iterator[None]:
    """Reports whatever is wrong with the files of an encoder as our own error."""
    try:
        yield
    except (SafetensorError, OSError, LookupError, ValueError, TypeError) as error:
        detail = " ".join(str(error).split()[:20])
        raise CorefioError(
            f"{folder} cannot be used as an encoder ({type(error).__name__}: {detail})", _REMEDY
        ) from error
