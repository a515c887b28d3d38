"""Resolved text with its safe defaults, from words alone."""

from random import Random

import pytest

import corefio
from corefio.language.names import chain_names
from corefio.language.plain_text import document_from_text
from corefio.model import Markable, Zero
from corefio.prediction.resolved_text.editor import resolved_text
from corefio.prediction.resolved_text.options import ReplacementOptions
from corefio.sdk.predictions import NAME_PROBABILITIES
from tests.support.chained import chained

ROUNDS = 150


def last_paragraph(text, language=None, **options):
    return resolved_text(chained(text, language), ReplacementOptions.of(options)).split("\n")[-1]


REPLACED = {
    "[a Maren] bought [b a kite].\n[a She] flew [b it].": "Maren flew the kite.",
    "[a Helen Marsh] bakes.\n[a Her] son Jacob Marsh sells.": "Helen Marsh's son Jacob Marsh sells.",
    "[a Helen Marsh] bakes.\n[a Her] friends call for H. Marsh.": "Her friends call for H. Marsh.",
    "[a Helen Marsh] bakes.\n[a Her] sign says Dr. Marsh.": "Her sign says Dr. Marsh.",
    "[a The script] failed.\nI saw [a it] happen.": "I saw it happen.",
    "[a Maren] won.\nThe credit is [a hers].": "The credit is Maren's.",
    "[a Ida] sang.\nI took [a her] boat and followed [a her] home.": "I took Ida's boat and followed her home.",
    "[a Ida] sang.\nWe followed [a her] down.": "We followed Ida down.",
    "[a Ida] sang.\nWe saw Tom, and we met [a her] first.": "We saw Tom, and we met her first.",
    "[a Ida] sang.\nWe let [a her] go.": "We let Ida go.",
    "[a The crate] fell.\nWe must resurface [a it].": "We must resurface the crate.",
    "[a Ida] sang.\nWe beat [a her] best friend.": "We beat Ida's best friend.",
    "[a The union] said no.\n[a They] feed the birds.": "The union feeds the birds.",
    "[a The union] said no.\n[a They] embed the code.": "The union embeds the code.",
    "[a The union] said no.\n[a They] agreed to it.": "The union agreed to it.",
    "[a Ida] sang.\n[a She]'d agreed.": "Ida had agreed.",
    "[a Ida] sang.\n[a Her] parents farm; [a she] paints.": "Ida's parents farm; Ida paints.",
    "[a Ida] sang.\n[a She]'s worried, but [a she]'s sold the boat.": "Ida is worried, but Ida has sold the boat.",
    "[a Ida] sang.\n[a She]'d left, and [a she]'d not return.": "Ida had left, and Ida would not return.",
    "[a Ida] sang.\n[a She] said [a she] would come.": "Ida said she would come.",
    "[a Analysts] wrote.\nWe read [a their] notes.": "We read analysts' notes.",
    "[a Two boys] came.\n[a They] sat.": "The two boys sat.",
    "[a The board] met.\n[a They] were late.": "The board was late.",
    "[a Fresh bread] came.\nWe ate [a it].": "We ate fresh bread.",
    "[a The man at the door] waved.\n[a His] dog sat.": "The man's dog sat.",
    "[a Nora] found [b [a her] brother].\n[b He] sat.": "Nora's brother sat.",
    "[a Ida Voll] ([a Ida Maria Voll]) sang.\n[a She] sat.": "Ida Voll sat.",
    "Meet [a Jonas]. Rain fell.\n[a He] sat.": "Jonas sat.",
    "[a Jonas] opened.\n\nCareer\n\nRain fell.\n[a:0.99 He] sat.": "Jonas sat.",
    "[a Jonas] sat. The baker came.\n[a:0.95 He] was tired.": "Jonas was tired.",
    "[a Our manager] is Greg Hall.\n[a He] will call.": "Greg Hall will call.",
    "[a The union] said no.\n[a They] last walked out in May.": "The union last walked out in May.",
    "[a The union] said no.\n[a They] want a rise.": "The union wants a rise.",
    "[a Ida] sang.\nIn May [a she] sold the house by the old mill on the river, where [a she] was born.": (
        "In May Ida sold the house by the old mill on the river, where Ida was born."
    ),
    "[a My husband] tried.\n[a He] failed.": "My husband failed.",
    "[a Chief Executive Anton Weil] spoke.\n[a He] left.": "Anton Weil left.",
    "[a Dr. Voll] met [b Ida Voll]. [b She] sat.\n[a He] left.": "Dr. Voll left.",
    "[a Ida] sang. [a:0.3 The keeper] came.\n[a:0.99 She] sat.": "The keeper sat.",
    "[a Ida] sang. [a:0.3 She] came. [a:0.99 Ida] ate.\n[a:0.99 She] sat.": "Ida sat.",
}
# Each text, the option that would have its last line changed, and the result.
LEFT = [
    ("Meet [a Ida].\n[a I] sing.", "first_and_second_person", "Ida sings."),
    ('Meet [a Ida].\n"[a She] sings," Tom said.', "quotations", '"Ida sings," Tom said.'),
    ("Meet [a Ida].\nIt was done on [a her] own.", "idioms", "It was done on Ida's own."),
    ("See [a the sky].\n[a It] is raining.", "idioms", "The sky is raining."),
    ("[a Nora] promised [a she] would come.", "same_clause", "Nora promised Nora would come."),
    ("In [a her] book, [a Nora] lies.", "same_clause", "In Nora's book, Nora lies."),
    ("Meet [a Ida].\n[a She] signs as Ida.", "same_clause", "Ida signs as Ida."),
    ("[a Harlow Co] fell.\n[a The company]'s boss left.", "definite_phrases", "Harlow Co's boss left."),
    ("Meet [a Ida].\n[a:0.4 She] sat.", "doubtful", "Ida sat."),
    ("Meet [a Ida]. [a:0.4 She] came.\n[a:0.99 She] sat.", "doubtful", "Ida sat."),
    ("[a Jonas] sat. The baker came.\n[a:0.85 He] was tired.", "doubtful", "Jonas was tired."),
    ("[a The board] met.\nTwo guests came, and we met [a them].", "doubtful", "Two guests came, and we met the board."),
    ("Meet [a Ida].\n[a He] sat.", "doubtful", "Ida sat."),
    ("Meet [a Piet]. [a He] came.\nJonas left [a it] there.", "doubtful", "Jonas left Piet there."),
    ("See [a the crate].\n[a Their] father sat.", "doubtful", "The crate's father sat."),
    ("[a Every guest] came.\n[a He] sat.", "doubtful", "Every guest sat."),
    ("ANN: Hello.\nTOM: Hi, [a Ann].\nANN: Ask [a her].", "doubtful", "ANN: Ask Ann."),
    ('"[a My son] came," Ida said.\n[a He] sat.', "doubtful", "My son sat."),
]


