"""What the program sees in a table, and the questions that its columns could answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from gmm_studio.data.table import Kind
from gmm_studio.messages import listed, tr
from gmm_studio.study.recipe.combinations import Feature, features_of, obstacle
from gmm_studio.study.study import Study

MOST_QUESTIONS = 3
MOST_NAMED = 3
MOST_LEVELS = 30
LOOKED_AT = 2_000  # rows, for a column's levels
FEWEST_ITEMS = 3


@dataclass(frozen=True)
class Invitation:
    """A question, with the roles that ask it. Where it could be about several columns, there is a way for each."""

    text: str
    ways: dict[str, Callable[[Study], Study]]
    layers: frozenset[str] = frozenset()  # that its answer wants drawn


def what_is_seen(study: Study) -> str:
    choice = study.choice
    kinds = {
        tr("Measurements"): choice.columns,
        tr("Answers"): choice.categories,
        tr("Counts of events"): choice.columns_with("events"),
    }
    return " ".join(
        tr(
            "{name}: {text}.",
            name=kind,
            text=listed(names) if len(names) <= MOST_NAMED else tr("{count} columns", count=len(names)),
        )
        for kind, names in kinds.items()
        if names
    )


def _unchanged(study: Study) -> Study:
    return study


def _only(study: Study, name: str) -> Study:
    return study.choosing(columns=(name,), roles=(), each=False)


def _offers(study: Study) -> Iterator[Invitation]:
    choice = study.choice
    if choice.time:
        yield Invitation(tr("Who follows which course?"), {"": _unchanged})
    elif choice.columns or choice.columns_with("events") or len(choice.categories) < FEWEST_ITEMS:
        yield Invitation(tr("Are there groups?"), {"": _unchanged})
    if len(choice.categories) >= FEWEST_ITEMS:
        answers = tuple(pair for pair in choice.roles if pair[1] in choice.categories)
        yield Invitation(tr("Which classes of answers?"), {"": partial(Study.choosing, columns=(), roles=answers)})
    if choice.columns and not (choice.subject or choice.errors):
        ways = {name: partial(_only, name=name) for name in choice.columns}
        yield Invitation(tr("Where is the cut-off?"), {**ways}, frozenset({"grey zone"}))
    sites = [
        column.name
        for column in study.table.columns
        if column.kind in (Kind.TEXT, Kind.ANSWER)
        and study.role(column.name) == "ignore"
        and 1 < study.table.count_different(column.name, LOOKED_AT) <= MOST_LEVELS
    ]
    if sites and not choice.by and not obstacle(features_of(choice, study.settings), [Feature.SHARES_BY_LEVEL]):
        text = tr("Does the share differ by {name}?", name=sites[0] if len(sites) == 1 else "…")
        yield Invitation(text, {name: partial(Study.with_role, name=name, role="split") for name in sites})


def invitations(study: Study) -> list[Invitation]:
    return [*_offers(study)][:MOST_QUESTIONS] if study.choice.modelled else []
