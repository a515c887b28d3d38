"""The encoder on ONNX Runtime. The oracle is the same network in transformers."""

import shutil
import threading

import numpy as np
import pytest

from tests.support.installed import require

require("torch")
require("transformers")

import torch  # noqa: E402
import transformers  # noqa: E402

import corefio  # noqa: E402
from corefio.sdk import PretrainedEncoder, encoder_cache_folder, identify_encoder, load_encoder  # noqa: E402
from corefio.sdk.encoders import onnx_network  # noqa: E402
from corefio_resolvers.neural.encoding.selection import Channel  # noqa: E402
from corefio_resolvers.neural.encoding.windows import encoder_input  # noqa: E402
from corefio_resolvers.neural.encoding.word_encoder import WordEncoder  # noqa: E402

PIECES = np.array([5, 9, 30, 7, 11])


def loaded(folder, **options):
    return load_encoder(identify_encoder(str(folder)), **options)


def last_states(encoder, pieces=PIECES):
    ((_, outputs),) = encoder.run([pieces], [f"states.{encoder.depth}"])
    return outputs[f"states.{encoder.depth}"]


def saved(model, folder, tokenizer_folder):
    model.save_pretrained(folder)
    shutil.copy(tokenizer_folder / "tokenizer.json", folder)
    return folder


def random_model(kind, builder=transformers.AutoModel, **more):
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    model = builder.from_config(transformers.AutoConfig.for_model(kind, vocab_size=200, **sizes | more)).eval()
    for weight in model.requires_grad_(False).parameters():  # Biases and norms start out trivial.
        weight += torch.randn_like(weight) * 0.1
    return model


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("Ida 's boat ca n't sink ( yet ) .", "Ida's boat can't sink (yet)."),
        ("He said `` no '' -LRB- twice -RRB-", 'He said "no" (twice)'),
        ("qu' il boive l' eau", "qu'il boive l'eau"),
    ],
)
def test_words_are_spaced_as_in_print(words, text):
    assert encoder_input(words.split(), [0])[0] == text


def test_windows_cover_each_word_once_and_fit_the_encoder(encoder):
    words = ["Ida", "sold", "a", "harpsichord", "."] * 300
    windows = list(WordEncoder(loaded(encoder)).windows(words, range(0, 1500, 5)))
    assert sum(window.new_words for window in windows) == 1500
    assert all(len(window.pieces) <= 510 and window.new_words % 5 == 0 for window in windows)
    assert [window.context > 0 for window in windows[:2]] == [False, True]


@pytest.mark.parametrize(
    ("kind", "more"),
    [
        ("bert", {"hidden_act": "gelu_new"}),
        ("roberta", {}),
        ("xlm-roberta", {"hidden_act": "relu"}),
        ("camembert", {}),
        ("distilbert", {}),
        ("electra", {"embedding_size": 32}),
        ("electra", {"embedding_size": 16}),
        ("mpnet", {}),
        ("deberta-v2", {}),
        ("albert", {}),
    ],
)
def test_each_kind_gives_the_states_that_transformers_does(kind, more, encoder, tmp_path):
    model = random_model(kind, transformers.AutoModelForMaskedLM, **more)
    ours = loaded(saved(model, tmp_path, encoder), int8=False)
    expected = model.base_model(torch.tensor(ours.with_markers(PIECES[None]))).last_hidden_state[0]
    assert last_states(ours) == pytest.approx(expected.numpy(), abs=1e-4)


def test_weights_in_bfloat16_are_read(encoder, tmp_path):
    model = random_model("bert").to(torch.bfloat16)
    ours = loaded(saved(model, tmp_path, encoder), int8=False)
    expected = model.float()(torch.tensor(ours.with_markers(PIECES[None]))).last_hidden_state[0]
    assert last_states(ours) == pytest.approx(expected.numpy(), abs=1e-4)


def test_a_piece_that_the_weights_lack_is_refused(encoder):
    with pytest.raises(corefio.CorefioError, match="more pieces than its weights"):
        last_states(loaded(encoder), np.array([5, 900]))


def attention_of_words(folder, channels):
    ours = WordEncoder(loaded(folder))
    windows = list(ours.windows(["Ida", "met", "Tom", "I", "saw", "it"], [0]))
    ((_, _, attention),) = ours.states_and_attention(windows, [2], channels)
    return torch.tensor(ours.encoder.with_markers(windows[0].pieces[None])), attention


def test_attention_keeps_to_a_layers_window(encoder, tmp_path):
    """ModernBERT's second layer sees two pieces to each side here."""
    markers = {f"{name}_token_id": 0 for name in ("pad", "bos", "eos", "cls", "sep")}
    model = random_model("modernbert", local_attention=4, attn_implementation="eager", **markers)
    pieces, attention = attention_of_words(saved(model, tmp_path, encoder), [Channel(2, 1, False)])
    expected = model(pieces, output_attentions=True).attentions[1][0, 1, 5, [4, 3]]
    assert attention[4, :2, 0] == pytest.approx(255 + np.log(expected.numpy()) * 254 / 12, abs=0.6)
    assert attention[4, 2:4, 0].tolist() == [1, 1]


def test_a_kind_that_hides_its_attention_gives_the_least_weight(encoder, tmp_path):
    _, attention = attention_of_words(saved(random_model("mpnet"), tmp_path, encoder), [Channel(1, 0, True)])
    assert attention[3, :4, 0].tolist() == [1, 1, 1, 0]


