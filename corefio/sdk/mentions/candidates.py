"""Finds the candidate mentions: the phrase of every noun, name and pronoun."""

from collections.abc import Iterator

from corefio.language.syntax import NOMINAL_TAGS, Syntax
from corefio.model import Markable

# A noun has these dependents when it is a predicate or a part of something larger. They are not in its noun phrase.
_OUTSIDE = frozenset(
    {"cop", "aux", "mark", "nsubj", "csubj", "expl", "obj", "iobj", "ccomp", "xcomp", "advcl", "obl", "cc", "punct"}
    | {"parataxis", "discourse", "vocative", "dislocated", "orphan", "reparandum", "list", "case", "conj"}
)
_HEAD_TAGS = NOMINAL_TAGS | {"DET", "NUM", "SYM", "ADJ", "X"}
_NOT_HEADS = frozenset({"flat", "flat:name", "fixed", "goeswith", "nmod:desc", "reparandum", "det", "nummod", "amod"})
_ARGUMENTS = frozenset({"nsubj", "obj", "iobj", "obl", "nmod", "conj", "appos"})
_DETACHABLE = frozenset({"appos", "acl", "dep", "advmod", "nmod:unmarked"})
_FRONTED = frozenset({"nmod", "acl", "advmod"})
_BRACKETS = {"(": ")", "[": "]", "“": "”", "‘": "’", "-LRB-": "-RRB-", "``": "''", "„": "“", "«": "»"}
_OPENERS = {closer: opener for opener, closer in _BRACKETS.items()}
_MOST_WORDS = 100


def candidate_spans(syntax: Syntax, *, variants: bool = False) -> Iterator[tuple[int, int] | Markable]:
    """Yields a span for each nominal head, another if it starts a coordination, and each empty node that is a pronoun.

    Corpora differ on whether a mention includes its appositive, relative clause, adverb or possessive marker. With
    `variants`, the spans without these are yielded too, so that a `MentionFilter` can choose among them.
    """
    for word, tag in enumerate(syntax.upos):
        if tag in _HEAD_TAGS and _is_head(syntax, word, variants):
            yield from _spans(syntax, word, variants)
    for index, zero in enumerate(syntax.document.zeros):
        if zero.kind == "empty" and zero.upos == "PRON" and len(syntax):
            yield Markable("", (), (index,))


def _is_head(syntax: Syntax, word: int, variants: bool) -> bool:
    tag, relation = syntax.upos[word], syntax.deprel[word]
    if tag in ("PRON", "DET"):
        features = syntax.features[word]
        if "Poss" in features or relation.endswith(":poss"):
            return syntax.xpos[word] != "WP$"
        is_relative = features.get("PronType") in ("Rel", "Int") or syntax.xpos[word].startswith(("W", "EX", "PREL"))
        is_repeated = relation == "reparandum" and tag == "PRON"
        return (
            not is_relative
            and (is_repeated or relation not in _NOT_HEADS)
            and not relation.startswith(("det:", "expl:p"))
        )
    if relation in _NOT_HEADS:
        return False
    if relation == "compound":
        # A common noun that only classifies another is rarely a mention; the name in "the Boston office" is one.
        # A flat phrase does not show where one name ends and the next begins.
        is_whole_name = syntax.source == "dependencies" or "NOUN" in syntax.upos[word + 1 : word + 2]
        return tag == "PROPN" and (is_whole_name or (variants and syntax.source == "trees"))
    if tag in ("NUM", "SYM", "ADJ", "X"):
        is_argument = relation.partition(":")[0] in _ARGUMENTS
        return is_argument and (tag != "ADJ" or any(syntax.deprel[child] == "det" for child in syntax.children[word]))
    return tag in NOMINAL_TAGS


