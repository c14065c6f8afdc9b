"""Says when Triton does what Kiln was asked to do."""

import functools
import warnings


# Python's own memory of warnings is lost whenever a library changes the filters.
@functools.cache
def warn_once(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=2)
