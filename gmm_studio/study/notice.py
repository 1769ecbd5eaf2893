"""Something that the user should know, and what can be done about it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from gmm_studio.data.table import Array
from gmm_studio.messages import Message


@dataclass(frozen=True, eq=False)
class Fix:
    """Rows to show, or fields of the Choice and the Settings to change before fitting again."""

    label: Message
    show: Array | None = None
    choice: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    resume: bool = False
    act: Callable[[], object] | None = None  # for a fix that is outside the study


@dataclass(frozen=True, eq=False)
class Notice:
    code: str
    message: Message
    fixes: tuple[Fix, ...] = ()
