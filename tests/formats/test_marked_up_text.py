"""Markdown, HTML, mail and piped text as input."""

import io
import json
import sys
from email.message import EmailMessage

import pytest

import corefio
from corefio.language import markup_of
from tests.support.outcomes import with_warnings
from tests.support.reading import read_quietly, saved

WORDS = ("Ida", "&", "Tom", "left", ".")
SOURCES = {
    "a.md": '**Ida** &amp; Tom left.\n\n```\n#begin document (a); part 000\n<DOC><COREF ID="1">it</COREF></DOC>\n```\n',
    "a.html": "<p><b>Ida</b> &amp; Tom left.</p>",
    "a.HTM": "<!DOCTYPE html>\n<html><title>It</title><p>Ida &amp; Tom left.",
    "a.txt": "> Ida & Tom\n> left.\n",
    "a.eml": "Message-ID: <1@a.example>\nDate: 3 May 2020\n\n> Ida & Tom\n> left.\n",
}


@pytest.mark.parametrize("name", SOURCES)
def test_the_suffix_names_the_markup(tmp_path, name):
    (document,) = read_quietly(saved(tmp_path, name, SOURCES[name]))
    assert (document.name, document.tokens.form, document.text) == ("a", WORDS, SOURCES[name])


@pytest.mark.parametrize(
    ("source", "markup"),
    [("Ida & Tom left.", None), ("**Ida** & Tom left.", "markdown"), (SOURCES["a.html"], "html")],
)
def test_piped_text_needs_no_format(monkeypatch, source, markup):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(source.encode())))
    (document,) = read_quietly("-")
    assert (document.tokens.form, markup_of(document)) == (WORDS, markup)


def test_an_encoded_mail_is_decoded_and_its_attachment_is_a_loss(tmp_path):
    message = EmailMessage()
    message["From"] = "Zoë Roe <z@a.example>"
    message.set_content("Renée left.", cte="base64")
    message.add_attachment(b"\0\1", "image", "png", filename="boat.png")
    (document,) = read_quietly(saved(tmp_path, "a.eml", message.as_string()))
    assert document.text == "From: Zoë Roe <z@a.example>\n\nRenée left.\n"
    assert [loss.example for loss in document.losses] == ["the attachment boat.png"]


def test_offsets_that_are_written_count_in_the_source(tmp_path):
    (document,) = read_quietly(saved(tmp_path, "a.html", SOURCES["a.html"]))
    corefio.write(document.with_chains([[(0, 1), (2, 3)]]), tmp_path / "a.jsonl", options={"dialect": "characters"})
    line = json.loads((tmp_path / "a.jsonl").read_text(encoding="utf-8"))
    assert (line["text"], line["clusters"]) == (SOURCES["a.html"], [[[6, 9], [20, 23]]])


def test_markup_is_written_as_prose_but_plain_text_stays_as_it_was(tmp_path):
    for name, expected in [("a.html", "Ida & Tom left."), ("a.txt", SOURCES["a.txt"].strip())]:
        corefio.write(corefio.read(saved(tmp_path, name, SOURCES[name])), tmp_path / "out.txt")
        assert (tmp_path / "out.txt").read_text(encoding="utf-8").strip() == expected


def test_a_read_option_names_the_markup_of_json_lines(tmp_path):
    path = saved(tmp_path, "a.jsonl", json.dumps({"id": "a", "text": SOURCES["a.md"]}))
    (document,) = corefio.read(path, options={"markup": "markdown"})
    assert document.tokens.form == WORDS


def test_a_readme_and_our_own_page_are_not_among_a_folder_s_texts(tmp_path):
    def names():
        return [document.name for document in with_warnings(corefio.read(tmp_path))[0]]

    for name in ("README.md", "b.md"):
        saved(tmp_path, name, "Ida left.")
    assert names() == ["README", "b"]
    (document,) = read_quietly(saved(tmp_path, "c.txt", "Tom left."))
    saved(tmp_path, "page.html", corefio.view(document.with_chains([[(0, 1)]])).html)
    assert names() == ["b", "c"]


def test_an_encoded_header_is_decoded_whatever_its_case(tmp_path):
    (document,) = read_quietly(saved(tmp_path, "a.eml", "subject: =?utf-8?q?Zo=C3=A9?=\n\nShe left.\n"))
    assert document.text.startswith("Subject: Zoé\n")


def test_a_mail_whose_body_is_no_text_reports_the_loss(tmp_path):
    (document,) = read_quietly(saved(tmp_path, "a.eml", "Subject: Plan\nContent-Type: application/pdf\n\nJVBE\n"))
    assert [loss.example for loss in document.losses] == ["a body of the type application/pdf"]
