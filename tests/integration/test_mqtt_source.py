import base64
import re
from pathlib import Path

import pytest
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties

from support.mosquitto import Broker
from support.mqtt_rules import UP, numbered, refusal, subscriber, written
from support.proxy import Proxy


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as started:
        yield started


def listen(oort, broker, filters="in", **options):
    running = oort.start(subscriber(broker.url, filters, **options))
    running.wait_for_log(UP)
    return running


@pytest.mark.parametrize(
    ("version", "logged"), [(None, "p5"), ("3.1", "p1"), ("3.1.1", "p2"), (4, "p2"), (5, "p5")]
)
def test_each_protocol_version_brings_messages_in_order(oort, broker, version, logged):
    listen(oort, broker, **({"protocolVersion": version} if version else {}))
    broker.publish("in", numbered(100))
    assert written(oort, 100) == numbered(100)
    assert f"as {broker.subscribers('in')[0]} ({logged}, c0" in broker.log()


def test_filters_may_be_several_and_have_wildcards(oort, broker):
    listen(oort, broker, "a/+/t, b/#", sql="SELECT meta(topic) AS topic FROM s")
    publisher = broker.client()
    for topic in ("a/1/t", "a/1/x", "b/1/2", "c", "a/2/t"):
        publisher.publish(topic, [{}])
    assert [row["topic"] for row in written(oort, 3)] == ["a/1/t", "b/1/2", "a/2/t"]


def test_a_shared_subscription_gets_its_share(oort, broker):
    listen(oort, broker, "$share/group/in/#")
    other = broker.collect("$share/group/in/#")
    broker.publish("in/1", numbered(10))
    rows = written(oort, 5) + other.rows(5)
    assert sorted(rows, key=lambda row: row["n"]) == numbered(10)


def test_meta_tells_of_the_message(oort, broker):
    listen(oort, broker, sql="SELECT meta(*) AS m FROM s")
    properties = Properties(PacketTypes.PUBLISH)
    properties.UserProperty = [("a", "old"), ("empty", ""), ("traceparent", "t"), ("a", "new")]
    publisher = broker.client(version=5)
    publisher.publish("in", [{}], properties=properties)
    publisher.publish("in", [{}], qos=0)
    user = {"a": "new", "empty": "", "traceparent": "t"}
    assert [row["m"] for row in written(oort, 2)] == [
        {"topic": "in", "qos": 1, "messageId": 1, "properties": user, "traceId": "t"},
        {"topic": "in", "qos": 0, "messageId": 0},
    ]


@pytest.mark.parametrize(("asked", "used"), [(0, 0), (2, 1)])
def test_qos_is_one_at_most(oort, broker, asked, used):
    listen(oort, broker, sql="SELECT meta(qos) AS qos FROM s", qos=asked)
    broker.publish("in", [{}], qos=2)
    assert written(oort, 1) == [{"qos": used}]


def test_bad_and_oversized_messages_are_reported_with_their_topic(oort, broker):
    config = oort.folder / "oort.yaml"
    config.write_text("basic:\n  maxMessageBytes: 1024\n")
    running = oort.start(subscriber(broker.url, "in/#"), "--config", config)
    running.wait_for_log(UP)
    broker.publish("in/large", [b" " * 1023 + b"{}"])
    running.wait_for_log("the message has 1025 bytes, and maxMessageBytes is 1024")
    broker.publish("in/good", [b" " * 1017 + b'{"n":0}'])
    assert written(oort, 1) == numbered(1)
    assert "in/large" in running.log()


def test_a_large_message_arrives_whole(oort, broker):
    listen(oort, broker)
    rows = [{"text": "x" * 3_000_000}, {"text": "y"}]
    broker.publish("in", rows)
    assert written(oort, 2) == rows


def test_the_end_marker_ends_the_stream_and_leaves_the_rest_with_the_broker(oort, broker):
    marker = {"eofMessage": base64.b64encode(b"bye").decode()}
    running = listen(oort, broker, **marker)
    broker.publish("in", [*numbered(3), b"bye", {"n": 3}, b"bye"])
    assert running.wait() == 0
    assert written(oort, 3) == numbered(3)
    assert oort.run(subscriber(broker.url, **marker)).returncode == 0
    assert written(oort, 4) == numbered(4)


def test_it_subscribes_again_when_the_broker_has_lost_the_session(oort, broker):
    running = listen(oort, broker)
    broker.restart()
    running.wait_for_log(UP, 2)
    broker.publish("in", numbered(3))
    assert written(oort, 3) == numbered(3)


def test_it_starts_while_the_broker_is_unreachable(oort, broker):
    with Proxy(broker.port) as link:
        link.refuse()
        running = oort.start(subscriber(link.url))
        running.wait_for_log(f"stream s is down: 127.0.0.1:{link.port}: Connection refused")
        link.restore()
        running.wait_for_log(UP)


@pytest.mark.parametrize("version", ["3.1.1", "5"])
def test_a_burst_passes_a_broker_with_its_default_limits(oort, tmp_path, version):
    with Broker(tmp_path, ["max_inflight_messages 20", "max_queued_messages 1000"]) as strict:
        listen(oort, strict, protocolVersion=version)
        strict.publish("in", numbered(1000))
        assert written(oort, 1000) == numbered(1000)


def test_the_large_window_takes_more_than_the_broker_would_queue(oort, tmp_path):
    with Broker(tmp_path, ["max_queued_messages 10"]) as strict, Proxy(strict.port, 0.05) as link:
        listen(oort, link)
        strict.publish("in", numbered(2000))
        assert written(oort, 2000) == numbered(2000)


def test_libmosquitto_does_not_read_each_packet_from_the_socket(oort, broker):
    counters = Path(f"/proc/{listen(oort, broker).process.pid}/io")

    def reads():
        return int(re.search(r"syscr: (\d+)", counters.read_text())[1])

    before = reads()
    broker.publish("in", numbered(1000))
    written(oort, 1000)
    assert reads() - before < 1000  # Left alone, it needs three for each.


@pytest.mark.parametrize(
    ("filters", "settings", "cause"),
    [
        ("a/#/b", {}, '"a/#/b" is not valid'),
        ("a,,b", {}, '"" is empty'),
        ("$share/group", {}, "$share/GROUP/FILTER"),
        ("a", {"eofMessage": "bye!"}, "eofMessage: it is not base64"),
        ("a", {"protocolVersion": "6"}, "protocolVersion"),
    ],
)
def test_bad_settings_are_refused(oort, broker, filters, settings, cause):
    assert cause in refusal(oort, subscriber(broker.url, filters, **settings))