@pytest.mark.parametrize(("text", "expected"), REPLACED.items(), ids=REPLACED.values())
def test_what_is_sure_is_replaced(text, expected):
    assert last_paragraph(text) == expected


@pytest.mark.parametrize(("text", "option", "expected"), LEFT, ids=[case[2] for case in LEFT])
def test_the_rest_is_left_unless_asked_for(text, option, expected):
    assert last_paragraph(text) == chained(text).text.split("\n")[-1]
    assert last_paragraph(text, **{option: True}) == expected


ALL_SWITCHES = {name: True for name in ReplacementOptions.model_fields if name != "min_confidence"}


@pytest.mark.parametrize(
    "text",
    [
        "[a The board] met.\n[a They] all want more.",
        "[a The board] met.\n[a They] sing and dance.",
        "[a The board] met.\n[a They] left and are angry.",
        "[a The board] met.\n[a They] hurt themselves.",
        "[a The board] met.\n[a They] oftentimes disagree.",
        "[a The otters] met.\n[a It] is late.",
        "Sales [a grow].\n[a It] helps.",
        "I'll [a tell] them.\n[a That]'s it for today.",
        "Meet [a Ida].\nWe gave [a her] flowers.",
        "Meet [a Ida].\nWe think [a you] want it.",
        "Meet [a Ida].\n[a I] wash, dry and comb [a myself].",
        "Meet [a Ida].\nTom sings, doesn't [a she]?",
    ],
)
def test_no_option_writes_ungrammatical_text(text):
    assert last_paragraph(text, **ALL_SWITCHES) == chained(text).text.split("\n")[-1]


def test_a_reflexive_follows_its_subject():
    assert last_paragraph("Meet [a Ida].\n[a I] hurt [a myself].", first_and_second_person=True) == "Ida hurt herself."


