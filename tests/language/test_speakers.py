"""Quotations, and the speakers that a text names."""

import pytest

from corefio.language import document_from_text, quotations, speakers_in_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Go," she said. "Now."', ['"Go,"', '"Now."']),
        ("“He said ‘no’ twice.” She left.", ["“He said ‘no’ twice.”"]),
        ("'The otters' den is wet,' said Ida. The boys' hut is dry.", ["'The otters' den is wet,'"]),
        ('A 6" nail fell. It was a 7" nail.', []),
        ("“It runs on.\n\n“It ends.” She left.", ["“It runs on.", "“It ends.”"]),
        ("„Geh!“ sagte sie. »Nein«, sagte er.", ["„Geh!“", "»Nein«"]),
        ("« Va ! » dit-elle.", ["« Va ! »"]),
        ("In the '90s she left.", []),
        ("‘Go,’ said Ida. He called it 'home' once.", ["‘Go,’", "'home'"]),
        ("他说：「好！」她笑了。", ["「好！」"]),
    ],
)
def test_quotations(text, expected):
    document = document_from_text(text)
    assert [document.text_of(span) for span in quotations(document)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "From: Dana Lee <d@a.example>\n\nI ask.\n\nFrom: Tom\nTo: Dana\n\nI answer.\n\nFrom: d@a.example\n\nI see.",
            ["Dana Lee", "Tom", "Dana Lee"],
        ),
        (
            "From: t@a.example\n\nI agree.\n\nOn 3 May 2020, Dana Lee <d@a.example> wrote:\n> I ask.\n\nI sign.",
            ["t@a.example", "Dana Lee", "t@a.example"],
        ),
        ("ANN: I ask.\nDR. LEE: I answer.\nI go on.", ["ANN", "DR. LEE", "DR. LEE"]),
        ("[00:01] Speaker 1: I ask\n[00:09] Speaker 2: I answer", ["Speaker 1", "Speaker 2"]),
        ("Ann: I ask. Bob: I answer.", ["Ann", "Bob"]),
        ('"I ask," said Ann. Then Tom said, "I answer." "I see," she said. I left.', ["Ann", "Tom", "Ann", ""]),
        ('Anton Weil came. "I ask," Weil said. "I do," said Anton.', ["Anton Weil", "Anton Weil"]),
        ('"I ask," said Ann. "I answer," said Ann\'s father.', ["Ann", ""]),
        ('ANN: I heard "I quit."\nBOB: I did not.', ["ANN", "", "BOB"]),
        (
            "I agree.\n\nOn Monday, Tom Lee wrote:\n> I ask.\n> Ida wrote:\n> > I began.\n> I go on.",
            ["", "Tom Lee", "Ida", "Tom Lee"],
        ),
        ('"Go," said Ann.\n\n"No," said Tom.\n\n"I insist."\n\n"I refuse."\n\n"I beg."', ["Ann", "Tom", "Ann"]),
        (
            'Ann Roe met Tom.\n\n"I left," she said.\n\n"I saw." Tom frowned.\n\n"I know."',
            ["Ann Roe", "Tom", "Ann Roe"],
        ),
        ('"Go," said Ann.\n\n"No," said Tom.\n\n"I will, Ann."', [""]),
        ('Tom sat.\n\nAn old man came. "I know you," he said.', [""]),
        ('Tom sat.\n\nA man came. "I row," he said. "I\'m Captain Roe."', ["Captain Roe", "Captain Roe"]),
        ('"Go," said Tom.\n\nAnn said, "I came.\n\n"I saw."\n\n"I know."', ["Ann", "Ann", "Tom"]),
        ('"Go," said Ann.\n\n"No," said Tom.\n\nRain fell.\n\nDays passed.\n\n"I am here."', [""]),
        ('"Go," said Vinzz.\n\nThe man frowned. "I stay."', [""]),
        ('"Go," said Ann to Kesh.\n\nKesh frowned. "I stay," he said.', ["Kesh"]),
        ('Ida Brandt, the mayor, wrote in a letter: "I resign."', ["Ida Brandt"]),
        ("FROM: Tom\nTO: Dana\n\nI ask.\n\nfrom: Dana <d@a.example>\n\nI answer.", ["Tom", "Dana"]),
        ('Tom sat.\n\nA man came. "I row," he said. "The taxi am Captain Roe."', [""]),
        ("> I ask.\n> Ida wrote:\n> > I began.", ["", "Ida"]),
        ("On Mon, May 3, 2020 at 9:00 AM Dana Lee <d@a.example> wrote:\n> I ask.", ["Dana Lee"]),
        ("On May 3 at 9:00\u202fAM Dana\xa0Lee <d@a.example> wrote:\n> I ask.", ["Dana Lee"]),
    ],
)
@pytest.mark.parametrize("byte_order_mark", ["", "\ufeff"])
def test_who_says_each_i(text, expected, byte_order_mark):
    document = document_from_text(byte_order_mark + text)
    speakers = speakers_in_text(document) or [""] * len(document.tokens)
    assert [speaker for speaker, form in zip(speakers, document.tokens.form, strict=True) if form == "I"] == expected


@pytest.mark.parametrize("text", ["", "Pros: I like it.\nCons: I paid.", "From: the start, I knew.", "Ida: I left."])
def test_a_text_that_names_no_speakers(text):
    assert speakers_in_text(document_from_text(text)) is None


def test_every_new_speaker_of_a_long_transcript_keeps_their_name():
    names = [f"Speaker {number}" for number in range(3000)]
    document = document_from_text("".join(f"{name}: I agree.\n" for name in names))
    assert list(speakers_in_text(document)[::6]) == names


def test_a_story_with_three_speakers(fixtures):
    document = document_from_text((fixtures / "texts/story.txt").read_text(encoding="utf-8"))
    speakers = speakers_in_text(document)
    initials = "".join(speakers[quotation.start][:1] for quotation in quotations(document))
    assert set(speakers) == {"", "Edith Crane", "Martin", "Captain Hobb"}
    assert initials == "E MM E M E CC E CC M E M E CC".replace(" ", "")
