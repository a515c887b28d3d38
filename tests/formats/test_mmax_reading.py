"""Other people's MMAX projects: their layouts, their vocabularies and their faults."""

from pathlib import Path

import pytest

import corefio
from corefio.corpus.validation import validate
from corefio.model import Link, LinkKind
from tests.support.mmax_projects import (
    CHAINS,
    SENTENCES,
    WORDS,
    chain_texts,
    in_sets,
    level_file,
    listed,
    pointing,
    project,
    saved,
    scheme_file,
    words_file,
)

pytestmark = pytest.mark.filterwarnings("error::corefio.CorefioWarning")

COREF, UNITS = level_file("coref", in_sets()), level_file("sentence", SENTENCES)
NAMES_WORDS = "<mmax_project><words>x_words.xml</words>{}</mmax_project>"
LEVELS = listed(["coref", "sentence"])


def paths(basedata, markables):
    folders = f"<basedata_path>{basedata}</basedata_path><markable_path>{markables}</markable_path>"
    return f"<common_paths>{folders}{LEVELS}</common_paths>"


def spread(project, words, markables, more="", **others):
    return {
        f"{project}x.mmax": NAMES_WORDS.format(more),
        f"{words}x_words.xml": words_file(),
        f"{markables}x_coref_level.xml": COREF,
        f"{markables}x_sentence_level.xml": UNITS,
        **{f"{project}{name}.xml": text for name, text in others.items()},
    }


LAYOUTS = {
    "side by side": spread("", "", "", common_paths=paths("", "")),
    "backslashes": spread("", "Base/", "Marks/", common_paths=paths("Base\\", ".\\Marks\\")),
    "another case": spread("", "base/", "marks/", common_paths=paths("Base/", "MARKS/")),
    "no final slash": spread("", "b/", "m/", common_paths=paths("b", "m")),
    "folders beside the project's": spread("p/", "b/", "m/", common_paths=paths("../b/", "../m/")),
    "paths of another computer": spread("", "Basedata/", "Markables/", common_paths=paths("C:\\b\\", "C:\\m\\")),
    "levels in the project file": spread("", "", "", LEVELS),
    "levels in the project file, paths apart": spread(
        "", "b/", "m/", LEVELS, common_paths=paths("b/", "m/").replace(LEVELS, "")
    ),
    "no common paths": spread("", "", ""),
    "no common paths, usual folders": spread("", "Basedata/", "Markables/"),
    "no common paths, usual folders beside": spread("mmax/", "basedata/", "markables/"),
    "a backup beside": spread("", "", "") | {"x_coref_level.xml.bak": level_file("coref", [])},
}


def read(folder, files, **options):
    options = {name.replace("_", "-"): value for name, value in options.items()}
    (document,) = corefio.read(saved(files, folder), options=options)
    return document


def places(problems):
    return [(Path(problem.file).name, problem.line, problem.severity) for problem in problems]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, tmp_path):
    document = read(tmp_path, LAYOUTS[layout])
    assert (document.name, " ".join(document.tokens.form), chain_texts(document)) == ("x", WORDS, CHAINS)
    assert [(sentence.start, sentence.end) for sentence in document.sentences] == [(0, 5), (5, 9)]
    assert not document.layers


@pytest.mark.parametrize("folders", [("", ""), ("Basedata/", "Markables/")])
def test_without_a_project_file_the_words_file_stands_for_it(folders, tmp_path):
    files = spread("", *folders)
    del files["x.mmax"]
    (document,) = corefio.read(saved(files, tmp_path) / f"{folders[0]}x_words.xml", "mmax")
    assert (document.name, chain_texts(document), len(document.sentences)) == ("x", CHAINS, 2)


def test_a_folder_for_each_document(tmp_path):
    saved(project({"coref": in_sets()}, "a"), tmp_path / "a")
    saved(project({"primmark": pointing()}, "b"), tmp_path / "b")
    assert [(document.name, chain_texts(document)) for document in corefio.read(tmp_path)] == [
        ("a", CHAINS),
        ("b", CHAINS),
    ]


def test_without_common_paths_a_document_leaves_a_longer_names_files_alone(tmp_path):
    files = project({"coref": in_sets()}, "a") | project({"coref": ['span="word_2"']}, "a_2")
    del files["common_paths.xml"]
    assert list(map(chain_texts, corefio.read(saved(files, tmp_path)))) == [CHAINS, [["sold"]]]