@pytest.mark.parametrize(
    ("probabilities", "expected"),
    [("6:0.95", "the old key"), ("11:0.95,6:0.8", "the new key"), ("6:0.6,11:0.5", "it"), ("none", "it")],
)
def test_the_probability_of_each_name_decides(probabilities, expected):
    document = chained("Take [a the new key]. Keep [a the old key]. Never delete [a:0.99 it].")
    *names, pronoun = document.markables
    pronoun = pronoun.replace(attributes={**pronoun.attributes, NAME_PROBABILITIES: probabilities})
    text = resolved_text(document.with_chains([[*names, pronoun]]), ReplacementOptions())
    assert text.endswith(f"Never delete {expected}.")


def test_the_least_confidence_can_be_set():
    text = "Meet [a Ida].\n[a:0.6 She] sat."
    assert [last_paragraph(text, min_confidence=least) for least in (0.6, 0.61)] == ["Ida sat.", "She sat."]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "[a Marie] est là.\n[a Elle] dort. Je sais qu'[a elle] rêve.", "Marie dort. Je sais que Marie rêve."),
        (
            "fr",
            "[a Anne] est là.\n[b [a Sa] robe] plaît. Je pense à [a elle].",
            "La robe d'Anne plaît. Je pense à Anne.",
        ),
        ("fr", "[a Le roi] est là.\nJe pense à [a lui]. Je [a le] vois.", "Je pense à lui. Je le vois."),
        (
            "es",
            "Vino [a Marcos].\n[b [a Su] estrategia] falló. Hablo con [a él].",
            "La estrategia de Marcos falló. Hablo con Marcos.",
        ),
        (
            "es",
            "Vino [a Marcos].\nHablo de [b [a su] hermano]. Vi [c [a su] problema].",
            "Hablo de su hermano. Vi su problema.",
        ),
        ("es", "Abrió [a una planta].\nTrabajo en [a ella].", "Trabajo en la planta."),
        ("it", "Arriva [a Marco].\n[b La [a sua] casa] è bella.", "La casa di Marco è bella."),
        ("pt", "Chegou [a João].\nA casa [a dele] é bonita.", "A casa de João é bonita."),
        ("nl", "[a Fogg] is er.\n[a Hij] wacht. [a Zijn] hond niet.", "Fogg wacht. Foggs hond niet."),
        ("sv", "Vi såg [a Anna].\n[a Hon] log. [a Hennes] hund sov.", "Anna log. Annas hund sov."),
        ("zh", "[a 王丽]来了。\n[a 她]很忙。[a 她]的车很新。", "王丽很忙。王丽的车很新。"),
        ("zh", "[a 员工们]来了。\n[a 他们]很忙。", "员工们很忙。"),
        ("zh", "那是[a 一座新工厂]。\n[a 它]很大。", "新工厂很大。"),
        ("ja", "[a 花子]が来た。\n[a 彼女]は笑った。", "花子は笑った。"),
        ("de", "Er plant [a ein neues Werk].\n[a Es] öffnet bald.", "Das neue Werk öffnet bald."),
        ("de", "[a Die Mitarbeiter] kamen.\nWir danken [a ihnen].", "Wir danken den Mitarbeitern."),
        ("de", "[a Peter] kam.\nWir reden mit [a seinem] neuen Chef.", "Wir reden mit Peters neuem Chef."),
        ("de", "[a Die Firma] wuchs.\n[a Ihre] neue Strategie half.", "Die neue Strategie der Firma half."),
        ("de", "[a Der Präsident] kam.\nWir halfen [a ihm].", "Wir halfen ihm."),
        ("de", "[a Peter] kam.\nDas Haus [a seiner] Mutter steht.", "Das Haus seiner Mutter steht."),
        ("de", "[a Peter] kam.\n[a Er] ging. [a Sein] Hund blieb.", "Peter ging. Peters Hund blieb."),
        ("de", "[a Ein Lehrer] kam.\nWir halfen [a ihm].", "Wir halfen dem Lehrer."),
        ("ru", "Я видел [a Ивана].\n[a Он] спал.", "Он спал."),
        ("ru", "[a Иван] пришёл.\n[a Он] спал.", "Иван спал."),
    ],
)
def test_other_languages(language, text, expected):
    assert last_paragraph(text, language) == expected


