"""The packages that only some parts need. Each is imported when it is first used."""

from __future__ import annotations

import importlib
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray


def require(name: str) -> ModuleType:
    """Import a package, or say how to install it."""
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        message = f"this part of gobeta needs {name}; run: pip install {name}"
        raise ModuleNotFoundError(message, name=name) from None


def array(data: bytearray, dtype: str, width: int | None = None) -> NDArray[Any]:
    """Wrap a column from the native module, in rows of `width` if that is given."""
    values: NDArray[Any] = require("numpy").frombuffer(data, dtype)
    return values if width is None else values.reshape(-1, width)