@pytest.mark.parametrize(
    ("level", "rows"),
    [
        ("coref", in_sets("coref_set")),
        ("coref", in_sets("Coref_Class")),
        ("mentions", in_sets("mention_group")),
        ("erreferentzia", in_sets("multzoa")),
        ("np", in_sets("chain", "7", "8")),
        ("np", in_sets("coref_id", "a", "b")),
        ("np", in_sets("coref", "7", "8")),
        ("np", in_sets("entity_id", "e7", "e8")),
        ("markables", pointing("ref")),
        ("koreferenz", pointing("verweis")),
        ("phrase", pointing("single_phrase_antecedent")),
    ],
)
def test_the_level_and_attribute_are_found_without_a_scheme(level, rows, tmp_path):
    chunks = ['span="word_2" tag="vp"', 'span="word_7" tag="vp"']
    document = read(tmp_path, project({"chunk": chunks, level: rows}))
    assert chain_texts(document) == CHAINS
    assert not any(markable.attributes for markable in document.markables)
    assert [(document.text_of(annotation), annotation.attributes) for annotation in document.layers["chunk"]] == [
        ("sold", {"tag": "vp"}),
        ("missed", {"tag": "vp"}),
    ]


@pytest.mark.parametrize("nothing", ["", " ", "empty", "EMPTY", "None", "null", "-"])
def test_markables_in_no_set_are_not_one_chain(nothing, tmp_path):
    document = read(tmp_path, project({"coref": in_sets(second=nothing)}))
    assert chain_texts(document) == [CHAINS[0], ["her boat"], ["it"]]


def test_the_case_of_a_set_means_nothing(tmp_path):
    assert len(read(tmp_path, project({"coref": in_sets(first="set_1", second="SET_1")})).chains) == 1


def test_other_sets_do_not_stand_in_for_the_chains_of_a_document_that_has_none(tmp_path):
    document = read(tmp_path, project({"coref": ['span="word_2"'], "connectives": in_sets("relation")}))
    assert (chain_texts(document), len(document.layers["connectives"])) == ([["sold"]], 5)


@pytest.mark.parametrize(
    ("levels", "taken"),
    [
        ({"coref": [f'{row} coref_class="empty"' for row in in_sets("topic")]}, "set 'topic' on the level 'coref'"),
        ({"coref": [], "response": in_sets()}, "set 'coref_class' on the level 'response'"),
        ({"things": pointing("to")}, "pointer 'to' on the level 'things'"),
    ],
)
def test_a_doubtful_choice_is_told(levels, taken, tmp_path):
    with pytest.warns(corefio.CorefioWarning, match=f"took the {taken}.*--read-option"):
        assert chain_texts(read(tmp_path, project(levels))) == CHAINS


def test_a_scheme_names_the_set_in_another_case(tmp_path):
    files = project({"n": in_sets("kette", "a", "b")}) | {"n_scheme.xml": scheme_file(Kette="markable_set")}
    assert chain_texts(read(tmp_path, files)) == CHAINS


def test_sets_come_before_pointers_and_bridging_is_a_link(tmp_path):
    rows = in_sets()
    rows[2] += ' bridging_antecedent="markable_1"'
    document = read(tmp_path, project({"coref": rows}))
    assert chain_texts(document) == CHAINS
    assert document.links == (Link(LinkKind.BRIDGING, "markable_3", "markable_1"),)


def test_bridging_alone_makes_no_chain(tmp_path):
    rows = ['span="word_1" coref_class="empty"', 'span="word_4" coref_class="empty" bridging="markable_1"']
    assert chain_texts(read(tmp_path, project({"coref": rows}))) == [["Ida"], ["boat"]]


def test_an_attribute_can_say_that_a_pointer_is_not_identity(tmp_path):
    rows = [
        'span="word_1"',
        'span="word_4" ref="markable_1" type="bridge"',
        'span="word_6" ref="markable_1" type="ident"',
    ]
    document = read(tmp_path, project({"np": rows}))
    assert chain_texts(document) == [["Ida", "She"], ["boat"]]
    assert [link.kind for link in document.links] == [LinkKind.BRIDGING, LinkKind.ANTECEDENT]


def test_pointers_cross_levels_and_only_the_first_target_joins(tmp_path):
    levels = {
        "primmark": ['span="word_8" antecedent="groups:markable_1;markable_2"', 'span="word_6" antecedent="empty"'],
        "groups": ['span="word_1,word_4"'],
    }
    document = read(tmp_path, project(levels))
    assert chain_texts(document) == [["Ida boat", "it"], ["She"]]
    assert [document.text_of(document.markable(link.target)) for link in document.links] == ["Ida boat", "She"]


def test_two_likely_levels_are_named_with_the_option_that_settles_it(tmp_path):
    files = project({"coref_a": in_sets(), "coref_b": in_sets(second="set_1")})
    with pytest.raises(corefio.CorefioError, match=r"x.mmax:1: .*coref_a, coref_b.*--read-option level=coref_a"):
        read(tmp_path, files)
    document = read(tmp_path, files, level="coref_a")
    assert (chain_texts(document), len(document.layers["coref_b"])) == (CHAINS, 5)
    assert len(read(tmp_path, files, level="COREF_B").chains) == 1
    with pytest.raises(corefio.CorefioError, match=r"no level 'coref'.*coref_a, coref_b"):
        read(tmp_path, files, level="coref")


