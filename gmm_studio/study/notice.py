"""Something that the user should know, and what can be done about it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from gmm_studio.arrays import Array
from gmm_studio.messages import Message, UserError, listed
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


def gathered(notices: Iterable[Notice]) -> list[Notice]:
    """Three or more that say the same of different columns are one, with the fixes of the first."""
    kinds: dict[tuple[str, str], list[Notice]] = {}
    for notice in notices:
        kinds.setdefault((notice.code, notice.message.template), []).append(notice)
    found = []
    for first, *others in kinds.values():
        names = [str(other.message.arguments.get("name", "")) for other in others]
        if len(others) < 2 or not all(names) or first.is_done:
            found += [first, *others]
        else:
            message = Message("{first} Much the same holds for {names}.", first=first.message, names=listed(names))
            found.append(replace(first, message=message))
    return found
