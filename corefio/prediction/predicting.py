"""`corefio.predict`: takes strings, and returns their chains, entities, resolved text and chunks."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypedDict, Unpack, overload

from corefio.prediction.inputs import Speakers, Text, given_texts
from corefio.prediction.result import Resolution
from corefio.sdk.runtime.choice import depends_on_document, kept_resolver
from corefio.sdk.runtime.loader import ResolverLike
from corefio.sdk.runtime.preparation import Annotator
from corefio.sdk.runtime.runner import resolve
from corefio.support.files import StrPath

_Words = Sequence[str] | Sequence[Sequence[str]]


class _Choices(TypedDict, total=False):
    """The arguments that do not affect whether the result is a list."""

    speakers: Speakers | Iterable[Speakers | None] | None
    model: StrPath | None
    settings: Mapping[str, object] | None
    language: str | None
    markup: str | None
    annotate: Annotator | None


# The overloads overlap because a string is itself a sequence of strings.
@overload
def predict(texts: Text, resolver: ResolverLike | None = None, **choices: Unpack[_Choices]) -> Resolution: ...  # type: ignore[overload-overlap]
@overload
def predict(
    texts: Iterable[Text], resolver: ResolverLike | None = None, **choices: Unpack[_Choices]
) -> list[Resolution]: ...
@overload
def predict(*, words: _Words, resolver: ResolverLike | None = None, **choices: Unpack[_Choices]) -> Resolution: ...  # type: ignore[overload-overlap]
@overload
def predict(
    *, words: Sequence[_Words], resolver: ResolverLike | None = None, **choices: Unpack[_Choices]
) -> list[Resolution]: ...
def predict(
    texts: Text | Iterable[Text] | None = None,
    resolver: ResolverLike | None = None,
    *,
    words: _Words | Sequence[_Words] | None = None,
    speakers: Speakers | Iterable[Speakers | None] | None = None,
    model: StrPath | None = None,
    settings: Mapping[str, object] | None = None,
    language: str | None = None,
    markup: str | None = None,
    annotate: Annotator | None = None,
) -> Resolution | list[Resolution]:
    """Finds the coreference of a text. A list or iterator of texts is resolved in batches, and gives a list.

    A string is always a text; give a file as a `pathlib.Path`. `markup` is "markdown", "html" or "mail", and for a file
    the suffix decides. A `Document` keeps the words that it has. Give a text that is already split as `words`: a list
    of words, or a list of sentences. A list of such lists of sentences is several texts.

    `speakers` has a name for each line, sentence or word of the text, or `(start, end, name)` in characters. With
    several texts it has an entry for each. Without it, they are read from mail headers, "NAME:" turns and quotations.

    The resolver is chosen as in `corefio.resolve`: for a string it is `neural`, with the model for the text's language.
    `resolver`, `model` and `settings` choose another, as for `load_resolver`. It is loaded once and kept. `annotate`
    first adds layers, as `corefio.spacy.Annotator` does for the resolvers that gain from a parse.

    `language` is a code or a name, such as "fr" or "French"; without it, each text's language is detected. For `words`,
    the result's `text` is the words joined by spaces.
    """
    inputs, is_one = given_texts(texts, words, speakers, language, markup)
    if not depends_on_document(resolver, model):
        resolver, model, settings = kept_resolver(resolver, model, settings), None, None
    documents = [text.document for text in inputs]
    responses = resolve(documents, resolver, model=model, settings=settings, annotate=annotate, names=True)
    results = [Resolution(text.text, response) for text, response in zip(inputs, responses, strict=True)]
    return results[0] if is_one else results
