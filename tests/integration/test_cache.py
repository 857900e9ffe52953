import json
import os
import resource
import shutil

import pytest

from support.mosquitto import Broker
from support.oort import json_lines
from support.waiting import wait_for


def numbers(*bounds):
    return [{"n": n} for n in range(*bounds)]


@pytest.fixture
def broker(oort):
    """It keeps a subscription to everything, and is down."""
    with Broker(oort.folder / "broker", persistence=True) as made:
        made.collector = made.collect("#")
        made.stop()
        yield made


def mqtt(broker, topic="out", **settings):
    return {"mqtt": {"server": broker.url, "topic": topic, "sendSingle": True, **settings}}


def ruleset(*actions, sql="SELECT * FROM s"):
    stream = 'CREATE STREAM s () WITH (TYPE="file", DATASOURCE="in")'
    return {"streams": [stream], "rules": [{"id": "r", "sql": sql, "actions": list(actions)}]}


def write_input(oort, rows):
    (oort.folder / "in").write_text("".join(json.dumps(row) + "\n" for row in rows))


def build_backlog(oort, rows, *actions):
    write_input(oort, rows)
    running = oort.start(ruleset(*actions))
    running.wait_for_log("stream s has ended")
    assert running.stop() == 0


def deliver(oort, broker, *actions, **options):
    broker.start()
    result = oort.run(ruleset(*actions, **options))
    assert result.returncode == 0, result.stderr
    return result


def cache(oort, *arguments):
    result = oort.call("cache", *arguments, "--data", oort.data)
    assert result.returncode == 0, result.stderr
    return result.stdout


def segments(oort):
    return sorted((oort.data / "cache").glob("*.segment"))


def by_topic(messages):
    topics = {}
    for message in messages:
        topics.setdefault(message.topic, []).append(json.loads(message.payload))
    return topics


def test_a_backlog_drains_by_itself_when_the_link_returns(oort, broker):
    write_input(oort, numbers(2000))
    running = oort.start(ruleset(mqtt(broker)))
    running.wait_for_log("stream s has ended")
    broker.start()
    assert running.wait() == 0
    assert broker.collector.rows(2000) == numbers(2000)
    assert segments(oort) == []
    assert oort.cache()[0]["resent"] == 2000


def test_backlogs_follow_their_sinks_through_an_edit(oort, broker):
    wrong = {"server": "tcp://127.0.0.1:1"}
    before = [
        mqtt(broker, "a"),
        mqtt(broker, "b", maxDiskCache=3),
        mqtt(broker, "typo", id="named", maxDiskCache=2, **wrong),
        mqtt(broker, "d", maxDiskCache=1, **wrong),
    ]
    build_backlog(oort, numbers(5), *before)
    after = [mqtt(broker, "c", id="named"), mqtt(broker, "b"), mqtt(broker, "d"), mqtt(broker, "a")]
    deliver(oort, broker, *after, sql="SELECT n FROM s WHERE n > 100")
    assert by_topic(broker.collector.wait(11)) == {
        "a": numbers(5),
        "b": numbers(2, 5),
        "c": numbers(3, 5),
        "d": numbers(4, 5),
    }


def test_the_backlog_of_a_removed_sink_becomes_dead_letters_that_can_be_replayed(oort, broker):
    build_backlog(oort, numbers(3), mqtt(broker))
    to_file = ruleset({"file": {"path": "out", "sendSingle": True}})
    assert "whose 3 rows are now dead letters" in oort.run(to_file).stderr
    assert json_lines(cache(oort, "export", "--dead")) == numbers(3)
    assert "--to" in oort.call("cache", "replay", "--data", oort.data).stderr
    cache(oort, "replay", "r", "mqtt_0", "--to", "file_0")
    assert oort.run(to_file).returncode == 0
    assert json_lines((oort.folder / "out").read_text()) == numbers(3)


def test_the_command_line_shows_skips_replays_and_purges(oort, broker):
    build_backlog(oort, numbers(6), mqtt(broker))
    [listed] = oort.cache()
    assert (listed["rule"], listed["sink"], listed["depth"]) == ("r", "mqtt_0", 6)
    assert "refused" in listed["lastError"]
    assert cache(oort, "list").splitlines()[1].split()[:3] == ["r", "mqtt_0", "6"]
    assert [entry["rows"] for entry in json_lines(cache(oort, "show", "-n", 2))] == [
        [{"n": 0}],
        [{"n": 1}],
    ]

    cache(oort, "skip", "r", "mqtt_0", "-n", 3)
    assert json_lines(cache(oort, "export")) == numbers(3, 6)
    cache(oort, "replay", "-n", 1)
    assert json_lines(cache(oort, "export", "--dead")) == numbers(1, 3)
    assert oort.call("cache", "purge", "--data", oort.data).returncode == 1
    cache(oort, "purge", "r", "--dead")
    deliver(oort, broker, mqtt(broker))
    assert broker.collector.rows(4) == [*numbers(3, 6), {"n": 0}]
    assert oort.cache()[0]["deadLetters"] == 0


