"""Links on which nothing moves. The cases wait for deadlines, and so run side by side."""

import pytest

from support.mosquitto import Broker
from support.mqtt_rules import UP, numbered, sink, subscriber
from support.oort import Oort
from support.proxy import Proxy
from support.waiting import wait_for


class Case:
    """Oort, after one row has passed through the first of its rules. Then `link` goes silent."""

    def __init__(self, folder, arrange):
        self.broker = Broker(folder)
        self.broker.start()
        self.link = Proxy(self.broker.port)
        self.oort = Oort(folder)
        self.collector = self.broker.collect("out")
        self.running = self.oort.start(arrange(self.broker.url, self.link.url))

    def fall_silent(self):
        self.running.wait_for_log(UP)
        self.broker.publish("in", numbered(1))
        self.collector.wait(1)
        self.link.go_silent()
        self.link.restore()
        self.broker.publish("in", numbered(2, 1))

    def wait_for_second_row(self):
        wait_for(lambda: {"n": 1} in self.collector.rows(), "a row published in the silence")

    def close(self):
        self.oort.close()
        self.link.close()
        self.broker.close()


def relaying(ruleset, *sinks):
    ruleset["rules"][0]["actions"] = list(sinks)
    return ruleset


def silent_source(direct, link):
    return relaying(subscriber(link, keepAlive="5s"), sink(direct, keepAlive="5s", clientid="idle"))


def silent_sink(direct, link):
    return relaying(subscriber(direct), sink(link, keepAlive="5s", ackTimeout="1m"))


def shared_sink(direct, link):
    ruleset = relaying(subscriber(direct), sink(link, keepAlive="1m", ackTimeout="6s"))
    idle = {"id": "idle", "sql": "SELECT * FROM s WHERE n < 0"}
    ruleset["rules"].append({**idle, "actions": [sink(link, keepAlive="1m")]})
    return ruleset


def held_source(direct, link):
    stuck = sink(link, enableCache=False, memoryCacheThreshold=1, ackTimeout="8s")
    return relaying(subscriber(direct, keepAlive="5s"), stuck)


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    started = {}
    try:
        for arrange in (silent_source, silent_sink, shared_sink, held_source):
            started[arrange] = Case(tmp_path_factory.mktemp(arrange.__name__), arrange)
            started[arrange].fall_silent()
        yield started
    finally:
        for case in started.values():
            case.close()


def test_keep_alive_replaces_a_sources_silent_link_and_keeps_an_idle_one(cases):
    case = cases[silent_source]
    case.wait_for_second_row()
    assert "the broker does not answer the keep-alive ping" in case.running.log()
    assert case.broker.log().count("as idle") == 1


def test_keep_alive_replaces_a_sinks_silent_link(cases):
    case = cases[silent_sink]
    case.wait_for_second_row()
    assert "the broker does not answer the keep-alive ping" in case.running.log()


def test_a_silent_link_is_replaced_though_an_idle_sink_shares_it(cases):
    case = cases[shared_sink]
    case.wait_for_second_row()
    assert "the broker has stopped answering" in case.running.log()
    assert case.link.accepted == 2


def test_a_source_that_is_held_up_leaves_without_acknowledging(cases):
    case = cases[held_source]
    case.running.wait_for_log("the rules held the stream up for longer than keepAlive")
    wait_for(lambda: case.collector.rows().count({"n": 2}) > 1, "the broker to send it again")