def test_two_likely_attributes_are_named_with_the_option_that_settles_it(tmp_path):
    files = project({"np": [f'{row} loose="set_9"' for row in in_sets("strict")]})
    with pytest.raises(corefio.CorefioError, match=r"loose, strict.*--read-option chain-attribute=loose"):
        read(tmp_path, files)
    assert chain_texts(read(tmp_path, files, chain_attribute="strict")) == CHAINS


def test_chains_that_cannot_be_recognised_are_not_missed_in_silence(tmp_path):
    files = project({"coref": in_sets("who", "ida", "boat")})
    with pytest.warns(corefio.CorefioWarning, match="who.*chain-attribute="):
        assert len(read(tmp_path, files).chains) == 5
    assert chain_texts(read(tmp_path, files, chain_attribute="who")) == CHAINS
    with pytest.warns(corefio.CorefioWarning, match="no level holds coreference.*level="):
        assert not read(tmp_path / "other", project({"things": in_sets("who", "ida", "boat")})).markables


@pytest.mark.parametrize(
    "anno",
    [
        "<annotation><words>w.xml</words><text>t.xml</text><markables>m.xml</markables></annotation>",
        '<project words="w.xml" text="t.xml" markables="m.xml" scheme="scheme.xml"/>',
        "words=w.xml\r\ntext=t.xml\r\nmarkables=m.xml\r\n",
    ],
)
def test_mmax_1_takes_chains_from_sets_alone(anno, tmp_path):
    rows = in_sets("member")
    rows[2] += ' pointer="markable_1"'
    text = "".join(f'<sentence id="sentence_{number}" {row}/>' for number, row in enumerate(SENTENCES))
    files = {"x.anno": anno, "w.xml": words_file(), "t.xml": f"<text>{text}</text>", "m.xml": level_file("", rows)}
    document = read(tmp_path, files)
    assert (chain_texts(document), len(document.sentences), len(document.links)) == (CHAINS, 2, 1)
    assert chain_texts(read(tmp_path, files | {"m.xml": level_file("", pointing("pointer"))})) == CHAINS


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ("word_1,word_2..word_3", [(0, 3)]),
        ("word_8, word_1 .. word_2", [(0, 2), (7, 8)]),
        ("word_1..word_3,word_2..word_4,", [(0, 4)]),
        ("word_2..4", [(1, 4)]),
    ],
)
def test_spans(span, expected, tmp_path):
    assert list(read(tmp_path, project({"coref": [f'span="{span}"']})).markables[0].spans) == expected


def test_sentences_that_overlap_or_leave_words_out_keep_every_word(tmp_path):
    units = ['span="word_2..word_4"', 'span="word_3..word_6"']
    document = read(tmp_path, project({"coref": in_sets(), "sentences": units}))
    assert [(sentence.start, sentence.end) for sentence in document.sentences] == [(0, 1), (1, 4), (4, 6), (6, 9)]
    assert [annotation.spans for annotation in document.layers["sentences"]] == [((1, 4),), ((2, 6),)]


def test_attributes_of_words_are_columns_or_else_a_layer(tmp_path):
    words = """<words><word id="a" base="pies" ctag="subst" lastinsent="true">Psy</word><!-- x -->
    <word id="b" ctag="interp">\u00a0</word></words>"""
    document = read(tmp_path, project({"mentions": ['span="a..b"']}, words=words))
    tokens = document.tokens
    assert (tokens.form, tokens.lemma, tokens.xpos) == (("Psy", "\u00a0"), ("pies", ""), ("subst", "interp"))
    assert len(document.sentences) == 2
    assert [annotation.attributes for annotation in document.layers["word_attributes"]] == [{"lastinsent": "true"}]


@pytest.mark.parametrize("encoding", ["windows-1250", "ISO-8859-2", "UTF-16", "UTF-8"])
def test_xml_goes_by_its_declaration(encoding, tmp_path):
    words = f'<?xml version="1.0" encoding="{encoding}"?>\r\n{words_file("Łódź")}'.encode(encoding)
    assert read(tmp_path, project({"coref": []}, words=words)).tokens.form == ("Łódź",)


def test_an_undeclared_encoding_is_named(tmp_path):
    with pytest.raises(corefio.CorefioError, match=r"x_words.xml:2: .*name its encoding"):
        read(tmp_path, project({"coref": []}, words=words_file("Jörn").encode("latin-1")))


