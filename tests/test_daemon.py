import os
import signal
import stat
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from ontokom_kg import Project
from ontokom_kg.daemon import timetable
from ontokom_kg.store.remote import RemoteStore
from tests.faults import FaultRun
from tests.java import PASSWORD, ROOT, USER, wait_for
from tests.running import Daemon
from tests.support import EXAMPLE, PROLOGUE, edit, states, stored

TOW_TRUCK = ':tow-truck a skos:Concept ; skos:prefLabel "tow truck"@en ; skos:definition "a truck that moves cars"@en'


@pytest.mark.parametrize("any_project", ["embedded", "ds"], indirect=True)
def test_a_day_in_the_life(any_example):
    project = any_example
    with Daemon(project.folder, "daemon", "--every", "0.3s") as daemon:
        daemon.logs(r"pass 1 done .* asserted \d\d")
        daemon.logs(r"pass \d+ idle")
        settled = stored(project)
        daemon.next_logs(r"(?s)idle.*idle")
        assert stored(project) == settled
        assert daemon.health() == 200
        assert daemon.metric('ontokom_links_total{outcome="asserted"}') == len(project.review_list(asserted=True))

        project.pause()
        daemon.next_logs("paused")
        edit(project, TOW_TRUCK)
        daemon.next_logs(r"(?s)paused.*paused")
        assert states(project.scan())["tow-truck"] == "unlinked"
        start = len(daemon.log.read_text())
        project.resume()
        assert "asserted 1," in daemon.logs(r"pass \d+ (?!paused).*", start)[0]
        assert project.review_reject("tow truck").passed

        edit(project, delete="?child skos:broader ?parent")
        daemon.logs("skipped .* reload")
        project.load(EXAMPLE)
        daemon.next_logs(r"pass \d+ idle")
        assert project.status().passed

        endpoint = project.folder / "endpoint.json"
        if (project.folder / "store").exists():
            assert stat.S_IMODE(endpoint.stat().st_mode) == 0o600
        daemon.process.send_signal(signal.SIGTERM)
        assert (daemon.process.wait(60), endpoint.exists()) == (0, False)
    assert PASSWORD not in daemon.log.read_text()
    assert "Traceback" not in daemon.log.read_text()
    wait_for(lambda: not project.status().passed, 30, "the pass to be overdue")


def test_the_deployed_daemon_outlives_its_store(fuseki, tmp_path):
    """Started by the script of the image, with the settings of compose.yaml."""
    fuseki.emptied()
    settings = {"ONTOKOM_STORE": fuseki.url(), "ONTOKOM_USER": USER, "ONTOKOM_PASSWORD": PASSWORD}
    settings |= {
        "ONTOKOM_SCORER": "head",
        "ONTOKOM_RETRIES": "0",
        "PATH": f"{Path(sys.executable).parent}:{os.defpath}",
    }
    with Daemon(tmp_path, "--every", "0.3s", launcher=[ROOT / "docker/daemon.sh"], **settings) as daemon:
        daemon.logs("Found no skos:Concept")
        fuseki.upload("ds", EXAMPLE.read_bytes(), "text/turtle", "urn:theirs")
        daemon.logs(r"pass \d+ idle")
        fuseki.stop()
        try:
            daemon.logs("failed .* Cannot reach")
            wait_for(lambda: daemon.health() == 503, 30, "the health check to fail")
        finally:
            fuseki.start()
        daemon.next_logs(r"pass \d+ idle")
        assert daemon.health() == 200
    plain = PROLOGUE + "SELECT ?parent { :red-oak skos:broader ?parent }"
    Project(tmp_path, password=PASSWORD).review_accept("red oak", "oak")
    assert len(RemoteStore(fuseki.url(), "").query(plain).rows) == 1


def test_a_second_process_takes_the_store_over_and_a_stale_endpoint_is_ignored(example):
    endpoint = example.folder / "endpoint.json"
    with Daemon(example.folder, "serve") as first:
        assert first.url
        held = endpoint.read_text()
        with Daemon(example.folder, "serve", log="second.log") as second:
            assert second.url
            first.__exit__()
            wait_for(lambda: endpoint.exists() and endpoint.read_text() != held, 30, "the takeover")
            assert example.status().summary["concepts"] > 300
    assert example.status().summary["concepts"] > 300
    assert not endpoint.exists()


def test_timetables():
    now = datetime(2027, 1, 1, 12, 7, tzinfo=UTC)
    assert timetable("15m", None)(now) == now + timedelta(minutes=15)
    assert timetable(None, "*/5 * * * *")(now) == now + timedelta(minutes=3)


@pytest.fixture
def in_berlin():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize("night", [datetime(2027, 3, 27, 22, tzinfo=UTC), datetime(2027, 10, 30, 22, tzinfo=UTC)])
@pytest.mark.parametrize(("schedule", "passes"), [("*/15 * * * *", 24), ("0 * * * *", 6), ("30 2 * * *", 1)])
def test_a_change_of_daylight_saving_neither_repeats_nor_drops_a_pass(in_berlin, night, schedule, passes):
    due_after = timetable(None, schedule)
    moments = [night + timedelta(minutes=minute) for minute in range(6 * 60)]
    assert all(due_after(moment) > moment for moment in moments)
    assert len({due for due in map(due_after, moments) if due <= night + timedelta(hours=6)}) == passes


def test_a_short_fault_run_on_the_embedded_store(tmp_path):
    run = FaultRun(tmp_path, seed=1)
    run.run(kills=4, during_writes=2)
    assert run.check()["kills during a write"] >= 2


def test_a_short_fault_run_on_fuseki(tmp_path, fuseki):
    run = FaultRun(tmp_path, seed=2, fuseki=fuseki)
    run.run(kills=4, during_writes=2, restarts=1)
    assert run.check()["restarts"] == 1
