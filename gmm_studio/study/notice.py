"""Something that the user should know, and what can be done about it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from gmm_studio.arrays import Array
from gmm_studio.messages import Message, UserError
from gmm_studio.study.recipe.choice import Choice


@dataclass(frozen=True, eq=False)
class Fix:
    """Rows to show, or fields of the Choice and the Settings to change before fitting again."""

    text: Message
    show: Array | None = None
    choice: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    resume: bool = False
    act: Callable[[], object] | None = None  # for a fix that is outside the study
    whole: Choice | None = None  # in place of `choice`: the study's next, whichever member of a series is on show
    reopen: Literal["preview", "stack", "as written"] | None = None  # the table itself is to change
    words_of: str = ""  # a column whose words the user is to explain


@dataclass(frozen=True, eq=False)
class Notice:
    """A warning. Its code is public, and its wording is not."""

    code: str
    message: Message
    fixes: tuple[Fix, ...] = ()
    is_done: bool = False  # it says what the program did, and its one fix undoes that


@dataclass(frozen=True)
class NameOf:
    """Stands in a notice's message for the name of a component, so that renaming needs no new diagnosis."""

    component: int


class FixableError(UserError):
    """Input that cannot be used as it is, with ways forward."""

    def __init__(self, template: str, /, *fixes: Fix, **arguments: object) -> None:
        super().__init__(template, **arguments)
        self.fixes = fixes


def problem_notice(error: UserError) -> Notice:
    return Notice("problem", error, error.fixes if isinstance(error, FixableError) else ())
