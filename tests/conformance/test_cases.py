import json
import math
from collections import defaultdict
from pathlib import Path

import pytest

from support.oort import BUILD

CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted((Path(__file__).parent / "cases").glob("*.json"))
    for case in json.loads(path.read_text())
]
WILDCARDS = {
    "$any": lambda _: True,
    "$string": lambda value: isinstance(value, str),
    "$number": lambda value: type(value) in (int, float),
}


def agrees(want, got):
    if isinstance(want, str) and want in WILDCARDS:
        return WILDCARDS[want](got)
    if isinstance(want, dict) and isinstance(got, dict):
        return want.keys() == got.keys() and all(agrees(want[key], got[key]) for key in want)
    if isinstance(want, list) and isinstance(got, list):
        return len(want) == len(got) and all(map(agrees, want, got))
    if type(want) is float and type(got) in (int, float):
        return math.isclose(want, got, rel_tol=1e-12, abs_tol=1e-15)
    return isinstance(want, bool) == isinstance(got, bool) and want == got


def script_of(case, batched):
    steps = case.get("input", [])
    for step in [steps] if isinstance(steps, dict) else steps:
        for topic, messages in step.items():
            payloads = [m if isinstance(m, str) else json.dumps(m) for m in messages]
            for batch in [payloads] if batched else [[payload] for payload in payloads]:
                yield {"topic": topic, "payloads": batch}


def ruleset_of(case, batched):
    rule = json.loads(json.dumps({k: case[k] for k in ("sql", "graph", "options") if k in case}))
    if "sql" in rule:
        rule["actions"] = [{"mqtt": {"topic": "out", **case.get("sink", {})}}]
    for node in rule.get("graph", {}).get("nodes", {}).values():
        if (node.get("type"), node.get("nodeType")) == ("sink", "mqtt"):
            node["props"].setdefault("topic", "out")
    rules = [*case.get("feeders", []), rule]
    return {
        "streams": case.get("create", ['CREATE STREAM demo () WITH (DATASOURCE="demo")']),
        "sourceConfig": {"mqtt": {"default": {"script": list(script_of(case, batched))}}},
        "rules": [{"id": f"r{index}", **each} for index, each in enumerate(rules)],
    }


def parsed(payload):
    try:
        return json.loads(payload)
    except ValueError:
        return payload


def messages_in(output, case):
    topics = defaultdict(list)
    for record in output.split("\0")[:-1]:
        topic, payload = record.split("\n", 1)
        topics[topic].append(payload if case.get("text") else parsed(payload))
    return topics["out"] if topics.keys() <= {"out"} else dict(topics)


def in_any_order(messages):
    if isinstance(messages, dict):
        return {topic: in_any_order(each) for topic, each in messages.items()}
    return [
        sorted(m, key=lambda row: json.dumps(row, sort_keys=True)) if isinstance(m, list) else m
        for m in messages
    ]


@pytest.mark.parametrize("case", CASES)
def test_case(oort, case):
    config = oort.folder / "config.json"
    folders = [str(BUILD / "test-plugins" / "rehearsal")]
    config.write_text(
        json.dumps({"basic": {"pluginFolders": folders}, "sink": {"enableCache": False}})
    )
    for batched in (False, True):
        oort.data = oort.folder / f"data-{batched}"
        result = oort.run(ruleset_of(case, batched), "--config", config)
        if case["expect"] == "refused":
            assert result.returncode == 1, result.stderr
            assert "\noort: " in "\n" + result.stderr
            return
        assert result.returncode == 0, result.stderr
        want, got = case["expect"], messages_in(result.stdout, case)
        if case.get("unordered"):
            want, got = in_any_order(want), in_any_order(got)
        assert agrees(want, got), f"\nwant {want}\ngot  {got}\n{result.stderr}"
