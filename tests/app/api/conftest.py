import pytest

from tests.client import Client
from tests.server import running_server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("data"), env={"EVOSCOPE_MAX_FILE_MB": "2"}) as it:
        yield it


@pytest.fixture(scope="session")
def api(server):
    with Client(server) as client:
        yield client


@pytest.fixture(scope="session")
def iris(api):
    return api.example("iris")


@pytest.fixture(scope="session")
def finished(api, iris):
    """The id of a run that has succeeded."""
    run_id = api.start(iris, algorithm={"name": "pso"}, stop={"max_iterations": 300})
    api.events(run_id)
    assert api.run(run_id)["status"] == "succeeded"
    return run_id
