import numpy as np
import pytest

from tests.support.installed import require

require("torch")
require("transformers")

import torch  # noqa: E402
from transformers import AutoModel, AutoTokenizer  # noqa: E402

from corefio_resolvers.neural.encoding.encoder import Encoder  # noqa: E402
from corefio_resolvers.neural.encoding.quantization import Int8Linear, supports_int8  # noqa: E402
from corefio_resolvers.neural.encoding.selection import Channel  # noqa: E402
from corefio_resolvers.neural.encoding.windows import running_text  # noqa: E402

CPU = torch.device("cpu")


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("Ida 's boat ca n't sink ( yet ) .", "Ida's boat can't sink (yet)."),
        ("He said `` no '' -LRB- twice -RRB-", 'He said "no" (twice)'),
        ("qu' il boive l' eau", "qu'il boive l'eau"),
    ],
)
def test_words_are_spaced_as_in_print(words, text):
    assert running_text(words.split(), [0])[0] == text


def test_windows_cover_each_word_once_and_fit_the_encoder(encoder):
    words = ["Ida", "sold", "a", "harpsichord", "."] * 300
    windows = list(Encoder(encoder, 2, CPU).windows(words, range(0, 1500, 5)))
    assert sum(window.new_words for window in windows) == 1500
    assert all(len(window.pieces) <= 510 and window.new_words % 5 == 0 for window in windows)
    assert [window.context > 0 for window in windows[:2]] == [False, True]


def test_states_and_attention_are_those_of_a_plain_pass_even_beside_a_longer_text(encoder):
    words = ["Ida", "met", "Tom", "."]
    inputs = AutoTokenizer.from_pretrained(encoder)("Ida met Tom.", return_tensors="pt")
    with torch.no_grad():
        model = AutoModel.from_pretrained(encoder, attn_implementation="eager")
        plain = model(**inputs, output_hidden_states=True, output_attentions=True)
    ours = Encoder(encoder, 2, CPU, int8=False)
    windows = [next(ours.windows(each, [0])) for each in (words, words * 3)]
    states, attention = ours.states_and_attention(windows, [2], [Channel(2, 1, False), Channel(1, 0, True)])[0]
    assert states[:, 0] == pytest.approx(plain.hidden_states[2][0, 1:-1].numpy(), abs=1e-4)
    # "Tom" is word 2 and piece 3, and "Ida" is two words before it. A byte spans the log weights from -12 to 0.
    weights = [plain.attentions[1][0, 1, 3, 1], plain.attentions[0][0, 0, 1, 3]]
    assert attention[2, 1] == pytest.approx(255 + np.log(weights) * 254 / 12, abs=0.6)
    assert not attention[2, 2:].any()


@pytest.mark.skipif(not supports_int8(CPU), reason="this processor has no 8-bit products")
def test_int8_stays_near_floats_though_one_channel_is_huge():
    generator = torch.Generator().manual_seed(0)
    linear = torch.nn.Linear(64, 32).requires_grad_(False)
    calibration, inputs = torch.randn(2, 50, 64, generator=generator) + 300 * (torch.arange(64) == 7)
    quantized = Int8Linear(linear)
    quantized(calibration)
    assert (quantized(inputs) - linear(inputs)).abs().max() < 0.06