def _spans(syntax: Syntax, head: int, variants: bool) -> Iterator[tuple[int, int]]:
    children = syntax.children[head]
    if not children and (syntax.upos[head] == "PRON" or syntax.source in ("dependencies", "trees")):
        yield head, head + 1
        return
    starts, ends = syntax.extents
    left, right, conjuncts = _phrase_dependents(syntax, head)
    start = starts[left[-1]] if left else head
    end = ends[right[-1]] if right else head + 1
    bounds = [(start, end)]
    if conjuncts:
        # A word such as "both" belongs to the coordination.
        has_preconjunct = start > 0 and syntax.deprel[start - 1] == "cc:preconj" and syntax.head[start - 1] == head
        bounds.append((start - 1 if has_preconjunct else start, max(end, ends[conjuncts[-1]])))
    if variants:
        cuts = [index for index, child in enumerate(right) if _is_detachable(syntax, child)]
        bounds += [(start, ends[right[cut - 1]] if cut else head + 1) for cut in cuts]
        if left and syntax.deprel[left[-1]] in ("advmod", "dep"):
            bounds.append((starts[left[-2]] if len(left) > 1 else head, end))
        if syntax.source in ("tags", "words") and (further := _end_of_following_phrase(syntax, end)):
            bounds.append((start, further))
        # Where a preposition can fuse with the article, as in "im Haus", corpora often include it.
        if syntax.language.words("fused_prepositions") and start and syntax.deprel[start - 1] == "case":
            bounds += [(start - 1, stop) for first, stop in bounds if first == start and stop >= end]
    for start, end in bounds:
        yield _trimmed(syntax, start, end, head) if end - start <= _MOST_WORDS else (head, head + 1)


def _end_of_following_phrase(syntax: Syntax, end: int) -> int | None:
    """Returns the end of a prepositional phrase that follows. Without a parse, it may or may not be attached."""
    if end < len(syntax) and syntax.deprel[end] == "case" and syntax.sentence[end] == syntax.sentence[end - 1]:
        return syntax.extents[1][syntax.head[end]]
    return None


def _is_detachable(syntax: Syntax, child: int) -> bool:
    relation = syntax.deprel[child]
    return relation == "case" or relation in _DETACHABLE or relation.startswith("acl")


def _phrase_dependents(syntax: Syntax, head: int) -> tuple[list[int], list[int], list[int]]:
    """Returns the left and the right dependents in the head's phrase, the nearest first, and its nominal conjuncts."""
    children, deprel, ends = syntax.children[head], syntax.deprel, syntax.extents[1]
    relations = [deprel[child].partition(":")[0] for child in children]
    is_predicate = "cop" in relations or "nsubj" in relations
    left: list[int] = []
    right: list[int] = []
    conjuncts: list[int] = []
    phrase_has_ended = False
    for child, relation in zip(children, relations, strict=True):
        if relation == "punct":
            continue
        is_outside = relation in _OUTSIDE or (relation == "advmod" and is_predicate)
        if child < head:
            is_fronted = relation in _FRONTED and "," in syntax.form[ends[child] - 1 : ends[child] + 1]
            left = [] if is_outside or is_fronted else [child, *left]
        elif relation == "conj":
            phrase_has_ended = True
            if syntax.upos[child] in NOMINAL_TAGS and not _has_subject(syntax, child):
                conjuncts.append(child)
        elif is_outside and relation != "case":
            phrase_has_ended = True
        elif not phrase_has_ended:
            right.append(child)
        elif conjuncts and (not is_outside or relation == "case"):
            conjuncts.append(child)
    return left, right, conjuncts


def _has_subject(syntax: Syntax, word: int) -> bool:
    return any(syntax.deprel[child] in ("cop", "nsubj") for child in syntax.children[word])


def _trimmed(syntax: Syntax, start: int, end: int, head: int) -> tuple[int, int]:
    """Returns the span without punctuation at its edges, except a bracket or quotation mark whose partner is inside."""
    form, upos = syntax.form, syntax.upos
    while start < head and upos[start] == "PUNCT":
        start += 1
    while end - 1 > head and upos[end - 1] == "PUNCT":
        end -= 1
    if end - start > 1:
        words = list(form[start:end])
        first, last = syntax.sentences[syntax.sentence[head]]
        if start > first and _is_unmatched(words, _BRACKETS.get(form[start - 1], form[start - 1]), form[start - 1]):
            start -= 1
            words.append(form[start])
        while (
            end < last and upos[end] == "PUNCT" and _is_unmatched(words, _OPENERS.get(form[end], form[end]), form[end])
        ):
            words.append(form[end])
            end += 1
    return start, end


def _is_unmatched(words: list[str], mark: str, partner: str) -> bool:
    if mark == partner:
        return mark in ('"', "'") and words.count(mark) % 2 == 1
    return words.count(mark) > words.count(partner)