def test_a_dropped_subject_is_filled():
    document = chained("Vino [a Carmen Vidal]. Nació en Sevilla. No la conoce. Nací aquí.", "es")
    verbs = [(1, 4, 1), (2, 8, 3), (3, 12, 1)]
    zeros = [Zero(position, sentence, deps=f"{verb}:nsubj") for sentence, position, verb in verbs]
    document = document.replace(zeros=zeros)
    document = document.with_chains([[*document.markables, *(Markable("", (), (index,)) for index in range(3))]])
    expected = "Vino Carmen Vidal. Carmen Vidal nació en Sevilla. Carmen Vidal no la conoce. Nací aquí."
    assert resolved_text(document, ReplacementOptions()) == expected


def test_a_language_that_cannot_be_rewritten_says_so():
    with pytest.warns(corefio.CorefioWarning, match="does not know the pronouns of the language fi"):
        assert last_paragraph("[a Anna] tuli.\n[a Hän] lauloi.", "fi") == "Hän lauloi."


def written(tmp_path, text, **options):
    corefio.write(chained(text), tmp_path / "out.txt", "resolved-text", options=options)
    return (tmp_path / "out.txt").read_text(encoding="utf-8").splitlines()[-1]


def test_the_format_has_the_same_defaults(tmp_path):
    text = "[a Maren], could [a you] send it? Thank [a you]! [a:0.5 She] did."
    assert written(tmp_path, text) == written(tmp_path, text, preset="safe") == chained(text).text
    assert written(tmp_path, text, preset="all") == "Maren, could Maren send it? Thank you! Maren did."
    assert written(tmp_path, text, preset="all", same_clause="no") == "Maren, could you send it? Thank you! Maren did."
    assert written(tmp_path, text, preset="all", min_confidence="0.9").endswith("Maren send it? Thank you! She did.")


def test_a_sender_names_only_her_own_i(tmp_path):
    text = "From: [a Dana] <d@a.example>\n\nHello.\n\nFrom: Tom <t@a.example>\n\n[a I] wrote to [a you]."
    assert written(tmp_path, text, preset="all") == "I wrote to Dana."


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"quotes": True}, "did you mean quotations"),
        ({"idioms": "maybe"}, "true or false"),
        ({"min_confidence": 80}, "0 to 1"),
    ],
)
def test_wrong_options(options, message):
    with pytest.raises(corefio.UsageError, match=message):
        ReplacementOptions.of(options)


ODD_WORDS = """Ida Voll Mr. Queen of the The a and , . ( ) " “ ” - — 's 'd n't she She her it its they I you
that boat Boats sold ihr er sein Der und $ 3 🚤 su sa il qu' elle él la sua zijn haar он 他 一 个"""


@pytest.mark.filterwarnings("ignore::corefio.CorefioWarning")
@pytest.mark.parametrize("language", ["en", "de", "fr", "es", "it", "nl", "ru", "zh", "fi"])
def test_any_spans_give_a_text_and_names(language):
    """A resolver's mentions may start and end anywhere. A word outside all mentions must survive."""
    random = Random(language)
    switches = [name for name in ReplacementOptions.model_fields if name != "min_confidence"]
    for _ in range(ROUNDS):
        text = " ".join(random.choices(ODD_WORDS.split(), k=random.randint(1, 12)))
        document = document_from_text(text, language=language)
        count = len(document.tokens)
        starts = random.choices(range(count), k=6)
        spans = sorted({(start, min(count, start + random.choice([1, 1, 1, 2, 3, 6]))) for start in starts})
        document = document.with_chains([spans[::2], spans[1::2]])
        assert all(chain_names(document).values())
        resolved = resolved_text(document, ReplacementOptions.of({name: random.random() < 0.6 for name in switches}))
        assert resolved.count("🚤") >= text.count("🚤") - sum("🚤" in document.text_of(span) for span in spans)


def test_no_option_turns_an_introduction_into_a_tautology():
    options = {"first_and_second_person": True, "same_clause": True, "doubtful": True}
    assert last_paragraph("[a Hobb] came.\n[a I]'m [a Captain Hobb].", **options) == "I'm Captain Hobb."
    assert last_paragraph("[a Hobb] came.\n[a I]'m late.", **options) == "Hobb is late."
