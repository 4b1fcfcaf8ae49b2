"""What is left of `copy` beside its primitive."""

from collections import deque
from typing import Any


def copy(x: Any) -> Any:
    original = x
    return original.copy() if isinstance(original, (list, set, dict, deque)) else original