def test_validate_lists_every_problem_with_its_file_and_line(tmp_path):
    rows = ['span="word_99"', 'span="word_3..word_1"', 'span=""', 'span="word_1" antecedent="markable_77"']
    levels = {"coref": rows, "sentence": ['span="word_1..word_50"']}
    saved(project(levels, "a") | project(levels, "b", words=words_file("a & b")), tmp_path)
    assert places(validate(tmp_path).problems) == [
        ("a_coref_level.xml", 2, "error"),
        ("a_coref_level.xml", 3, "error"),
        ("a_coref_level.xml", 4, "error"),
        ("a_coref_level.xml", 5, "warning"),
        ("a_sentence_level.xml", 2, "warning"),
        ("b_words.xml", 3, "error"),
    ]


def test_validate_lists_every_file_that_is_not_xml(tmp_path):
    broken = {"x_words.xml": "<words>\n<word>", "x_coref_level.xml": "", "x_sentence_level.xml": "<words/>"}
    saved(project({"coref": [], "sentence": []}) | broken, tmp_path)
    assert places(validate(tmp_path).problems) == [
        ("x_coref_level.xml", 1, "error"),
        ("x_sentence_level.xml", 1, "error"),
        ("x_words.xml", 2, "error"),
    ]


def test_a_repeated_id_is_renumbered_unless_a_pointer_names_it(tmp_path):
    rows = ['id="markable_1" span="word_1"', 'id="markable_1" span="word_3"']
    with pytest.warns(corefio.CorefioWarning, match=r"x_coref_level.xml:3: .*renumbered"):
        assert len(read(tmp_path, project({"coref": rows})).markables) == 2
    refusal = pytest.raises(corefio.CorefioError, match=r"x_coref_level.xml:4: a pointer names markable_1")
    with pytest.warns(corefio.CorefioWarning), refusal:
        read(tmp_path, project({"coref": [*rows, 'span="word_6" antecedent="markable_1"']}))


def test_an_id_that_passes_for_another_levels_is_refused(tmp_path):
    levels = {"primmark": ['id="groups:markable_1" span="word_1" antecedent="empty"'], "groups": ['span="word_2"']}
    with pytest.raises(corefio.CorefioError, match="the level and id of another"):
        read(tmp_path, project(levels))


def test_missing_files(tmp_path):
    files = project({"coref": in_sets(), "sentence": SENTENCES})
    del files["x_coref_level.xml"]
    with pytest.raises(corefio.CorefioWarning, match=r"'coref' has no file x_coref_level.xml"):
        read(tmp_path / "a", files)
    del files["x_words.xml"]
    with pytest.raises(corefio.CorefioError, match=r"x.mmax:1: the words file 'x_words.xml' is missing"):
        read(tmp_path / "b", files)


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE words [<!ENTITY e SYSTEM "{folder}/outside.xml">]>',
        '<!DOCTYPE words SYSTEM "{folder}/outside.dtd">',
        '<!DOCTYPE words [<!ENTITY % p SYSTEM "{folder}/outside.dtd"> %p;]>',
        '<!DOCTYPE words [<!ENTITY d "Ida"><!ENTITY e "&d;&d;&d;">]>',
    ],
)
def test_no_entity_is_loaded(doctype, tmp_path):
    outside = {"outside.xml": "<b>unseen</b>", "outside.dtd": '<!ENTITY e "unseen">'}
    words = doctype.format(folder=tmp_path.as_uri()) + words_file("&e;")
    with pytest.raises(corefio.CorefioError, match=r"x_words.xml:\d: .*never expanded") as refusal:
        read(tmp_path, project({"coref": []}, words=words) | outside)
    assert "unseen" not in str(refusal.value)


def test_the_limits(tmp_path, monkeypatch):
    with pytest.raises(corefio.CorefioError, match=r"x_words.xml:1: .*deeper than the limit of 256"):
        read(tmp_path, project({"coref": []}, words="<words>" + "<a>" * 100_000))
    monkeypatch.setattr("corefio.formats.toolkit.xml.MAX_DOCUMENT_CHARACTERS", 200)
    with pytest.raises(corefio.CorefioError, match=r"x_words.xml:1: .*longer than the limit of 200"):
        read(tmp_path, project({"coref": []}))


def test_a_missing_file_of_mentions_gets_a_warning(tmp_path):
    corefio.write(corefio.Document.from_text("Ida left.", "story").with_chains([[(0, 1)]]), tmp_path, "mmax")
    (tmp_path / "markables" / "story_coref_level.xml").unlink()
    with pytest.warns(corefio.CorefioWarning, match="no mentions.*story_coref_level.xml"):
        (document,) = corefio.read(tmp_path / "story.mmax")
    assert (document.tokens.form, document.markables) == (("Ida", "left", "."), ())
