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
FEWER_STARTS = 24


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


@pytest.fixture(scope="session")
def finished_searches(tmp_path_factory, worker_id):
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "searches"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture(autouse=True)
def second_opinion_where_marked(request, monkeypatch, finished_searches):
    """It costs more than the fit. A test is marked if it reads that notice, or says that there is none."""
    from sharing import shared

    from gmm_studio.study.diagnoses import fits

    if request.node.get_closest_marker("second_opinion"):
        monkeypatch.setattr(fits, "second_opinion", shared(fits.second_opinion, finished_searches))
    else:
        monkeypatch.setattr(fits, "second_opinion", lambda fit: iter(()))


@pytest.fixture(autouse=True)
def share_finished_searches(request, monkeypatch, finished_searches):
    """The engine's tests search for themselves. Most others need some good fit, which a shorter search gives."""
    from sharing import shared, shared_steps

    from gmm_studio.mixture import fitting
    from gmm_studio.mixture.search import direct, optima

    if request.path.parent.name != "engine" and not request.node.get_closest_marker("host"):
        starts = optima.BATCH if request.node.get_closest_marker("every_start") else FEWER_STARTS
        monkeypatch.setattr(direct, "search_optima", shared(direct.search_optima, finished_searches, starts))
        monkeypatch.setattr(fitting, "run_em", shared_steps(fitting.run_em, finished_searches))
        if starts == FEWER_STARTS:
            monkeypatch.setattr(optima, "BATCH", FEWER_STARTS)
            monkeypatch.setattr(optima, "MOST_MOVES", 1)
            monkeypatch.setattr(optima, "ROUND_ITERATIONS", optima.ROUND_ITERATIONS[:4])


@pytest.fixture(scope="class", params=["direct", "expanded"])
def either_form(request):
    """Small tables are scored in the direct form. A test with this is run in the form of large ones too."""
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "expanded":
            patch.setattr("gmm_studio.mixture.terms.quadratic.FEW_VALUES", 0)
        yield


@pytest.fixture
def no_diagnoses(monkeypatch):
    """For tests of many fits that read no notice. Diagnosing refits the table several times."""

    def nothing_found(run):
        yield
        return ()

    monkeypatch.setattr("gmm_studio.study.jobs.fitting.diagnose", nothing_found)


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
