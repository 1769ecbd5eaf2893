import gc
import os
from contextlib import nullcontext

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if os.name == "nt":  # where the offscreen platform finds no fonts by itself
    os.environ["QT_QPA_FONTDIR"] = os.path.expandvars(r"%WINDIR%\Fonts")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def collect_on_the_main_thread(qapp):
    from gmm_studio.gui.app import make_threads_safe

    collector = make_threads_safe()
    gc.freeze()
    yield
    collector.timer.stop()


@pytest.fixture(autouse=True)
def one_blas_thread(request):
    """As every way into the engine has. A test of that itself is marked `host`."""
    from gmm_studio.mixture.blocks import own_threads

    with nullcontext() if request.node.get_closest_marker("host") else own_threads():
        yield


@pytest.fixture(autouse=True)
def collect_between_tests():
    yield
    gc.collect(1)


@pytest.fixture(scope="class", params=["direct", "expanded"])
def either_form(request):
    """Small tables are scored in the direct form. A test with this is run in the form of large ones too."""
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "expanded":
            patch.setattr("gmm_studio.mixture.terms.quadratic.FEW_VALUES", 0)
        yield


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process, and returns its JSON or its text."""
    import json

    from gmm_studio.cli.main import main

    def run(*words, status=0):
        try:
            code = main([str(word) for word in words])
        except SystemExit as end:
            code = end.code
        out, err = capsys.readouterr()
        assert code == status, err
        return err if status else json.loads(out) if "--json" in words else out

    return run
