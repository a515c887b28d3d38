"""What the authors of formats build on, here and in other packages.

The public names are listed in `__init__.pyi` and imported on first use, so that reading CoNLL never pays for lxml.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
