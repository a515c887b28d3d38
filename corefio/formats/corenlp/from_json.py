"""CoreNLP's JSON, whose keys are those of its JSONOutputter."""

from pydantic import AliasChoices, BaseModel, Field, InstanceOf
from pydantic.alias_generators import to_camel

from corefio.formats.corenlp.output import Mention, Output
from corefio.formats.toolkit import Piece, Report, json_object

_TEXT_KEYS = ("word", "originalText", "lemma", "pos", "ner", "speaker", "before", "after")
_OFFSET_KEYS = ("characterOffsetBegin", "characterOffsetEnd")
_ATTRIBUTES = {"type", "number", "gender", "animacy"}


class _Dependency(BaseModel, defer_build=True):
    dep: str
    governor: int
    dependent: int


class _Sentence(BaseModel, defer_build=True):
    tokens: list[InstanceOf[dict]]  # type: ignore[type-arg]
    parse: str | None = None
    basic: list[_Dependency] = Field([], validation_alias=AliasChoices("basicDependencies", "basic-dependencies"))


class _Mention(BaseModel, defer_build=True, alias_generator=to_camel):
    sent_num: int
    start_index: int
    end_index: int
    head_index: int | None = None
    is_representative_mention: bool = False
    type: str | None = None
    number: str | None = None
    gender: str | None = None
    animacy: str | None = None


class _Annotation(BaseModel, defer_build=True, alias_generator=to_camel, coerce_numbers_to_str=True):
    doc_id: str | None = None
    sentences: list[_Sentence]
    corefs: dict[str, list[_Mention]] | None = None


def output_of_json(piece: Piece, report: Report) -> Output:
    given = _Annotation.model_validate(json_object(piece, report))
    tokens = [token for sentence in given.sentences for token in sentence.tokens]
    keys = set().union(*tokens)
    columns = {key: [token.get(key, "") for token in tokens] for key in (*_TEXT_KEYS, *_OFFSET_KEYS) if key in keys}
    for key in keys.intersection(_TEXT_KEYS):
        if set(map(type, columns[key])) != {str}:
            raise report.fatal(piece.line, f"a token's {key} is not a string", "give CoreNLP's output unchanged")
    chains = [[_mention(each, piece.line) for each in chain] for chain in (given.corefs or {}).values()]
    return Output(
        name=given.doc_id,
        lengths=[len(sentence.tokens) for sentence in given.sentences],
        columns=dict(columns),
        parses=[sentence.parse for sentence in given.sentences],
        dependencies=[[(each.dependent, each.governor, each.dep) for each in own.basic] for own in given.sentences],
        chains=None if given.corefs is None else chains,
    )


def _mention(given: _Mention, line: int) -> Mention:
    attributes = given.model_dump(include=_ATTRIBUTES, exclude_none=True)
    attributes |= {"representative": "yes"} if given.is_representative_mention else {}
    return Mention(given.sent_num, given.start_index, given.end_index, given.head_index, attributes, line)
