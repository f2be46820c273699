import pytest

from tests.store.servers import OTHERS, FusekiDataset


def pytest_generate_tests(metafunc):
    """The suite runs on Fuseki and our own stores. `--server NAME` takes another in their place."""
    chosen = metafunc.config.getoption("--server")
    if "store_name" in metafunc.fixturenames:
        metafunc.parametrize("store_name", [chosen] if chosen else ["embedded", "lent", "ds", "plain"])
    elif "server_name" in metafunc.fixturenames:
        metafunc.parametrize("server_name", [chosen] if chosen else ["base"])  # the other suites run on the other two
    if metafunc.function.__name__ == "test_a_round":  # each takes some seconds
        rounds = [("skos", "default"), ("skos", None), ("owl", None)]
        metafunc.parametrize(("kind", "graph"), rounds if chosen else rounds[:1])


@pytest.fixture(scope="session")
def other_server(pytestconfig, tmp_path_factory):
    server = OTHERS[pytestconfig.getoption("--server")](tmp_path_factory.mktemp("server")).start()
    yield server
    server.stop()


@pytest.fixture
def empty_server(request):
    """Gives the server of a name, with nothing in it."""

    def emptied(name):
        if name in OTHERS:
            server = request.getfixturevalue("other_server")
        else:
            server = FusekiDataset(request.getfixturevalue("fuseki"), name)
        server.emptied()
        return server

    return emptied
