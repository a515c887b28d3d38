from importlib.resources import files
from itertools import islice

import pytest

import corefio
from corefio.formats import Aspect
from tests.support.marked import marked

STOP = "+././1/punct"
IDA = f"Meet/VB/0/root [a Ida/NNP/1/obj Brandt/NNP/2/flat ] {STOP}"
OTTERS = f"Meet/VB/0/root [a the/DT/3/det otters/NNS/1/obj ] {STOP}"
SHE_SANG = f"[a She/PRP/2/nsubj ] sang/VBD/0/root {STOP}"
SEE_IT = f"See/VB/0/root [a it/PRP/1/obj ] {STOP}"


@pytest.fixture
def resolved(tmp_path):
    def text_of(*documents):
        corefio.write(documents, tmp_path / "out.txt", format="resolved-text", options={"preset": "all"})
        return (tmp_path / "out.txt").read_text(encoding="utf-8")

    return text_of


POSSESSIVES = {
    "singular": (f"{IDA} [a Her/PRP$/2/nmod:poss ] boat/NN/0/root", "Ida Brandt's boat"),
    "her as an object": (f"{IDA} Give/VB/0/root [a her/PRP/1/iobj ] boats/NNS/1/obj", "Give Ida Brandt boats"),
    "standing alone": (f"{IDA} Take/VB/0/root [a hers/PRP/1/obj ]", "Take Ida Brandt's"),
    "plural in s": (f"{OTTERS} [a Their/PRP$/2/nmod:poss ] den/NN/0/root", "The otters' den"),
    "other plural": (f"[a children/NNS/0/root ] {STOP} [a their/PRP$/2/nmod:poss ] den/NN/0/root", "children's den"),
    "singular in s": (f"[a James/NNP/0/root ] {STOP} [a His/PRP$/2/nmod:poss ] boat/NN/0/root", "James's boat"),
    "from a possessive": (
        f"[a Ida/NNP/3/nmod:poss +'s/POS/1/case ] boat/NN/0/root {STOP} {SHE_SANG}",
        "Ida sang.",
    ),
    "the text's apostrophe": (
        f"[a Ida/NNP/3/nmod:poss +’s/POS/1/case ] boat/NN/0/root {STOP} [a Her/PRP$/2/nmod:poss ] oar/NN/0/root",
        "Ida’s oar",
    ),
    "a pronoun inside the name": (
        f"{IDA} [b [a Her/PRP$/2/nmod:poss ] father/NN/0/root ] {STOP} Ask/VB/0/root [b him/PRP/1/obj ]",
        "Ask Ida Brandt's father",
    ),
    "a name that holds its own pronoun": (
        "[a a/DT/2/det man/NN/0/root with/IN/5/case [a his/PRP$/5/nmod:poss ] dog/NN/2/nmod ]",
        "a man with the man's dog",
    ),
}
CAPITALS = {
    "gained": (f"{OTTERS} [a They/PRP/2/nsubj ] swam/VBD/0/root", "The otters swam"),
    "lost": (f"[a The/DT/2/det mill/NN/0/root ] {STOP} {SEE_IT}", "See the mill."),
    "kept by a name": (f"[a Lindmoor/NNP/0/root ] {STOP} {SEE_IT}", "See Lindmoor."),
    "kept by an acronym": (f"[a DNA/NN/0/root ] {STOP} {SEE_IT}", "See DNA."),
    "not forced on iPhone": (
        f"Buy/VB/0/root [a iPhone/NNP/1/obj ] {STOP} [a It/PRP/2/nsubj ] rings/VBZ/0/root",
        "iPhone rings",
    ),
    "after a quotation mark": (
        f'{OTTERS} Say/VB/0/root "/``/4/punct [a +They/PRP/4/nsubj ] swam/VBD/1/ccomp',
        'Say "The otters swam',
    ),
    "shouted": (f"{IDA} ASK/VB/0/root [a HER/PRP/1/obj ]", "ASK IDA BRANDT"),
    "a title's are no name": (
        f"[a The/DT/2/det Mill/NNP/0/root ] {STOP} Paint/VB/0/root [a the/DT/3/det mill/NN/1/obj ] {STOP} {SEE_IT}",
        "See the mill.",
    ),
}
NAMES = {
    "a proper name before a description": (
        f"[a the/DT/2/det keeper/NN/0/root ] {STOP} [a Ida/NNP/0/root ] {STOP} {SHE_SANG}",
        "Ida sang.",
    ),
    "the fullest name": (f"[a Brandt/NNP/0/root ] {STOP} {IDA} {SHE_SANG}", "Ida Brandt sang."),
    "no apposition": (
        f"[a Ida/NNP/0/root +,/,/4/punct the/DT/4/det keeper/NN/1/appos ] {STOP} {SHE_SANG}",
        "Ida sang.",
    ),
    "the name in an apposition": (
        f"[a the/DT/2/det keeper/NN/0/root +,/,/4/punct Ida/NNP/2/appos ] {STOP} {SHE_SANG}",
        "Ida sang.",
    ),
    "no relative clause": (
        f"[a the/DT/2/det mill/NN/0/root we/PRP/4/nsubj sold/VBD/2/acl:relcl ] {STOP} {SEE_IT}",
        "See the mill.",
    ),
    "made definite": (f"[a an/DT/2/det oven/NN/0/root ] {STOP} {SEE_IT}", "See the oven."),
    "a coordination": (
        f"[a Ida/NNP/0/root and/CC/3/cc Tom/NNP/1/conj ] {STOP} [a They/PRP/2/nsubj ] sang/VBD/0/root",
        "Ida and Tom sang",
    ),
}
VERBS = {
    "is": (f"{IDA} [a She/PRP/3/nsubj ] +'s/VBZ/3/cop late/JJ/0/root", "Ida Brandt is late"),
    "has": (f"{IDA} [a She/PRP/3/nsubj ] +'s/VBZ/3/aux gone/VBN/0/root", "Ida Brandt has gone"),
    "would": (f"{IDA} [a She/PRP/3/nsubj ] +'d/MD/3/aux go/VB/0/root", "Ida Brandt would go"),
    "had": (f"{IDA} [a She/PRP/3/nsubj ] +'d/VBD/3/aux gone/VBN/0/root", "Ida Brandt had gone"),
    "are": (f"{OTTERS} [a They/PRP/3/nsubj ] +'re/VBP/3/cop wet/JJ/0/root", "The otters are wet"),
    "first person": (
        f"{IDA} [a I/PRP/2/nsubj ] try/VBP/0/root and/CC/4/cc wash/VBP/2/conj [a myself/PRP/4/obj ]",
        "Ida Brandt tries and washes herself",
    ),
    "negated": (
        f"{IDA} [a I/PRP/4/nsubj ] do/VBP/4/aux +n't/RB/4/advmod know/VB/0/root",
        "Ida Brandt doesn't know",
    ),
    "ain't": (f"{IDA} [a I/PRP/4/nsubj ] ai/VBP/4/cop +n't/RB/4/advmod late/JJ/0/root", "Ida Brandt ain't late"),
    "they for a body": (
        f"[a the/DT/2/det board/NN/0/root ] {STOP} [a They/PRP/3/nsubj ] were/VBD/3/cop late/JJ/0/root",
        "The board was late",
    ),
}
LEFT_ALONE = {
    "pronouns alone": (f"{SHE_SANG} Ask/VB/0/root [a her/PRP/1/obj ]", "Ask her"),
    "reflexive": ("[a Ida/NNP/2/nsubj ] hurt/VBD/0/root [a herself/PRP/2/obj ]", "Ida hurt herself"),
    "relative": ("[a mills/NNS/0/root ] [a that/WDT/3/nsubj ] burn/VBP/1/acl:relcl", "mills that burn"),
    "a clause is no name": (f"[a Ida/NNP/2/nsubj left/VBD/0/root ] {STOP} {SEE_IT}", "See it."),
    "a description is no name for I": (
        f"[a a/DT/2/det fool/NN/0/root ] {STOP} [a I/PRP/2/nsubj ] sang/VBD/0/root",
        "I sang",
    ),
    "let's": (f"[a Americans/NNPS/0/root ] {STOP} Let/VB/0/root [a +'s/PRP/1/obj ] go/VB/1/xcomp", "Let's go"),
    "expletive": (
        "[a It/PRP/2/expl ] pays/VBZ/0/root [a the/DT/4/det waiting/NN/2/nsubj ]",
        "It pays the waiting",
    ),
}
WITHOUT_SYNTAX = {
    "subject": ("Meet [a Ida Brandt ] +. [a She ] sang", "Ida Brandt sang"),
    "her before a noun": ("Meet [a Ida ] +. Take [a her ] boat", "Take Ida's boat"),
    "her at the end": ("Meet [a Ida ] +. Ask [a her ] +.", "Ask Ida."),
    "her before an article": ("Meet [a Ida ] +. Give [a her ] the boat", "Give Ida the boat"),
    "article": ("[a The old mill ] burned +. We saw [a its ] roof", "We saw the old mill's roof"),
    "am": ("Meet [a Ida ] +. [a I ] am late", "Ida is late"),
}
ENGLISH = POSSESSIVES | CAPITALS | NAMES | VERBS | LEFT_ALONE | WITHOUT_SYNTAX


