"""Mixtures and scales as JSON, which a person or another program may have written."""

import json
from collections.abc import Iterable
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct

from gmm_studio.arrays import Array, diagonal, outer
from gmm_studio.messages import UserError
from gmm_studio.mixture import LEAST_TAILS, Answers, Mixture, Named, Scale, Strays, Transform, describe


def mixture_as_lists(mixture: Mixture) -> dict[str, Any]:
    written = describe(mixture)
    if mixture.strays and "blend" in written:
        written["blend_scales"] = transforms_as_json(mixture.strays.transforms)
    return written


def checked_mixture(given: Any) -> Mixture:
    try:
        weights, means, covariances = (np.array(given[key], float) for key in ("weights", "means", "covariances"))
        tails, background = (None if given.get(key) is None else float(given[key]) for key in ("tails", "background"))
        box = None if background is None or given.get("box") is None else np.array(given["box"], float)
        blend = None if given.get("blend") is None else np.array(given["blend"], float)
        slopes = None if given.get("coefficients") is None else np.array(given["coefficients"], float)
        added = _answers_in(given) | {Named.from_key(key): np.array(given[key], float) for key in given if ":" in key}
    except (KeyError, TypeError, ValueError, IndexError, OverflowError, AttributeError):
        raise UserError("The parameters must hold weights, means and covariances, as lists of numbers.") from None
    if means.ndim == 1 and covariances.size == means.size:
        means = means[:, None]
        covariances = covariances.reshape(-1, 1, 1)
    k, d = means.shape if means.ndim == 2 else (0, 0)
    if k and not d and added:  # it has only categories
        covariances = np.zeros((k, 0, 0))
    elif not d:
        k = 0
    if not k or weights.shape != (k,) or covariances.shape != (k, d, d):
        raise UserError("The parameters must have K weights, K×D means and K×D×D covariances.")
    in_range = all((np.abs(part) < limit).all() for part, limit in ((weights, 2), (means, 1e101), (covariances, 1e203)))
    good_tails = tails is None or LEAST_TAILS <= tails <= 1e6
    good_box = box is None or (box.shape == (2, d) and np.isfinite(box).all() and (box[0] < box[1]).all())
    good_slopes = slopes is None or (slopes.ndim == 3 and slopes.shape[:2] == (k, d) and (np.abs(slopes) < 1e200).all())
    good_answers = all(_are_probabilities(term, own, k + (background is not None)) for term, own in added.items())
    if not (in_range and good_tails and good_box and good_slopes and good_answers):
        raise UserError("The parameters hold a value that is missing or out of range.")
    if background and "rows_used" in given:  # in a result, its share is of more rows than the weights are
        background = 1 - weights.sum()
    total = weights.sum() + (background or 0)
    if weights.min() <= 0 or not (background is None or background > 0) or not abs(total - 1) <= 0.011:
        raise UserError("The weights must be above 0 and add up to 1.")
    if d and not _is_positive_definite(covariances):
        raise UserError("Each covariance must be symmetric, with a spread above 0 in every direction.")
    total = total if abs(total - 1) > 1e-12 else 1  # so that saved weights come back to the last digit
    symmetric = (covariances + covariances.mT) / 2
    strays = None if box is None else Strays.even(box)
    if strays and blend is not None:
        strays = Strays(strays.box, checked_transforms(given.get("blend_scales")), blend)
        if not strays.is_possible:
            raise UserError("The parameters hold a value that is missing or out of range.")
    background = background and background / total
    mixture = Mixture(weights / total, means, symmetric, {term.key: own for term, own in added.items()})
    return mixture.with_parameters(tails=tails, background=background, strays=strays, slopes=slopes)


def _answers_in(given: Any) -> dict[Named, Array]:
    """From `categories`, as a result or a model has them."""
    tables = [
        np.array([*question["probabilities"], *filter(None, [question.get("background")])], float)
        for question in dict(given.get("categories") or {}).values()
    ]
    return {Answers.of([table.shape[1] for table in tables]): np.maximum(np.hstack(tables), 1e-300)} if tables else {}


def _are_probabilities(term: Named, parameters: Array, classes: int) -> bool:
    if not isinstance(term, Answers):
        return len(parameters) == classes and bool((np.abs(parameters) < 1e200).all())
    has_shape = parameters.shape == (classes, term.counts.sum())
    return has_shape and parameters.min() > 0 and np.allclose(term.totals(parameters), 1, atol=0.011)


def _is_positive_definite(covariances: Array) -> bool:
    variances = diagonal(covariances)
    if variances.min() <= 1e-250:
        return False
    correlations = covariances / outer(np.sqrt(variances), np.sqrt(variances))
    return np.allclose(correlations, correlations.mT, atol=1e-6) and np.linalg.eigvalsh(correlations).min() > 1e-14


class TransformRecord(Struct):
    """A column's scale, as the JSON result, a model and a project give it."""

    kind: Literal["none", "log", "box-cox", "yeo-johnson", "asinh"]
    parameter: float | None = None
    centre: float | None = None
    width: float | None = None

    @staticmethod
    def of(transform: Transform) -> "TransformRecord":
        record = TransformRecord(transform.kind.value)
        if transform.is_power or transform.kind is Scale.ASINH:
            record.parameter = transform.parameter
        if transform.is_power:
            record.centre = transform.centre
        if transform.kind is Scale.YEO_JOHNSON:
            record.width = transform.width
        return record

    def transform(self) -> Transform:
        """Raises ValueError if a number that the kind needs is missing or impossible."""
        kind = Scale(self.kind)
        if kind in (Scale.NONE, Scale.LOG):
            return Transform(kind)
        positive = {Scale.ASINH: self.parameter, Scale.BOX_COX: self.centre, Scale.YEO_JOHNSON: self.width}[kind]
        if self.parameter is None or positive is None or not 0 < positive < 1e101:
            raise ValueError("not a scale")
        if kind is Scale.ASINH:
            return Transform(kind, self.parameter, width=self.parameter)
        if self.centre is None or not (abs(self.centre) < 1e101 and abs(self.parameter) <= Transform.MOST_POWER):
            raise ValueError("not a power")
        return Transform(kind, self.parameter, self.centre, self.width or 1.0)


def transforms_as_json(transforms: Iterable[Transform]) -> list[dict[str, Any]]:
    return [msgspec.to_builtins(TransformRecord.of(transform)) for transform in transforms]


def checked_transforms(given: Any) -> tuple[Transform, ...]:
    try:
        return tuple(record.transform() for record in msgspec.convert(given, list[TransformRecord]))
    except ValueError:
        raise UserError("The transforms must each have a known kind, and the numbers that it needs.") from None


def parsed_json(text: str | bytes, name: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError("{name} is not valid JSON: {cause}.", name=name, cause=error) from None
