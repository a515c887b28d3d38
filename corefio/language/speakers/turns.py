"""Finds the speakers that the layout of a text names: the senders of mails, and the labels of a transcript."""

import re
from collections.abc import Iterator, Sequence
from email.utils import parseaddr
from typing import NamedTuple

from corefio.language.markup.mail import lines_of

_SENDER = re.compile(
    r"^[ \t]*(?:From|FROM|from|Von|Van|De|Da|От) ?:[ \t]*"
    r"(?P<name>[^\r\n]*@[^\r\n]*|[^\r\n]+(?=\r?\n[ \t]*\w+ ?:))",
    re.MULTILINE,
)
# "On 3 May 2020 at 9:00 AM, Dana Lee <dana@acme.example> wrote:", or only "Dana Lee wrote:".
_WROTE = re.compile(r"(?:On .*(?:,|\d ?(?i:[ap]m)|\d) )?(?P<name>[^,<>]+?(?: ?<[^<>]*>)?|<[^<>]*>) (?:wrote|writes):")
_LONGEST_INTRODUCTION = 200
_NAME_WORD = r"[^\W\d_a-z][\w.'’-]{0,20}"
_LABEL = re.compile(
    rf"(?:[\[(]?[\d:.]{{4,12}}[\])]? )?(?P<name>{_NAME_WORD}(?: (?:{_NAME_WORD}|\d{{1,6}})){{0,2}})"
    r"(?: [\[(][^\])\n]{1,30}[\])])?:\s"
)
_NOT_A_SPEAKER = re.compile(
    r"(?i:from|to|b?cc|subject|date|sent|re|fwd|note|ps|warning|example|source|title|summary|update|edit|pros|cons"
    r"|background|methods|results|conclusions?|step|tip)\b"
)


class Turn(NamedTuple):
    """Who speaks from this character on."""

    offset: int
    speaker: str


def mail_turns(text: str) -> list[Turn]:
    """Returns a turn for each "From:" header. A sender who is named once and later only by address is one person."""
    headers = list(_SENDER.finditer(text))
    names_by_address = {address: name for name, address in (parseaddr(header["name"]) for header in headers) if name}
    senders = ((header.start(), _person(header["name"])) for header in headers)
    return [Turn(offset, names_by_address.get(sender, sender)) for offset, sender in senders]


def quoted_mail_turns(source: str) -> Iterator[tuple[int, int, str]]:
    """Yields the start, the end and the writer of each line that ">" quotes. An unknown writer is ""."""
    if ">" not in source:
        return
    writers_by_depth: dict[int, str] = {}
    for line in lines_of(source):
        # Mail programs write a no-break space in "9:00 AM".
        text = " ".join(source[line.start : line.text_end].split())
        if len(text) < _LONGEST_INTRODUCTION and (introduction := _WROTE.fullmatch(text)):
            writers_by_depth[line.depth + 1] = _person(introduction["name"])
        elif header := _SENDER.match(text):
            # A new mail starts here, and what it quotes may be by anybody.
            writers_by_depth = {depth: name for depth, name in writers_by_depth.items() if depth < line.depth}
            writers_by_depth[line.depth] = _person(header["name"])
        if line.depth:
            yield line.start, line.end, writers_by_depth.get(line.depth, "")


def transcript_turns(text: str, sentence_starts: Sequence[int]) -> list[Turn]:
    """Returns a turn for each label such as "Ann:", if the text is a transcript.

    It is one if it has two speakers, and one of them speaks again, or it starts with a label, or all are in capitals.
    """
    labels = (label for start in sentence_starts if (label := _LABEL.match(text, start)))
    turns = [Turn(label.start(), label["name"]) for label in labels if not _NOT_A_SPEAKER.match(label["name"])]
    speakers = {turn.speaker for turn in turns}
    if len(speakers) < 2:
        return []
    if len(turns) > len(speakers) or turns[0].offset == sentence_starts[0] or all(map(str.isupper, speakers)):
        return turns
    return []


def _person(header: str) -> str:
    """Returns the name in "Dana Whitfield <dana@acme.example>", or else the address."""
    name, _, address = header.partition("<")
    return name.strip(' "\t') or address.strip("> ")
