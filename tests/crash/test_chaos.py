"""Numbered QoS 1 messages through random crashes, broker restarts and cut links, on defaults.

For a long run: OORT_ROUNDS=200 pytest tests/crash/test_chaos.py -s
"""

import os
import random
import threading
import time

from support.mosquitto import Broker
from support.proxy import Proxy
from support.waiting import wait_for

ROUNDS = int(os.environ.get("OORT_ROUNDS", "15"))


class Publisher(threading.Thread):
    """Publishes the numbers in order. It can be paused at a point where the broker has them all."""

    def __init__(self, broker):
        super().__init__()
        self.client = broker.client()
        self.count = 0
        self.pause = threading.Lock()
        self.stopping = False

    def run(self):
        while not self.stopping:
            with self.pause:
                self.client.publish("in", [{"n": n} for n in range(self.count, self.count + 10)])
                self.count += 10
            time.sleep(0.002)  # The pace of the load.


def test_nothing_acknowledged_is_lost_and_first_arrivals_are_in_order(oort):
    dice = random.Random(int(os.environ.get("OORT_SEED", "1")))
    with (
        Broker(oort.folder / "in", persistence=True) as inbound,
        Broker(oort.folder / "out", persistence=True) as outbound,
        Proxy(inbound.port) as downlink,
        Proxy(outbound.port) as uplink,
    ):
        sink = {"server": f"tcp://127.0.0.1:{uplink.port}", "topic": "out", "sendSingle": True}
        ruleset = {
            "sourceConfig": {"mqtt": {"default": {"server": f"tcp://127.0.0.1:{downlink.port}"}}},
            "streams": ['CREATE STREAM s () WITH (DATASOURCE="in")'],
            "rules": [{"id": "r", "sql": "SELECT n FROM s", "actions": [{"mqtt": sink}]}],
        }
        collector = outbound.collect("out")
        running = oort.start(ruleset)
        running.wait_for_log("stream s is up")
        publisher = Publisher(inbound)

        def crash():
            nonlocal running
            running.kill()
            running = oort.start(ruleset)

        def restart_inbound():
            with publisher.pause:
                inbound.restart()
                publisher.client = inbound.client()

        def crash_in_an_outage():
            uplink.refuse()
            time.sleep(dice.uniform(0.05, 0.4))  # The length of the outage.
            crash()
            uplink.restore()

        def swallow_then_cut():
            uplink.go_silent()
            time.sleep(dice.uniform(0.01, 0.2))
            uplink.restore()
            uplink.cut()

        faults = [crash, crash_in_an_outage, restart_inbound, outbound.restart]
        faults += [downlink.cut, uplink.cut, swallow_then_cut]
        publisher.start()
        try:
            for _ in range(ROUNDS):
                time.sleep(dice.uniform(0.02, 0.4))  # Faults come at any moment.
                dice.choice(faults)()
        finally:
            publisher.stopping = True
            publisher.join()

        last = f'{{"n":{publisher.count - 1}}}'.encode()
        wait_for(lambda: any(m.payload == last for m in collector.messages[-5000:]), "the last", 60)
        arrivals = [row["n"] for row in collector.rows()]
        repeats = len(arrivals) - publisher.count
        print(f"{ROUNDS} faults, {publisher.count} messages, {repeats} repeats")
        assert list(dict.fromkeys(arrivals)) == list(range(publisher.count))
        assert running.stop() == 0
        assert all(
            sink["deadLetters"] + sink["dropped"] + sink["lost"] == 0 for sink in oort.cache()
        )
