"""spaCy: its analyses as layers of our documents, conversion both ways, and the `corefio` pipeline component."""

import lazy_loader

from corefio.errors import missing_extra

try:
    import spacy  # noqa: F401
except ImportError:
    raise missing_extra("parsing text", "spacy", "text") from None

# Lazily, since spaCy imports this package for the component's sake whenever anyone makes a pipeline.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