@pytest.mark.parametrize(("text", "last_line"), ENGLISH.values(), ids=ENGLISH)
def test_english(resolved, text, last_line):
    assert resolved(marked(text)).splitlines()[-1] == last_line


TEACHER = "[a Der/DET/3/det neue/ADJ/3/amod Lehrer/NOUN/0/root/Case=Nom|Gender=Masc|Number=Sing ] +./PUNCT/3/punct"
GERMAN = {
    "accusative": (f"{TEACHER} Frag/VERB/0/root [a ihn/PRON/1/obj ]", "Frag den neuen Lehrer"),
    "dative": (f"{TEACHER} Hilf/VERB/0/root [a ihm/PRON/1/obl:arg ]", "Hilf dem neuen Lehrer"),
    "genitive": (f"{TEACHER} [a Sein/DET/2/det:poss ] Hund/NOUN/0/root", "Des neuen Lehrers Hund"),
    "name": ("[a Ida/PROPN/0/root ] +./PUNCT/1/punct [a Ihr/DET/2/det:poss ] Hund/NOUN/0/root", "Idas Hund"),
    "name in s": ("[a Hans/PROPN/0/root ] +./PUNCT/1/punct [a Sein/DET/2/det:poss ] Hund/NOUN/0/root", "Hans’ Hund"),
    "reflexive": ("[a Ida/PROPN/2/nsubj ] freut/VERB/0/root [a sich/PRON/2/obj ]", "Ida freut sich"),
}


