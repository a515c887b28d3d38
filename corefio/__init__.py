"""Convert, resolve and score coreference.

The public names are listed in `__init__.pyi` and imported on first use, so that converting never pays for scipy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
