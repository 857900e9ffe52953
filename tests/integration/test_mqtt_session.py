"""What the broker keeps for a source, through stops, crashes and edits."""

import threading

import paho.mqtt.client as paho
import pytest

from support.mosquitto import Broker
from support.mqtt_rules import UP, numbered, sink, subscriber, written
from support.proxy import Proxy
from support.waiting import wait_for

versions = pytest.mark.parametrize("version", ["3.1.1", "5"])


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as started:
        yield started


def listen(oort, ruleset):
    running = oort.start(ruleset)
    running.wait_for_log(UP)
    return running


def rows_up_to(oort, last):
    wait_for(lambda: last in written(oort), f"the row {last}")
    return written(oort)


@versions
def test_what_is_published_while_oort_is_down_arrives_later(oort, broker, version):
    ruleset = subscriber(broker.url, protocolVersion=version)
    assert listen(oort, ruleset).stop() == 0
    broker.publish("in", numbered(100))
    oort.start(ruleset)
    assert written(oort, 100) == numbered(100)


def test_without_a_session_nothing_is_kept(oort, broker):
    ruleset = subscriber(broker.url, enableClientSession=False)
    listen(oort, ruleset).stop()
    broker.publish("in", numbered(1))
    listen(oort, ruleset)
    broker.publish("in", numbered(1, 1))
    assert written(oort, 1) == numbered(1, 1)


def test_each_data_folder_has_its_own_client_id(oort, broker):
    for folder in ("one", "one", "another"):
        oort.data = oort.folder / folder
        listen(oort, subscriber(broker.url)).stop()
    first, second, third = broker.subscribers("in")
    assert first == second != third


@versions
@pytest.mark.parametrize("how", ["stop", "kill"])
def test_an_end_in_the_midst_of_a_backlog_loses_nothing(oort, broker, version, how):
    ruleset = subscriber(broker.url, protocolVersion=version)
    listen(oort, ruleset).stop()
    rows = [{"n": n, "padding": "x" * 500} for n in range(8000)]
    broker.publish("in", rows)
    running = oort.start(ruleset)
    wait_for(
        lambda: (oort.folder / "out").exists() and (oort.folder / "out").stat().st_size, "rows"
    )
    getattr(running, how)()
    oort.start(ruleset)
    numbers = [row["n"] for row in rows_up_to(oort, rows[-1])]
    if how == "kill":
        numbers = list(dict.fromkeys(numbers))
    assert numbers == list(range(8000))


@versions
def test_clean_stops_under_load_repeat_nothing(oort, broker, version):
    ruleset = subscriber(broker.url, protocolVersion=version)
    running = listen(oort, ruleset)
    feeder = threading.Thread(target=broker.publish, args=("in", numbered(10_000)))
    feeder.start()
    while feeder.is_alive():
        written(oort, min(len(written(oort)) + 200, 10_000))
        assert running.stop() == 0
        running = listen(oort, ruleset)
    assert rows_up_to(oort, {"n": 9_999}) == numbered(10_000)


@versions
@pytest.mark.parametrize("how", ["stop", "kill"])
def test_messages_whose_results_are_not_safe_stay_with_the_broker(oort, broker, version, how):
    with Proxy(broker.port) as link:
        stuck = subscriber(broker.url, protocolVersion=version)
        stuck["rules"][0]["actions"] += [sink(link.url, enableCache=False, memoryCacheThreshold=1)]
        running = listen(oort, stuck)
        running.wait_for_log("sink mqtt_1 is up")
        link.go_silent()
        broker.publish("in", [{"fills": "the sink's memory"}])
        written(oort, 1)
        broker.publish("in", numbered(50))
        written(oort, 2)
        getattr(running, how)()
    (oort.folder / "out").unlink()
    oort.start(subscriber(broker.url, protocolVersion=version))
    assert [row for row in rows_up_to(oort, {"n": 49}) if "n" in row] == numbered(50)


def test_stopping_a_streams_rules_discards_its_session(oort, broker):
    ruleset = subscriber(broker.url)
    listen(oort, ruleset).stop()
    broker.publish("in", numbered(1))
    stopped = subscriber(broker.url)
    stopped["rules"][0]["triggered"] = False
    assert oort.run(stopped).returncode == 0
    listen(oort, ruleset)
    broker.publish("in", numbered(1, 1))
    assert written(oort, 1) == numbered(1, 1)


@versions
def test_a_filter_that_the_stream_has_lost_is_dropped_with_its_backlog(oort, broker, version):
    listen(oort, subscriber(broker.url, "old,kept", protocolVersion=version)).stop()
    broker.publish("old", numbered(30, 100))
    broker.publish("kept", numbered(1))
    oort.start(subscriber(broker.url, "kept,new", protocolVersion=version))
    client_id = broker.subscribers("old")[0]
    wait_for(lambda: f"{client_id} old\n" in broker.log(), "the broker to log the unsubscription")
    broker.publish("new", numbered(1, 1))
    assert written(oort, 2) == numbered(2)


@versions
def test_retained_messages_come_once_for_each_filter(oort, broker, version):
    broker.publish("a", numbered(1), retain=True)
    broker.publish("b", numbered(1, 2), retain=True)
    running = listen(oort, subscriber(broker.url, "a", protocolVersion=version))
    written(oort, 1)
    running.stop()
    broker.publish("a", numbered(1, 1))
    oort.start(subscriber(broker.url, "a,b", protocolVersion=version))
    written(oort, 3)
    broker.publish("a", numbered(1, 3), retain=True)
    assert rows_up_to(oort, {"n": 3}) == numbered(4)


@versions
def test_a_session_that_has_lost_its_filters_gets_them_back(oort, broker, version):
    ruleset = subscriber(broker.url, protocolVersion=version, clientid="edge")
    listen(oort, ruleset).stop()
    broker.restart()
    cut_short = paho.Client("edge", clean_session=False)
    cut_short.connect("127.0.0.1", broker.port)
    wait_for(lambda: "as edge" in broker.log(), "an empty session")
    listen(oort, ruleset)
    broker.publish("in", numbered(1))
    assert written(oort, 1) == numbered(1)
