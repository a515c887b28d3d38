"""From the TIGER dependencies of spaCy's German pipelines to Universal Dependencies."""

from collections.abc import Sequence

from corefio.spacy.ud.coordination import attach_conjuncts_to_first
from corefio.spacy.ud.names import flatten_name
from corefio.spacy.ud.words import NOMINAL, Word

_RENAMED = {
    "ac": "case",
    "adc": "compound",
    "ag": "nmod",
    "ams": "obl",
    "app": "appos",
    "avc": "fixed",
    "cm": "case",
    "cp": "mark",
    "cvc": "obl",
    "da": "obl:arg",
    "dm": "discourse",
    "ep": "expl",
    "ju": "cc",
    "ng": "advmod",
    "nmc": "compound",
    "oa": "obj",
    "oa2": "obj",
    "og": "obj",
    "par": "parataxis",
    "pd": "xcomp",
    "pg": "nmod",
    "ph": "expl",
    "pm": "mark",
    "pnc": "compound",
    "rc": "acl:relcl",
    "rs": "ccomp",
    "sbp": "obl:agent",
    "sp": "nsubj",
    "svp": "compound:prt",
    "uc": "flat",
    "vo": "vocative",
}
_ADPOSITIONS = ("APPR", "APPRART", "APPO")
_NOUN_TAGS = ("NN", "NE", "NNE", "PPER", "PRF", "PDS", "PIS", "PRELS", "PWS", "PPOSS")
_POSSESSORS = ("PPOSAT", "PRELAT")


def convert(words: Sequence[Word]) -> None:
    """Rearrange one tree. Relations keep their TIGER names until the structure is settled."""
    for word in words:
        _conjunction(word)
    attach_conjuncts_to_first(words)
    for step in (_preposition, _name, _placeholder):
        for word in words:
            step(word)
    # Innermost first, so that in "soll gelesen worden sein" each auxiliary finds the main verb as its complement.
    for word in sorted(words, key=lambda word: -sum(1 for _ in word.lineage())):
        _auxiliary(word)
    for word, relation in [(word, _relation(word)) for word in words]:
        word.relation = relation
    for word in words:
        _retag(word)


def _conjunction(word: Word) -> None:
    """TIGER hangs a conjunct on the conjunction before it."""
    if word.relation == "cd":
        word.relation = "cc"
        for conjunct in word.dependents("cj", "conj"):
            conjunct.attach(word.head)
    elif word.relation == "cj":
        word.relation = "conj"


def _preposition(word: Word) -> None:
    """A prepositional phrase is flat under its preposition, with the noun as the last of its kernel."""
    kernel = word.dependents("nk")
    if word.xpos in _ADPOSITIONS and kernel:
        nouns = [child for child in kernel if child.xpos in _NOUN_TAGS]
        word.yield_to(nouns[0] if nouns else kernel[-1], "case")


def _name(word: Word) -> None:
    parts = [part for part in word.dependents("pnc") if part.index < word.index]
    if parts and all(part.upos == "PROPN" for part in (*parts, word)):
        flatten_name(word, parts)


def _placeholder(word: Word) -> None:
    """In "es ist schön, ihn zu sehen" the clause is the subject, though TIGER hangs it on "es"."""
    clause = word.dependent("re")
    if clause and word.head and word.lower == "es":
        clause.attach(word.head, word.relation if word.relation == "sb" else "oc")
        word.relation = "ep"


def _auxiliary(word: Word) -> None:
    if not word.xpos.startswith(("VA", "VM")):
        return
    verb = next((child for child in word.dependents("oc") if _is_bare_verb(child)), None)
    if verb:
        is_passive = word.lemma == "werden" and verb.xpos == "VVPP" and not verb.dependent("aux", "aux:pass")
        word.yield_to(verb, "aux:pass" if is_passive else "aux")
    elif word.lemma == "sein" and (predicate := word.dependent("pd")):
        for child in word.dependents("mo", "op"):
            child.relation = _modifier(child, of_noun=False)
        word.yield_to(predicate, "cop")
    else:
        word.upos = "VERB"
        return
    word.upos = "AUX"


def _is_bare_verb(word: Word) -> bool:
    """An infinitive without "zu" or a participle; or the predicate that has taken the place of one."""
    verbs = [word, *word.dependents("cop", "aux", "aux:pass")]
    has_verb = any(verb.xpos.startswith("V") for verb in verbs)
    return has_verb and not word.dependent("pm", "cp") and not any(verb.xpos.endswith(("FIN", "IZU")) for verb in verbs)


def _is_clause(word: Word) -> bool:
    return word.xpos.startswith("V") or bool(word.dependent("cop"))


def _relation(word: Word) -> str:
    if not word.head:
        return "root"
    of_noun = word.head.upos in NOMINAL
    match word.relation:
        case "nk":
            return _kernel(word, word.head)
        case "sb":
            return ("csubj" if _is_clause(word) else "nsubj") + ":pass" * bool(word.head.dependent("aux:pass"))
        case "oc" | "re" if of_noun and not word.head.dependent("cop"):
            return "acl"
        case "oc" | "re":
            return "ccomp" if word.dependent("sb", "cp") else "xcomp"
        case "mo" | "mnr" | "op" | "cc":
            return "cc" if word.xpos == "KON" else _modifier(word, of_noun=of_noun)
        case "ag" if word.xpos in _POSSESSORS or word.index < word.head.index:
            return "nmod:poss"
    return _RENAMED.get(word.relation, word.relation)


def _kernel(word: Word, noun: Word) -> str:
    if word.xpos in _POSSESSORS:
        return "det:poss"
    if word.xpos in ("ART", "PDAT", "PIAT", "PWAT"):
        return "det"
    if word.index > noun.index and word.upos in NOMINAL:
        return "appos"
    return {"NUM": "nummod", "NOUN": "compound", "PROPN": "compound", "PRON": "det"}.get(word.upos, "amod")


def _modifier(word: Word, *, of_noun: bool) -> str:
    if _is_clause(word):
        return "acl" if of_noun else "advcl"
    if word.upos in NOMINAL or word.dependent("case"):
        return "nmod" if of_noun else "obl"
    return "advmod"


def _retag(word: Word) -> None:
    if word.upos == "PUNCT":
        word.lemma = word.form
    if word.xpos == "ADJD":
        word.upos = "ADJ"
    # Only a verb that agrees with it tells "her" from "them". The tagger's guess would rule out the right antecedent.
    if word.lower == "sie" and not word.relation.startswith("nsubj"):
        word.features = {name: value for name, value in word.features.items() if name not in ("Number", "Gender")}
