"""The reference pages are up to date, and each function's example is true."""

import json

import pytest

from support.oort import ROOT


@pytest.mark.parametrize("page", ["functions", "settings"])
def test_the_page_is_what_the_declarations_say(oort, page):
    written = (ROOT / "docs" / f"{page}.md").read_text()
    assert oort.call("reference", page).stdout == written, "run `make docs`"


def test_each_example_gives_its_result(oort):
    plugins = json.loads(oort.call("plugin", "list", "--json").stdout)
    offers = {offer.get("example"): offer for plugin in plugins for offer in plugin["offers"]}
    offers.pop(None)
    assert len(offers) > 150
    for example, offer in offers.items():
        rows = json.loads(offer["input"] or "[{}]")
        window = f" GROUP BY COUNTWINDOW({len(rows)})" if offer["kind"] == "aggregate" else ""
        alias = "" if offer["yieldsColumns"] else " AS r"
        output = oort.query(f"SELECT {example}{alias} FROM s{window}", rows)
        results = output if offer["yieldsColumns"] else [row.get("r") for row in output]
        assert results, example
        if offer["result"] is not None:
            got = results[0] if len(results) == 1 else results
            assert got == json.loads(offer["result"]), example
