"""Work in several processes, and on a real Dask scheduler with its workers on loopback."""

import os
from importlib.resources import files
from itertools import count, islice

import pytest

import corefio
from corefio import Workers
from corefio.errors import warn
from tests.support.generated import generated
from tests.support.reading import saved


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50
    ) as running:
        yield running.scheduler_address


@pytest.fixture(params=["jobs", "cluster"])
def workers(request):
    return Workers(2) if request.param == "jobs" else Workers(cluster=request.getfixturevalue("cluster"))


def test_work_is_done_elsewhere_in_order_with_few_items_in_flight(workers):
    taken = count()
    results = list(islice(workers.map(lambda number: (number * 2, os.getpid()), taken), 100))
    assert [double for double, _ in results] == list(range(0, 200, 2))
    assert os.getpid() not in {process for _, process in results}
    assert next(taken) < 150


def test_warnings_and_errors_come_in_their_turn(workers):
    def check(number):
        if number == 3:
            warn("three is odd", "mind it")
        if number >= 9:
            raise corefio.CorefioError(f"{number} is too much", "give less", "numbers", number)
        return number

    done = []
    with pytest.warns(corefio.CorefioWarning, match="three"), pytest.raises(corefio.CorefioError, match=r"^numbers:9:"):
        done.extend(workers.map(check, range(40)))
    assert done == list(range(9))


def test_the_work_of_a_worker_that_dies_is_done_by_another(cluster, tmp_path):
    def die_once(number):
        if number == 17 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return number

    assert list(Workers(cluster=cluster).map(die_once, range(60))) == list(range(60))
    assert (tmp_path / "died").exists()


def test_a_process_that_dies_is_reported():
    with pytest.raises(corefio.CorefioError, match="a worker process died"):
        list(Workers(2).map(os._exit, [1]))


def test_commands_write_the_same_bytes_wherever_they_work(cli, cluster, tmp_path):
    corefio.write(map(generated, range(30)), tmp_path / "generated.json")
    saved(tmp_path, "parsed.conllu", files("corefio.sample").joinpath("sample.conllu").read_text("utf-8") * 4)
    for command in (["convert", "generated.json"], ["resolve", "parsed.conllu"]):
        places = ([], ["--jobs", "2"], ["--cluster", cluster])
        alone, *elsewhere = (cli(*command, "-o", "-", "--to", "conllu", *place) for place in places)
        assert "Entity=" in alone.stdout
        assert [(each.stdout, each.stderr) for each in elsewhere] == [(alone.stdout, alone.stderr)] * 2
