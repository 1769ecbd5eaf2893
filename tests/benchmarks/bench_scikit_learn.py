"""scikit-learn's own tests of its GaussianMixture, run from its installed copy with our class in its place."""

import os
import tempfile
from pathlib import Path

import pytest
import sklearn.mixture

import gmm_studio


def main(*options):
    tests = Path(sklearn.mixture.__file__).parent / "tests" / "test_gaussian_mixture.py"
    sklearn.mixture.GaussianMixture = gmm_studio.GaussianMixture
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        pytest.main([str(tests), "-c", os.devnull, "-q", "--tb=line", "-p", "no:cacheprovider", "-rf", *options])
        os.chdir(Path(folder).parent)