def test_messages_that_a_broker_chokes_on_do_not_block_the_rest(oort):
    rows = [{"n": n, "pad": "x" * (2000 if n in (3, 4, 40) else 1)} for n in range(60)]
    write_input(oort, rows)
    with Broker(oort.folder / "broker", ["max_packet_size 1000"]) as broker:
        collector = broker.collect("out")
        assert oort.run(ruleset(mqtt(broker))).returncode == 0
        wait_for(
            lambda: {row["n"] for row in collector.rows()} == set(range(60)) - {3, 4, 40},
            "the rest",
        )
    assert [row["n"] for row in json_lines(cache(oort, "export", "--dead"))] == [3, 4, 40]


def test_limits_rotate_oldest_first_and_count(oort, broker):
    build_backlog(
        oort,
        numbers(50_000),
        mqtt(broker, maxDiskCache=1000),
        mqtt(broker, "b", maxCacheBytes=20_000),
    )
    by_count, by_bytes = oort.cache()
    assert (by_count["depth"], by_count["dropped"]) == (1000, 49_000)
    assert 15_000 < by_bytes["bytes"] <= 20_000
    assert json_lines(cache(oort, "export", "r", "mqtt_1")) == numbers(by_bytes["dropped"], 50_000)


def test_clean_cache_at_stop(oort, broker):
    build_backlog(oort, numbers(10), mqtt(broker, cleanCacheAtStop=True))
    assert [(sink["depth"], sink["dropped"]) for sink in oort.cache()] == [(0, 10)]


def test_a_backlog_can_be_marked_and_sent_elsewhere(oort, broker):
    sink = mqtt(
        broker, resendAlterQueue=True, resendDestination="late/{{.n}}", resendIndicatorField="old"
    )
    build_backlog(oort, numbers(2), sink)
    write_input(oort, numbers(3))
    deliver(oort, broker, sink)
    assert by_topic(broker.collector.wait(3)) == {
        "late/0": [{"n": 0, "old": True}],
        "late/1": [{"n": 1, "old": True}],
        "out": [{"n": 2}],
    }


def test_a_message_keeps_its_id_across_a_restart(oort, broker):
    sink = mqtt(broker, protocolVersion="5")
    build_backlog(oort, numbers(3), sink)
    ids = [entry["id"] for entry in json_lines(cache(oort, "show"))]
    broker.start()
    collector = broker.collect("out", version=5)
    assert oort.run(ruleset(sink)).returncode == 0
    assert [dict(each.properties.UserProperty)["message-id"] for each in collector.wait(3)] == ids
    assert len(set(ids)) == 3


def test_damage_costs_at_most_its_segment_and_is_counted(oort, broker):
    for end in (1000, 2000, 3000):
        build_backlog(oort, numbers(end), mqtt(broker))
    sound = shutil.copytree(oort.data, oort.folder / "sound")
    broker.start()

    def flip_a_byte(path):
        content = bytearray(path.read_bytes())
        content[content.index(b"\x2a\x13\xb8\x17")] ^= 1  # In the row 1500.
        path.write_bytes(content)

    damages = {
        "a flipped byte": (lambda: flip_a_byte(segments(oort)[1]), 256),
        "a torn segment": (lambda: os.truncate(segments(oort)[2], 5000), 1000),
        "a missing segment": (lambda: segments(oort)[0].unlink(), 1000),
        "a ruined ledger": (
            lambda: (oort.data / "cache" / "ledger.db").write_bytes(b"x" * 9000),
            0,
        ),
    }
    for name, (damage, lost) in damages.items():
        shutil.rmtree(oort.data)
        shutil.copytree(sound, oort.data)
        damage()
        broker.collector.messages.clear()
        assert oort.run(ruleset(mqtt(broker))).returncode == 0, name
        got = [row["n"] for row in broker.collector.rows(3000 - lost)]
        assert (got == sorted(set(got)), len(got), oort.cache()[0]["lost"]) == (
            True,
            3000 - lost,
            lost,
        ), name


def test_writes_that_fail_hold_the_source_until_they_work_again(oort, broker):
    write_input(oort, numbers(400_000))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, usual[1]))
    try:
        running = oort.start(ruleset(mqtt(broker)))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    running.wait_for_log("the cache cannot use its disk")
    assert "has ended" not in running.log()
    resource.prlimit(running.process.pid, resource.RLIMIT_FSIZE, usual)
    running.wait_for_log("stream s has ended")
    running.kill()
    assert json_lines(cache(oort, "export")) == numbers(400_000)


def test_two_processes_cannot_open_one_data_folder(oort, broker):
    write_input(oort, numbers(1))
    oort.start(ruleset(mqtt(broker))).wait_for_log("stream s has ended")
    for result in (
        oort.run(ruleset(mqtt(broker))),
        oort.call("cache", "list", "--data", oort.data),
    ):
        assert result.returncode == 1
        assert "is in use by another process" in result.stderr


def test_a_removed_sinks_backlog_does_not_go_to_a_sink_that_had_none(oort, broker):
    with Broker(oort.folder / "other") as other:
        healthy = mqtt(other, "public")
        build_backlog(oort, numbers(5), mqtt(broker, "private"), healthy)
        collector = other.collect("#")
        assert oort.run(ruleset(healthy)).returncode == 0
        other.publish("end", [{"n": "end"}])
        assert collector.rows(1) == [{"n": "end"}]
    assert len(json_lines(oort.call("cache", "export", "--dead", "--data", oort.data).stdout)) == 5
