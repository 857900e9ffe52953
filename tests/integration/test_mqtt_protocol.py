"""What Mosquitto cannot be made to do or show. Here the test itself plays the broker."""

import socket
import struct

import pytest

from support.mqtt_rules import UP, numbered, publisher, sink, subscriber, written

CONNECT, CONNACK, PUBLISH, PUBACK, SUBSCRIBE, SUBACK, DISCONNECT = 1, 2, 3, 4, 8, 9, 14
SESSION_EXPIRY, RECEIVE_MAXIMUM = b"\x11", b"\x21"


class Peer:
    """One connection from Oort, after its CONNECT."""

    def __init__(self, connection):
        connection.settimeout(20)
        self.connection = connection
        self.hello = self.expect(CONNECT)
        self.version = self.hello[6]
        self.no_properties = b"\0" if self.version == 5 else b""

    def read(self, size):
        data = b""
        while len(data) < size:
            part = self.connection.recv(size - len(data))
            assert part, "Oort has hung up"
            data += part
        return data

    def expect(self, kind):
        assert self.read(1)[0] >> 4 == kind
        digits = [self.read(1)[0]]
        while digits[-1] >= 128:
            digits.append(self.read(1)[0])
        return self.read(sum((digit % 128) << 7 * place for place, digit in enumerate(digits)))

    def send(self, kind, body, flags=0):
        self.connection.sendall(bytes([kind << 4 | flags, len(body)]) + body)

    def welcome(self):
        self.send(CONNACK, b"\0\0" + self.no_properties)
        return self

    def grant(self, code):
        self.send(SUBACK, self.expect(SUBSCRIBE)[:2] + self.no_properties + bytes([code]))
        return self

    def publish(self, packet_id, payload):
        self.send(PUBLISH, b"\0\2in" + packet_id.to_bytes(2) + self.no_properties + payload, 2)

    def take(self):
        """The packet id and the content of a message to the topic `out`."""
        body = self.expect(PUBLISH)
        return body[5:7], body[7:]


class Stage:
    def __init__(self, server):
        server.settimeout(20)
        self.server = server
        self.url = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        self.peers = []

    def accept(self):
        self.peers.append(Peer(self.server.accept()[0]))
        return self.peers[-1]


@pytest.fixture
def stage():
    with socket.create_server(("127.0.0.1", 0)) as server:
        stage = Stage(server)
        yield stage
        for peer in stage.peers:
            peer.connection.close()


@pytest.mark.parametrize("answer", [b"\0\1", b"\0\x84\0", None])
def test_a_source_falls_back_to_mqtt_3_1_1(oort, stage, answer):
    running = oort.start(subscriber(stage.url))
    first = stage.accept()
    if answer:
        first.send(CONNACK, answer)
    first.connection.close()
    second = stage.accept().welcome().grant(1)
    second.publish(7, b'{"n":0}')
    assert second.expect(PUBACK) == b"\0\7"
    assert (first.version, second.version) == (5, 4)
    assert written(oort, 1) == numbered(1)
    assert "down" not in running.log()


def test_another_refusal_is_no_reason_to_fall_back(oort, stage):
    running = oort.start(subscriber(stage.url))
    stage.accept().send(CONNACK, b"\0\x89\0")
    running.wait_for_log("Server busy")
    assert stage.accept().version == 5


@pytest.mark.parametrize(
    ("filters", "settings", "seconds"),
    [
        ("in", {}, 7 * 24 * 3600),
        ("a,$share/group/in", {}, 60),
        ("in", {"sessionExpiryIntervalSeconds": 5}, 5),
        ("in", {"enableClientSession": False}, 0),
    ],
)
def test_a_source_asks_for_an_expiry_and_a_large_window(oort, stage, filters, settings, seconds):
    oort.start(subscriber(stage.url, filters, **settings))
    hello = stage.accept().hello
    assert SESSION_EXPIRY + struct.pack(">I", seconds) in hello
    assert RECEIVE_MAXIMUM + b"\xff\xff" in hello


def test_a_refused_subscription_is_named_and_tried_again(oort, stage):
    running = oort.start(subscriber(stage.url))
    stage.accept().welcome().grant(0x87)
    running.wait_for_log('the broker refused the subscription to "in": Not authorized')
    again = stage.accept().welcome()
    assert UP not in running.log()
    again.grant(1)
    running.wait_for_log(UP)


def test_a_subscription_that_the_broker_cannot_support_stops_the_rule(oort, stage):
    running = oort.start(subscriber(stage.url, "in/#"))
    stage.accept().welcome().grant(0xA2)
    assert running.wait() != 0
    assert "Wildcard Subscriptions not supported" in running.log()


def test_the_brokers_reason_for_leaving_is_reported(oort, stage):
    running = oort.start(subscriber(stage.url))
    stage.accept().welcome().grant(1).send(DISCONNECT, b"\x8e\0")
    running.wait_for_log("the broker disconnected: Session taken over")


def test_a_peer_that_is_no_broker_is_reported(oort, stage):
    running = oort.start(subscriber(stage.url, protocolVersion="3.1.1"))
    stage.accept().connection.sendall(b"\xf0\x00")
    running.wait_for_log("not valid MQTT")


def test_a_rejected_message_is_not_sent_again(oort, stage):
    running = oort.start(publisher(oort, numbered(3), sink(stage.url, protocolVersion="5")))
    peer = stage.accept().welcome()
    for code in (0x10, 0x99, 0):
        peer.send(PUBACK, peer.take()[0] + bytes([code]))
    peer.expect(DISCONNECT)
    running.wait()
    assert "Payload format invalid" in running.log()


@pytest.mark.parametrize("code", [0x80, 0x87, 0x90, 0x97])
def test_a_refused_message_is_sent_again_with_its_id(oort, stage, code):
    running = oort.start(publisher(oort, numbered(1), sink(stage.url, protocolVersion="5")))
    contents = []
    for answer in (code, 0):
        peer = stage.accept().welcome()
        packet_id, content = peer.take()
        peer.send(PUBACK, packet_id + bytes([answer]))
        contents.append(content)
    assert running.wait() == 0
    assert contents[0] == contents[1]


def test_a_new_connection_carries_each_unanswered_message_once(oort, stage):
    running = oort.start(publisher(oort, numbered(3), sink(stage.url)))
    first = stage.accept().welcome()
    packet_ids = [first.take()[0] for _ in range(3)]
    first.send(PUBACK, packet_ids[0])
    first.connection.close()
    second = stage.accept().welcome()
    for expected in (b'{"n":1}', b'{"n":2}'):
        packet_id, content = second.take()
        assert content == expected
        second.send(PUBACK, packet_id)
    second.expect(DISCONNECT)
    assert running.wait() == 0
