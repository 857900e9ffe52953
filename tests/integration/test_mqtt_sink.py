import re
import time

import pytest

from support.mosquitto import Broker
from support.mqtt_rules import UP, numbered, publisher, refusal, sink, subscriber
from support.proxy import Proxy
from support.waiting import wait_for


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as started:
        yield started


def deliver(oort, rows, *sinks):
    """Returns the log."""
    result = oort.run(publisher(oort, rows, *sinks))
    assert result.returncode == 0, result.stderr
    return result.stderr


def connections(broker):
    """The client id and protocol of each connection that Oort has made."""
    return re.findall(r"connected from \S+ as (?!test-)(\S+) \((p\d)", broker.log())


def first_arrivals(rows):
    return [{"n": n} for n in dict.fromkeys(row["n"] for row in rows)]


@pytest.mark.parametrize(
    ("settings", "logged"),
    [({}, "p2"), ({"protocolVersion": "3.1"}, "p1"), ({"protocolVersion": "5"}, "p5")],
)
@pytest.mark.parametrize("qos", [0, 1, 2])
def test_each_version_and_qos_delivers_in_order(oort, broker, settings, logged, qos):
    collector = broker.collect("out", qos=2)
    deliver(oort, numbered(300), sink(broker.url, qos=qos, **settings))
    assert collector.rows(300) == numbered(300)
    assert {message.qos for message in collector.messages} == {qos}
    assert [protocol for _, protocol in connections(broker)] == [logged]


def test_messages_have_qos_one_and_are_retained_only_on_request(oort, broker):
    deliver(oort, numbered(2), sink(broker.url, "a"), sink(broker.url, "b", retained=True))
    collector = broker.collect("+", qos=2)
    broker.publish("c", ["end"])
    seen = [(each.topic, each.payload, each.qos) for each in collector.wait(2)]
    assert seen == [("b", b'{"n":1}', 1), ("c", b"end", 1)]


def test_a_bad_topic_costs_only_its_message(oort, broker):
    collector = broker.collect("#")
    rows = [{"to": to} for to in ("a", "b/#", "", "\n", "c")]
    log = oort.run(publisher(oort, rows, sink(broker.url, "{{.to}}"))).stderr
    assert [message.topic for message in collector.wait(2)] == ["a", "c"]
    assert "has a wildcard" in log


def test_mqtt_5_carries_properties_and_the_message_id(oort, broker):
    collector = broker.collect("out", version=5)
    properties = {"site": "north", "n": "n={{.n}}"}
    deliver(oort, numbered(2), sink(broker.url, protocolVersion="5", properties=properties))
    first, second = (dict(each.properties.UserProperty) for each in collector.wait(2))
    ids = {first.pop("message-id"), second.pop("message-id")}
    assert (first, second) == ({"site": "north", "n": "n=0"}, {"site": "north", "n": "n=1"})
    assert len(ids) == 2
    assert all(re.fullmatch("[0-9a-f]{32}", each) for each in ids)


def test_the_announced_packet_size_is_kept_to_the_byte(oort, tmp_path):
    framing = 3 + (2 + len("out")) + 2 + (1 + 5 + len("message-id") + 32) + len('{"t":""}')
    rows = [{"t": "x" * (size - framing)} for size in (499, 501, 502, 503, 500)]
    with Broker(tmp_path, ["max_packet_size 500"]) as broker:
        collector = broker.collect("out")
        log = oort.run(publisher(oort, rows, sink(broker.url, protocolVersion="5"))).stderr
        assert collector.rows(2) == [rows[0], rows[-1]]
        assert "its packet has 501 bytes, and the broker takes at most 500" in log
        assert len(connections(broker)) == 1


def test_a_message_that_makes_the_broker_hang_up_does_not_block_the_rest(oort, tmp_path):
    with Broker(tmp_path, ["max_packet_size 500"]) as broker:
        collector = broker.collect("out")
        oort.run(publisher(oort, [{"n": 0}, {"t": "x" * 600}, {"n": 1}], sink(broker.url)))
        wait_for(lambda: {"n": 1} in collector.rows(), "the last row")
        assert first_arrivals(collector.rows()) == numbered(2)


@pytest.mark.parametrize(
    ("limit", "settings", "cause"),
    [
        ("max_qos 0", {}, "the broker takes QoS 0 at most"),
        ("retain_available false", {"retained": True}, "the broker does not retain messages"),
    ],
)
def test_what_the_broker_lacks_is_named(oort, tmp_path, limit, settings, cause):
    with Broker(tmp_path, [limit]) as broker:
        ruleset = publisher(oort, numbered(1), sink(broker.url, protocolVersion="5", **settings))
        oort.start(ruleset).wait_for_log(cause)


