"""Compares evtrace's JSON or XML of a trace with TraceEvent's decoding of it on Windows.

Usage: check_baseline.py BASELINE JSON_LINES [XML]. Prints how many events and values agreed.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

EVENT = re.compile(r"EVENT ([\d,.]+): (.+?) PID=(\d+); TID=(\d+); .*?DataLen=\d+; (.*)")


def number(text: str) -> int | None:
    try:
        return int(text.replace(",", ""), 0 if text.startswith("0x") else 10)
    except ValueError:
        return None


def agrees(key: str, theirs: str, ours: str) -> bool | None:
    """None where the two cannot be compared: TraceEvent has its own names for enum values."""
    if (value := number(theirs)) is not None and (mine := number(ours)) is not None:
        return (value - mine) % 2**64 == 0
    if date := re.fullmatch(r"(\d\d)/(\d\d)/(\d\d) (\d\d:\d\d:\d\d).*", theirs):
        return ours.startswith("20{}-{}-{}T{}".format(*date.groups())) if "T" in ours else None
    if number(theirs) is not None and len(ours) == 1:
        return number(theirs) == ord(ours)
    if number(ours) is not None or key.endswith(("Flags", "Mode")):
        return None
    mine_text = ours.strip("{}").lower()
    if theirs.endswith("..."):
        return mine_text.startswith(theirs[:-3].lower())
    return mine_text == theirs.lower()


def xml_values(event: ElementTree.Element) -> dict[str, str]:
    items = event.findall("{*}EventData/*") + event.findall("{*}UserData/*/*")
    return {item.get("Name", item.tag.split("}")[-1]).lower(): item.text or "" for item in items}


def main(baseline: str, json_lines: str, xml: str = "") -> None:
    events: list[Any] = [json.loads(line) for line in Path(json_lines).read_text().splitlines()]
    values = [{key.lower(): str(value) for key, value in e["fields"].items()} for e in events]
    if xml:
        values = [xml_values(event) for event in ElementTree.parse(xml).getroot()]
    start = events[0]["time_ns"]
    matched = compared = position = 0
    for time, name, pid, tid, fields in EVENT.findall(Path(baseline).read_text()):
        wanted = float(time.replace(",", "")) * 1e6
        position = next(
            i
            for i in range(position, len(events))
            if abs(events[i]["time_ns"] - start - wanted) <= 500
            and (events[i]["pid"], events[i]["tid"]) == (int(pid), int(tid))
        )
        ours = values[position]
        matched += bool(ours)
        position += 1
        for key, theirs in re.findall(r"(\w+)=(.*?); ", fields):
            verdict = agrees(key, theirs, ours[key.lower()]) if key.lower() in ours else None
            if verdict is False:
                print(f"{name} at {time}: {key} is {ours[key.lower()]!r}, not {theirs!r}")
            compared += bool(verdict)
    print(f"{matched} events, {compared} values")


if __name__ == "__main__":
    main(*sys.argv[1:])
