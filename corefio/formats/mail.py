"""A saved mail. Its words are its sender, recipients, subject and body, without the ">" of quoted lines."""

from dataclasses import replace

from corefio.formats.base import Format
from corefio.formats.toolkit.layout import read_text
from corefio.formats.toolkit.source import Piece, Report
from corefio.language.markup import find_prose
from corefio.language.markup.mail import SHOWN_HEADERS
from corefio.language.plain_text import TEXT_OPTIONS
from corefio.model import Document
from corefio.model.losses import Aspect

_PLAIN_ENCODINGS = ("7bit", "8bit", "binary")


def parse(piece: Piece, report: Report) -> Document:
    """Reads a mail. If it is encoded with MIME, the document's text is the decoded mail, and otherwise the file."""
    from email import message_from_bytes, policy

    message = message_from_bytes(piece.text.encode(), policy=policy.default)
    is_encoded = message.get("Content-Transfer-Encoding", "8bit").lower() not in _PLAIN_ENCODINGS
    has_encoded_header = any("=?" in str(value) for name, value in message.raw_items() if name.title() in SHOWN_HEADERS)
    if message.get_content_type() == "text/plain" and not (is_encoded or has_encoded_header):
        return read_text(piece, report, "mail")
    for attachment in message.iter_attachments():
        report.passed_over(Aspect.TEXT, f"the attachment {attachment.get_filename(attachment.get_content_type())}")
    text = "".join(f"{name}: {message[name]}\n" for name in SHOWN_HEADERS if name in message) + "\n"
    if (body := message.get_body(("plain", "html"))) is not None:
        if body.get("Content-Transfer-Encoding", "8bit").lower() in _PLAIN_ENCODINGS:
            body.set_param("charset", "utf-8")  # The file was decoded already, and encoded again above.
        try:
            content = body.get_content()
        except LookupError as error:
            raise report.fatal(1, f"the mail has an {error}", "save it again as UTF-8") from error
        text += find_prose(content, "html").text if body.get_content_subtype() == "html" else content
    elif not message.is_multipart():
        report.passed_over(Aspect.TEXT, f"a body of the type {message.get_content_type()}")
    return read_text(replace(piece, text=text), report, "mail")


FORMAT = Format(
    name="mail",
    description="a saved mail, read as its prose",
    suffixes=(".eml",),
    holds=frozenset({Aspect.WORDS, Aspect.SPACING, Aspect.TEXT}),
    last_resort=True,
    parse=parse,
    options=TEXT_OPTIONS,
)
