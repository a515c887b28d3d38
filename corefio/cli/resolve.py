from typing import Annotated

from typer import Option

from corefio.cli.options import Destination, Reading, Sources, Strict, ToFormat, assignments, reads
from corefio.cli.printing import write_documents
from corefio.cli.resolver_options import Attributes, MentionsOption, ResolverOption, Set, Spacy, annotator


@reads
def resolve(
    reading: Reading,
    sources: Sources,
    destination: Destination,
    to: ToFormat = None,
    resolver: ResolverOption = None,
    model: Annotated[str | None, Option(metavar="FILE", help="A model file that corefio train wrote.")] = None,
    settings: Set = None,
    mentions: MentionsOption = "predicted",
    attributes: Attributes = None,
    spacy: Spacy = None,
    named_entities: Annotated[
        bool, Option("--named-entities", help="Also mark names, times and numbers: ENAMEX, TIMEX and NUMEX in muc.")
    ] = False,
    strict: Strict = False,
) -> None:
    """Find the coreference chains of documents, in place of any that they have.

    With no resolver or model named, it uses the bundled English ranker. A folder or - gets CoNLL-U unless --to says
    otherwise.

    Example: corefio resolve corpus/dev -o response.conllu --resolver sieve
    """
    from pathlib import Path

    import corefio
    from corefio.formats import Aspect
    from corefio.formats.writing import output_format

    is_unnamed = not Path(destination).suffix and (destination.endswith(("-", "/")) or Path(destination).is_dir())
    target = output_format(destination, to or ("conllu" if is_unnamed else None))
    resolved = corefio.resolve(
        reading.corpus(sources),
        resolver,
        model=model,
        settings=assignments(settings, "--set"),
        mentions=mentions,
        attributes=attributes or (),
        annotate=annotator(spacy),
        named_entities=named_entities,
        heads=Aspect.HEADS in target.holds,
    )
    write_documents(resolved, destination, target.name, strict=strict, doing="Resolving")
