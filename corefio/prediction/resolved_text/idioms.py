"""Recognises English set phrases, in which a pronoun refers to nothing or cannot be replaced by a name."""

import re

from corefio.language.names.columns import Columns

_REACH = 7
_OWNER = "(?:my|your|his|her|its|our|their)"
_BE = r"(?:(?:'s|is|was|'d|'ll|has|had|will|would|may|might|can|could|must|should|be|been|not|n't|also|\w+ly) )+"
_JUDGEMENT = (
    "(?:(?:very|so|too|more|most|quite|not) )*(?:(?:im)?possible|(?:un)?likely|(?:un)?clear|true|important|necessary"
    "|essential|obvious|hard|harder|difficult|easy|easier|better|best|good|nice|wise|safe|fair|worth|time"
    "|a pity|a shame|said|thought|believed|known|reported|estimated|expected)"
)
_MAKE = "(?:make|makes|made|making)"
_TAKE = "(?:take|takes|took|taken|taking)"

# The pronoun stands in square brackets, among the words around it.
_IDIOMS = (
    r"(?:thank|bless|mind|damn) \[you\]",
    r"(?:^|[,.] )see \[you\] (?:[.!,]|soon|later)",
    r"\[you\] (?:know|see) [,.?]|, \[you\] (?:know|see)\b|if \[you\] (?:will|please|like) [,.]",
    r"\[i\] (?:mean|guess|suppose) [,.]|(?:^|[,.] )\[i\] mean\b",
    r"(?:excuse|pardon|believe|trust|dear) \[me\] [,.!?]|oh (?:, )?\[my\]|\[my\] (?:god|goodness|dear)\b",
    rf"\[it\] {_BE}{_JUDGEMENT} (?:to|that|for|whether|if|how|why|when)\b",
    rf"(?:{_MAKE}|find|finds|found) \[it\] {_JUDGEMENT} (?:to|that|for)\b",
    rf"\[it\] {_BE}(?:raining|snowing|pouring|getting (?:late|dark)|\S+ o'clock)|\[it\] (?:rains|rained|snows|snowed)",
    r"\[it\] (?:seems|seemed|appears|appeared|looks|looked|follows) (?:that|as|like|to me|,)|\[it\] turn(?:s|ed) out",
    r"\[it\] happen(?:s|ed)?\b",
    r"\[it\] (?:is|was|'s) (?:\S+ ){1,3}who\b|as \[it\] (?:were|happens|happened|stands)|when \[it\] c[oa]mes? to",
    rf"{_MAKE} \[it\] (?:[.,!?]|to\b|home|through|back|in time)|{_TAKE} \[it\] (?:easy|for granted|that|upon)",
    r"(?:damn|darn|worth|face|so be|rumou?r has|legend has|that 's|come to think of) \[it\](?: [.,!?:]| that|$)",
    r"call(?:s|ed)? \[it\] (?:a day|quits)|hit \[it\] off|get \[it\] over with",
    rf"(?:on|of|in|into|hold|holds|held) \[{_OWNER}\] own\b(?: [.,;!?]| right| accord| and|$)|on \[{_OWNER}\] own\b",
    rf"(?:do|does|did|done|doing|try|tries|tried|trying|at) \[{_OWNER}\] (?:best|utmost|worst)",
    rf"(?:{_MAKE}|on|find|found|work|worked|lose|lost|out of) \[{_OWNER}\] way\b|{_TAKE} \[{_OWNER}\] (?:time|leave)",
    rf"(?:change|changed|up) \[{_OWNER}\] minds?\b|(?:hold|held|catch|caught|under) \[{_OWNER}\] breath",
    rf"(?:for|in) \[{_OWNER}\] (?:part|turn|entirety) [,.]",
    rf"\[{_OWNER}\] (?:majesty|highness|excellency|holiness|lordship)",
)
# In these, a name in place of the pronoun would be ungrammatical.
_LARGER_PHRASES = (
    r"\[(?:he|his|him)\] (?:or|/) (?:she|hers?)\b|(?:he|his|him) (?:or|/) \[(?:she|hers?)\]",
    r"\[(?:he|she|they)\] who\b|\[(?:them|us|you)\] (?:all|both|two|three|guys|people|lot)\b",
    r"\[yours\] (?:truly|sincerely|faithfully)",
    r", (?:is|was|are|were|do|does|did|has|have|will|wo|would|can|ca|could) (?:n't )?\[\w+\] (?:not )?\?",
)
# A phrase starts where a word does, so that "remind you" is not taken for "mind you".
_IDIOM = re.compile(rf"(?<!\w)(?:{'|'.join(_IDIOMS)})")
_LARGER_PHRASE = re.compile(rf"(?<!\w)(?:{'|'.join(_LARGER_PHRASES)})")


def is_in_idiom(word: int, columns: Columns) -> bool:
    """Returns whether the pronoun at this word is a part of a set phrase."""
    return bool(_IDIOM.search(_context(word, columns)))


def is_in_larger_phrase(word: int, columns: Columns) -> bool:
    """Returns whether the pronoun is a part of a phrase such as "he or she", "them all" or "isn't it?"."""
    return bool(_LARGER_PHRASE.search(_context(word, columns)))


def _context(word: int, columns: Columns) -> str:
    before, after = columns.lower[max(0, word - _REACH) : word], columns.lower[word + 1 : word + 1 + _REACH]
    return " ".join([*before, f"[{columns.lower[word]}]", *after])
