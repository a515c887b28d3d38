from typing import Annotated

from typer import Option

from corefio.cli.options import Destination, Reading, Sources, Strict, ToFormat, reads
from corefio.cli.printing import counted, note, write_documents
from corefio.errors import CorefioError


@reads
def convert(
    reading: Reading,
    sources: Sources,
    destination: Destination,
    to: ToFormat = None,
    strict: Strict = False,
    skip_invalid: Annotated[
        bool, Option("--skip-invalid", help="List the documents that cannot be read, and convert the rest.")
    ] = False,
    no_singletons: Annotated[bool, Option("--no-singletons", help="Leave out chains of one mention.")] = False,
) -> None:
    """Convert a corpus to another format, reporting whatever that cannot hold.

    Example: corefio convert corpus/dev -o dev.conll
    """
    from collections.abc import Iterator

    from corefio import Document

    skipped = 0

    def skip(error: CorefioError) -> None:
        nonlocal skipped
        skipped += 1
        for problem in error.problems:
            note(str(problem))

    def documents() -> Iterator[Document]:
        corpus = reading.corpus(sources, skip if skip_invalid else None)
        document = None
        for document in corpus.map(Document.without_singletons) if no_singletons else corpus:
            yield document
        if skipped and document is None:
            raise CorefioError(
                f"left out {counted(skipped, 'document')}, and none is sound", "correct the errors above"
            )

    write_documents(documents(), destination, to, strict=strict, doing="Converting")
    if skip_invalid:
        note(f"Left out {counted(skipped, 'invalid document')}.")
