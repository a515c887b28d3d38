import warnings

import corefio

READ_AND_WRITTEN = [
    "brat",
    "conll",
    "conllu",
    "conllua",
    "json",
    "jsonlines",
    "mmax",
    "muc",
    "ontonotes",
    "parquet",
    "ptb",
    "templates",
    "text",
    "text2text",
    "webanno",
    "xmi",
]
_IN_FOLDERS = {"brat", "mmax", "text"}


def round_trip(documents, format, folder):
    """The documents read back, and the losses by kind. What we write must read without a warning."""
    path = f"{folder}/{format}/" if format in _IN_FOLDERS else f"{folder}/story.{format}"
    losses = corefio.write(documents, path, format)
    with warnings.catch_warnings():
        warnings.simplefilter("error", corefio.CorefioWarning)
        warnings.filterwarnings("ignore", ".*is a placeholder")  # That is said of the source too.
        return list(corefio.read(path, format)), {loss.kind: loss for loss in losses}
