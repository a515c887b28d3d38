"""A tiny encoder with random weights, and stories for `neural` to learn from with it."""

import random
import string

from tests.support.bracketed import bracketed

WOMEN, MEN = ["Ida", "Nora", "Edda", "Mira"], ["Tom", "Karl", "Piet", "Ivo"]
THINGS = ["boat", "kite", "lamp", "desk", "clock", "drum"]


def tiny_encoder(folder, seed=0):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = [*WOMEN, *MEN, *THINGS, "She", "He", "it", "a", "the", "saw", "sold", "met", "I", "."]
    letters = [*string.ascii_letters, *(f"##{letter}" for letter in string.ascii_letters)]
    pieces = list(dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters]))
    BertTokenizer({piece: number for number, piece in enumerate(pieces)}, do_lower_case=False).save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return folder


def stories(count, seed=0, singletons=False):
    """In each, "She" is the woman, "He" the man and "it" the thing. With `singletons`, a second thing is marked."""
    generator = random.Random(seed)
    for number in range(count):
        people = [f"[w {generator.choice(WOMEN)} ]", f"[m {generator.choice(MEN)} ]"]
        pronouns = ["[w She ]", "[m He ]"]
        thing, other = generator.sample(THINGS, 2)
        generator.shuffle(people)
        generator.shuffle(pronouns)
        last = f"[o the {other} ]" if singletons else f"the {other}"
        text = (
            f"{people[0]} met {people[1]} . {pronouns[0]} saw [t a {thing} ] . {pronouns[1]} sold [t it ] by {last} ."
        )
        yield bracketed(text, name=f"story-{seed}-{number}", language="en")