@pytest.mark.parametrize(("text", "last_line"), GERMAN.values(), ids=GERMAN)
def test_german(resolved, text, last_line):
    assert resolved(marked(text, "de", "upos")).splitlines()[-1] == last_line


@pytest.mark.filterwarnings("ignore:.*no word lists")
def test_dutch(resolved):
    text = """[a Ida/PROPN/0/root ] +./PUNCT/1/punct [a Zij/PRON/2/nsubj/Person=3|PronType=Prs ] zoekt/VERB/0/root
    [a haar/PRON/4/nmod:poss/Person=3|Poss=Yes|PronType=Prs ] boot/NOUN/2/obj"""
    assert resolved(marked(text, "nl", "upos")) == "Ida.\nIda zoekt Ida's boot\n"


def test_a_text_keeps_its_layout(resolved, tmp_path):
    (tmp_path / "in.txt").write_text("  Ida sang.\n\n\tThen  she\nleft.\n")
    (document,) = corefio.read(tmp_path / "in.txt")
    assert resolved(document.with_chains([[(0, 1), (4, 5)]])) == "  Ida sang.\n\n\tThen  Ida\nleft.\n"


def test_documents_are_parted_and_no_annotation_is_reported_lost(tmp_path):
    documents = [marked("[a Ida ] took [a her ] boat", lemma=list("abcd")), marked("Rain fell", name="other")]
    losses = corefio.write(documents, tmp_path / "out.txt", format="resolved-text", options={"same_clause": "yes"})
    assert (tmp_path / "out.txt").read_text() == "Ida took Ida's boat\n\nRain fell\n"
    assert [loss.kind for loss in losses] == [Aspect.DOCUMENTS]


def test_the_command(cli):
    text = cli(
        "convert",
        files("corefio.sample") / "sample.conllu",
        "-o",
        "-",
        "--to",
        "resolved-text",
        "--write-option",
        "preset=all",
    ).stdout
    assert "Ida Brandt said that the boat would carry the island children to the island children's school." in text


@pytest.mark.parametrize("folder", ["gum/conllu/dev", "litbank/conll/dev", "pcc/conll"])
def test_real_corpora_change_but_keep_their_sentences(corpora, resolved, folder):
    documents = list(islice(corefio.read(corpora / folder), 3))
    before, after = resolved(*(document.with_chains([]) for document in documents)), resolved(*documents)
    assert before != after
    assert before.count("\n") == after.count("\n")


@pytest.mark.parametrize("name", ["notes.md", "notes.html", "notes.txt"])
def test_resolved_text_in_a_folder_keeps_the_suffix_of_its_markup(name, tmp_path):
    source = tmp_path / name
    source.write_text("Ida came home. Later she left.\n")
    documents = [document.with_chains([[(0, 1), (5, 6)]]) for document in corefio.read(source)]
    corefio.write(documents, f"{tmp_path}/out/", "resolved-text")
    assert (tmp_path / "out" / name).read_text() == "Ida came home. Later Ida left.\n"
    with pytest.raises(corefio.CorefioError, match="force"):
        corefio.write(documents, f"{tmp_path}/", "resolved-text")