def test_qos_2_loses_nothing_to_a_narrow_broker(oort, tmp_path):
    with Broker(tmp_path, ["max_inflight_messages 2"]) as broker:
        collector = broker.collect("out")
        deliver(oort, numbered(200), sink(broker.url, qos=2))
        assert collector.rows(200) == numbered(200)


def test_large_messages_wait_for_the_socket(oort, broker):
    collector = broker.collect("out")
    rows = [{"n": n, "text": "x" * 4_000_000} for n in range(3)]
    deliver(oort, rows, sink(broker.url))
    assert collector.rows(3) == rows


def test_many_messages_are_in_flight_on_a_long_link(oort, broker):
    with Proxy(broker.port, delay=0.1) as link:
        start = time.monotonic()
        deliver(oort, numbered(5000), sink(link.url))
        assert time.monotonic() - start < 5  # With 200 in flight, it would take longer.


def test_a_cut_link_loses_nothing_and_keeps_the_order(oort, broker):
    collector = broker.collect("out")
    with Proxy(broker.port, delay=0.05) as link:
        running = oort.start(publisher(oort, numbered(5000), sink(link.url)))
        collector.wait(1)
        link.cut()
        assert running.wait() == 0
        assert link.accepted == 2
    wait_for(lambda: collector.messages[-1].payload == b'{"n":4999}', "the last row")
    assert first_arrivals(collector.rows()) == numbered(5000)


def test_sinks_share_a_connection_unless_their_settings_differ(oort, broker):
    collectors = {topic: broker.collect(topic) for topic in "abc"}
    sinks = sink(broker.url, "a"), sink(broker.url, "b", qos=0), sink(broker.url, "c", username="u")
    deliver(oort, numbered(500), *sinks)
    assert all(each.rows(500) == numbered(500) for each in collectors.values())
    assert len(connections(broker)) == 2


def test_a_refused_sink_does_not_disturb_those_that_share_its_connection(oort, tmp_path):
    (tmp_path / "acl").write_text("topic readwrite in\ntopic readwrite allowed\n")
    with Broker(tmp_path, [f"acl_file {tmp_path}/acl", "max_queued_messages 1000"]) as broker:
        collector = broker.collect("allowed")
        ruleset = subscriber(broker.url)
        ruleset["rules"][0]["actions"] = [
            sink(broker.url, topic, protocolVersion="5") for topic in ("denied", "allowed")
        ]
        running = oort.start(ruleset)
        running.wait_for_log(UP)
        broker.publish("in", numbered(100))
        running.wait_for_log("the broker refused the message: Not authorized")
        broker.publish("in", numbered(100, 100))
        assert collector.rows(200) == numbered(200)
        assert len(connections(broker)) == 2


def test_equal_client_ids_do_not_evict_each_other(oort, broker):
    collector = broker.collect("out")
    ruleset = subscriber(broker.url, clientid="edge")
    ruleset["streams"].append('CREATE STREAM t () WITH (TYPE="mqtt", DATASOURCE="other")')
    action = sink(broker.url, clientid="edge")
    ruleset["rules"] = [{"id": s, "sql": f"SELECT * FROM {s}", "actions": [action]} for s in "st"]
    running = oort.start(ruleset)
    running.wait_for_log(UP)
    running.wait_for_log("stream t is up")
    broker.publish("in", numbered(1))
    collector.wait(1)
    assert running.stop() == 0
    ids = [name for name, _ in connections(broker)]
    assert len(set(ids)) == len(ids) == 3
    assert "edge" in ids

    broker.publish("in", numbered(1, 1))
    broker.publish("other", numbered(1, 2))
    ruleset["rules"].reverse()
    oort.start(ruleset)
    assert sorted(row["n"] for row in collector.rows(3)) == [0, 1, 2]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"topic": "a/+"}, "has a wildcard"),
        ({"topic": "#/{{.n}}"}, "has a wildcard"),
        ({"qos": 3}, "qos"),
        ({"properties": {"a": [1]}}, 'property "a" must be text, not an array'),
        ({"password": "p"}, "a password needs a username"),
    ],
)
def test_bad_settings_are_refused(oort, broker, settings, cause):
    assert cause in refusal(oort, publisher(oort, [], sink(broker.url, **settings)))


def test_the_server_is_required(oort):
    assert "server" in refusal(oort, publisher(oort, [], {"mqtt": {"topic": "out"}}))
