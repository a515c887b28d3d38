"""Carries the layers that the frame lacks over from another version of the text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from corefio.corpus.merging.alignment import Alignment
from corefio.corpus.merging.mentions import coreference
from corefio.corpus.merging.zeros import merged_zeros
from corefio.formats import Aspect, Losses
from corefio.formats.toolkit import WordOffsets
from corefio.language.tokenizer import GUESSED
from corefio.model import ROOT, Annotation, Document, MultiwordToken, Sentence, Tree, Zero
from corefio.model.coreference import is_about_ids
from corefio.model.layers import layer_aspect
from corefio.model.losses import COLUMN_ASPECTS

# The cells of these columns refer to other words of the sentence, so the whole sentence must match.
_SENTENCE_COLUMNS = ("head", "deprel", "deps")


def with_layers(frame: Document, donor: Document, alignment: Alignment, losses: Losses) -> Document:
    """Returns the frame with the layers that only the donor has. What does not fit is added to `losses`."""
    zeros, frame_zeros, donor_zeros = merged_zeros(frame, donor, alignment, losses)
    columns = {**dict(_columns(frame, donor, alignment, losses)), **_spacing(frame, donor, alignment)}
    layout = _layout(frame, donor, losses)
    tokens = frame.tokens.replace(**columns, **layout.pop("offsets", {}))
    layers = {name: _layer(name, donor, alignment, losses) for name in donor.layers if not frame.layers.get(name)}
    return frame.replace(
        tokens=tokens,
        sentences=list(_sentences(frame, donor, alignment)),
        multiword_tokens=frame.multiword_tokens or list(_multiword_tokens(frame, donor, alignment, losses)),
        zeros=zeros,
        trees=frame.trees or _trees(frame, donor, alignment, zeros, losses),
        layers={**frame.layers, **layers},
        language=frame.language or donor.language,
        metadata={**donor.metadata, **frame.metadata},
        conventions=_conventions(frame, donor),
        **layout,
        **coreference(frame, donor, alignment, frame_zeros, donor_zeros, losses),
    )


def _conventions(frame: Document, donor: Document) -> dict[str, str]:
    """Returns the conventions of both. One such as `conllu.ids` stays only if it is about the chains that are kept."""
    conventions = {key: value for key, value in donor.conventions.items() if key not in GUESSED}
    conventions |= frame.conventions
    without_chains = donor if frame.markables or not donor.markables else frame
    wrong_ids = set(filter(is_about_ids, without_chains.conventions))
    if without_chains is donor:
        wrong_ids -= frame.conventions.keys()
    return {key: value for key, value in conventions.items() if key not in wrong_ids}


def _columns(frame: Document, donor: Document, alignment: Alignment, losses: Losses) -> Iterator[tuple[str, list[Any]]]:
    frame_tokens, donor_tokens = frame.tokens, donor.tokens
    in_sentences: list[int | None] = [None] * len(frame_tokens)
    for number in alignment.sentences:
        start, end = frame.sentences[number].start, frame.sentences[number].end
        in_sentences[start:end] = alignment.partners[start:end]
    for name in COLUMN_ASPECTS:
        cells = getattr(donor_tokens, name)
        if name == "speaker" or cells is None or getattr(frame_tokens, name) is not None:
            continue
        partners = in_sentences if name in _SENTENCE_COLUMNS else alignment.partners
        left_behind = [word for word in set(range(len(cells))).difference(partners) if cells[word] not in ("", None)]
        if left_behind and name != "deprel":  # A dependency is counted once, by its head.
            losses.add(COLUMN_ASPECTS[name], donor_tokens.form[min(left_behind)], len(left_behind))
        if name == "head":
            yield name, _heads(cells, partners)
        else:
            yield name, ["" if word is None else cells[word] for word in partners]
    if donor_tokens.speaker and not frame_tokens.speaker:
        sources = map(alignment.around, range(len(frame_tokens)))
        yield "speaker", ["" if word is None else donor_tokens.speaker[word] for word in sources]


def _heads(heads: Sequence[int | None], partners: Sequence[int | None]) -> list[int | None]:
    moved = {partner: word for word, partner in enumerate(partners)} | {ROOT: ROOT}
    return [None if partner is None or heads[partner] is None else moved[heads[partner]] for partner in partners]


def _spacing(frame: Document, donor: Document, alignment: Alignment) -> dict[str, list[bool]]:
    """Returns the donor's spacing if the frame has none. No space falls inside one of its words."""
    spaces = donor.tokens.space_after
    if spaces is None or frame.tokens.space_after is not None or frame.text is not None:
        return {}
    endings = map(alignment.ending_with, range(len(frame.tokens)))
    return {"space_after": [word is not None and spaces[word] for word in endings]}


def _layout(frame: Document, donor: Document, losses: Losses) -> dict[str, Any]:
    """Returns the donor's text and markup, if the frame's words can be found in it as they are spelled."""
    if frame.text is not None or donor.text is None:
        return {}
    if words := WordOffsets.found_in(donor.text, frame.tokens.form):
        return {"text": donor.text, "markup": donor.markup, "offsets": {"start": words.starts, "end": words.ends}}
    losses.add(Aspect.TEXT, donor.text.strip())
    return {}


def _sentences(frame: Document, donor: Document, alignment: Alignment) -> Iterator[Sentence]:
    for number, sentence in enumerate(frame.sentences):
        partner = alignment.sentences.get(number)
        if partner is None or sentence.comments:
            yield sentence
        else:
            yield replace(sentence, comments=donor.sentences[partner].comments)


def _multiword_tokens(
    frame: Document, donor: Document, alignment: Alignment, losses: Losses
) -> Iterator[MultiwordToken]:
    moved = {partner: word for word, partner in enumerate(alignment.partners)}
    for token in donor.multiword_tokens:
        words = [moved.get(word) for word in range(token.start, token.end)]
        first, last = words[0] or 0, words[-1] or 0
        if None not in words and frame.sentence_index(first) == frame.sentence_index(last):
            yield replace(token, start=first, end=last + 1)
        else:
            losses.add(Aspect.MULTIWORD_TOKENS, token.form)


def _trees(
    frame: Document, donor: Document, alignment: Alignment, zeros: Sequence[Zero], losses: Losses
) -> list[Tree | None]:
    traces = Counter(zero.sentence for zero in zeros if zero.kind == "trace")
    trees: list[Tree | None] = [None] * len(frame.sentences)
    in_frame = {partner: number for number, partner in alignment.sentences.items()}
    for number, (tree, sentence) in enumerate(zip(donor.trees, donor.sentences, strict=False)):
        if tree and number in in_frame and tree.trace_count == traces[in_frame[number]]:
            trees[in_frame[number]] = tree
        elif tree:
            losses.add(Aspect.TREES, donor.text_of((sentence.start, sentence.end)))
    return trees


def _layer(name: str, donor: Document, alignment: Alignment, losses: Losses) -> list[Annotation]:
    carried = []
    for annotation in donor.layers[name]:
        spans, cuts = alignment.marked(annotation.spans, (0, 0))
        if any(cuts):
            losses.add(Aspect.TOKENIZATION, donor.text_of(annotation))
        if spans:
            carried.append(replace(annotation, spans=spans))
        else:
            losses.add(layer_aspect(name), donor.text_of(annotation))
    return carried
