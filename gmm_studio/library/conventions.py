"""What scikit-learn asks of any estimator, without needing scikit-learn."""

import inspect
import sys
import warnings
from itertools import chain
from typing import Any, Self


class Estimator:
    """A subclass keeps each argument of its `__init__`, unchanged, under the same name."""

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        return {name: parameter.default for name, parameter in inspect.signature(cls).parameters.items()}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._defaults()}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self._defaults().keys():
            raise ValueError(f"Invalid parameter {min(unknown)!r}. The parameters are: {', '.join(self._defaults())}.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = self._defaults()
        changed = [
            f"{name}={value!r}" for name, value in self.get_params().items() if repr(value) != repr(defaults[name])
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        return Tags("density_estimator", TargetTags(required=False), input_tags=InputTags(allow_nan=True))

    def _check_fitted(self) -> None:
        """With scikit-learn's own error where that is in use. It is a ValueError too."""
        if self.__sklearn_is_fitted__():
            return
        if validation := sys.modules.get("sklearn.utils.validation"):
            validation.check_is_fitted(self)
        raise ValueError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def __sklearn_is_fitted__(self) -> bool:
        raise NotImplementedError

    def _check_names(self, names: list[str], needed: list[str], must_be_in_order: bool) -> None:
        """In scikit-learn's words, which its checks look for. Columns beyond those that were fitted are allowed."""
        fitted = list(vars(self)["feature_names_in_"])
        if missing := sorted({*needed} - {*names}):
            lists = {"unseen at fit time": sorted({*names} - {*fitted}), "seen at fit time, yet now missing": missing}
            lines = [[f"Feature names {kind}:", *(f"- {name}" for name in own)] for kind, own in lists.items() if own]
            cause = "\n".join(chain(*lines))
        elif must_be_in_order and names != fitted and sorted(names) == sorted(fitted):
            cause = "Feature names must be in the same order as they were in fit."
        else:
            return
        raise ValueError(f"The feature names should match those that were passed during fit.\n{cause}\n")

    def _warn(self, text: str, of_convergence: bool = False) -> None:
        """Scripts filter scikit-learn's own kind, which is a UserWarning too."""
        theirs = getattr(sys.modules.get("sklearn.exceptions"), "ConvergenceWarning", UserWarning)
        warnings.warn(text, theirs if of_convergence else UserWarning, stacklevel=3)