def test_a_kind_that_is_no_encoder_is_refused(encoder, tmp_path):
    shutil.copytree(encoder, tmp_path / "copy")
    transformers.AutoConfig.for_model("gpt2").save_pretrained(tmp_path / "copy")
    with pytest.raises(corefio.CorefioError, match="cannot be used as an encoder"):
        loaded(tmp_path / "copy")


def test_attention_is_that_of_a_plain_pass_summed_over_a_words_pieces(encoder):
    words = ["Ida", "ab", "Tom", "."]  # "ab" has two pieces.
    inputs = transformers.AutoTokenizer.from_pretrained(encoder)("Ida ab Tom.", return_tensors="pt")
    model = transformers.AutoModel.from_pretrained(encoder, attn_implementation="eager").requires_grad_(False)
    plain = model(**inputs, output_hidden_states=True, output_attentions=True)
    ours = WordEncoder(loaded(encoder, int8=False))
    channels = [Channel(2, 1, False), Channel(1, 0, True)]
    ((_, states, attention),) = ours.states_and_attention(list(ours.windows(words, [0])), [2], channels)
    assert states[1, 0] == pytest.approx(plain.hidden_states[2][0, 2:4].mean(0).numpy(), abs=1e-4)
    # "Tom" is word 2 and piece 4, and "Ida" is two words before it. A byte spans the log weights from -12 to 0.
    weights = [
        plain.attentions[1][0, 1, 4, 1],
        plain.attentions[0][0, 0, 1, 4],
        plain.attentions[1][0, 1, 4, 2:4].sum(),
    ]
    assert [*attention[2, 1], attention[2, 0, 0]] == pytest.approx(255 + np.log(weights) * 254 / 12, abs=0.6)
    assert not attention[2, 2:].any()


def test_int8_stays_near_floats_though_one_channel_is_huge(encoder, tmp_path):
    model = random_model("bert", num_hidden_layers=1)
    model.embeddings.LayerNorm.bias[7] = 300
    model.encoder.layer[0].attention.output.LayerNorm.weight *= 50  # It undoes the norm's division by that channel.
    for linear in model.encoder.layer[0].attention.self.children():
        if isinstance(linear, torch.nn.Linear):
            linear.weight[:, 7] = 0
    folder = saved(model, tmp_path, encoder)
    integers, floats = (last_states(loaded(folder, int8=int8)) for int8 in (True, False))
    assert 0 < np.abs(integers - floats).max() < 0.1 * floats.std(0).max()


def test_a_texts_states_do_not_depend_on_its_batch(encoder):
    ours = loaded(encoder)
    together = dict(ours.run([PIECES[::-1], PIECES[:2], PIECES], ["states.2"]))
    assert np.array_equal(together[2]["states.2"], last_states(ours))


def test_only_tokenizer_json_decides_about_case(encoder, tmp_path):
    shutil.copytree(encoder, tmp_path / "copy")
    (tmp_path / "copy/tokenizer_config.json").unlink()
    assert loaded(tmp_path / "copy").tokenizer.encode("Ida met Tom").tokens[1:-1] == ["Ida", "met", "Tom"]


def test_threads_share_one_load(encoder, tmp_path, monkeypatch):
    sessions, new_session = [], onnx_network.new_session
    monkeypatch.setattr(onnx_network, "new_session", lambda *given: sessions.append(1) or new_session(*given))
    pretrained, results = identify_encoder(str(shutil.copytree(encoder, tmp_path / "copy"))), []
    threads = [threading.Thread(target=lambda: results.append(last_states(load_encoder(pretrained)))) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (len(results), len(sessions)) == (4, 1)


@pytest.mark.parametrize(
    "damage", [lambda content: content[:900], lambda content: content[:9000] + bytes(50) + content[9050:]]
)
def test_a_damaged_graph_is_rebuilt(damage, encoder, tmp_path):
    first = loaded(shutil.copytree(encoder, tmp_path / "first"))
    expected, graph = last_states(first), encoder_cache_folder() / "graphs" / f"{first.identity}.zip"
    damaged = damage(graph.read_bytes())
    graph.write_bytes(damaged)
    assert np.array_equal(last_states(loaded(shutil.copytree(encoder, tmp_path / "second"))), expected)
    assert graph.read_bytes() != damaged


def test_a_cache_that_cannot_be_written_is_no_error(encoder, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", tmp_path / "file/assets")
    assert np.array_equal(
        last_states(loaded(shutil.copytree(encoder, tmp_path / "copy"))), last_states(loaded(encoder))
    )


def test_the_recorded_revision_is_used_after_the_main_branch_has_moved(encoder, tmp_path, monkeypatch):
    repository = tmp_path / "hub/models--someone--tiny"
    old, new = "a" * 40, "b" * 40
    shutil.copytree(encoder, repository / "snapshots" / old)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(old)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", tmp_path / "hub")
    recorded = identify_encoder("someone/tiny")
    saved(random_model("bert"), repository / "snapshots" / new, encoder)
    (repository / "refs/main").write_text(new)
    assert load_encoder(recorded).folder.name == recorded.revision == old
    with pytest.raises(corefio.CorefioError, match="other weights"):
        load_encoder(PretrainedEncoder(recorded.name, recorded.digest))


def test_a_device_that_the_runtime_lacks_is_refused(encoder):
    with pytest.raises(corefio.UsageError, match=r"cannot use the device 'abacus'; choose from .*cpu"):
        loaded(encoder, device="abacus")
