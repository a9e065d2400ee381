"""Compares evtrace's JSON of a trace's kernel records with TraceEvent's decoding on Windows.

Usage: check_kernel_baseline.py BASELINE JSON_LINES. Prints what differs, the fields that only
TraceEvent has, and how many events and values agreed.
"""

import json
import re
import sys
from bisect import bisect_left, bisect_right
from pathlib import Path
from typing import Any

from check_baseline import number

EVENT = re.compile(
    r"EVENT ([\d,.]+): (?:Windows Kernel|KernelTraceControl)/(.+?) PID=(-?\d+); TID=(-?\d+); "
    r"PName=.*?; ProceNum=(\d+); DataLen=\d+; (.*)"
)
EVENT_NAMES = [
    ("^EventTrace$", "EventTrace/Header"),
    ("^ImageID$", "ImageID/Info"),
    ("RundownComplete", "RDComplete"),
    ("Stop$", "End"),
    ("Sample$", "SampleProf"),
    ("^Memory", "PageFault"),
    ("(Send|Recv)$", r"\1IPV4"),
    (r"Opcode\((\d+)\)", r"\1"),
]
FIELD_NAMES = {
    "filekey": "fileobject",
    "pagedirectorybase": "directorytablebase",
    "startaddr": "affinity",
    "samplesource": "source",
    "sessionname": "sessionnamestring",
    "logfilename": "logfilenamestring",
    "memorycount": "pagefaultcount",
    "value": "volumepath",
}


def values_of(event: Any) -> dict[str, str]:
    values = {key.lower(): str(value) for key, value in event["fields"].items()}
    if "duration_ns" in values:
        values["elapsedtimemsec"] = f"{int(values['duration_ns']) / 1e6:.4f}"
    writer = event.get("written_by", event)
    if event["event"] == "Thread/Start":
        values |= {"parentthreadid": str(writer["tid"]), "parentprocessid": str(writer["pid"])}
    return values


def agrees(key: str, theirs: str, ours: str) -> bool | None:
    """None where the two cannot be compared: TraceEvent has its own forms of flags and times."""
    if key == "elapsedtimemsec":
        return abs(float(theirs) - float(ours)) < 0.00051
    if (value := number(theirs)) is not None and (mine := number(ours)) is not None:
        return value == mine or value + 2**32 == mine
    if number(ours) is not None or key == "installdate":
        return None
    if theirs.endswith("..."):
        return ours.strip("{").startswith(theirs[:-3])
    return ours == theirs


def differences(event: Any, ids: list[str], fields: dict[str, str]) -> list[str]:
    ours = [str(-1 if event[key] is None else event[key]) for key in ("pid", "tid")]
    found = [f"ids are {'/'.join(ours)}, not {'/'.join(ids)}"] if ours != ids else []
    values = values_of(event)
    return found + [
        f"{key} is {values[key]!r}, not {theirs!r}"
        for key, theirs in fields.items()
        if key in values and agrees(key, theirs, values[key]) is False
    ]


def main(baseline: str, json_lines: str) -> None:
    events: list[Any] = [json.loads(line) for line in Path(json_lines).read_text().splitlines()]
    times = [event["time_ns"] - events[0]["time_ns"] for event in events]
    matched = compared = 0
    only_theirs: set[str] = set()
    for time, name, pid, tid, processor, text in EVENT.findall(Path(baseline).read_text()):
        for pattern, replacement in EVENT_NAMES:
            name = re.sub(pattern, replacement, name)
        pairs = [(key.lower(), value) for key, value in re.findall(r"(\w+)=(.*?); ", text)]
        fields = {FIELD_NAMES.get(key, key): value for key, value in pairs}
        wanted = float(time.replace(",", "")) * 1e6
        near = events[bisect_left(times, wanted - 500) : bisect_right(times, wanted + 500)]
        event = min(
            (
                e
                for e in near
                if (e["event"].lower(), e["processor"]) == (name.lower(), int(processor))
            ),
            key=lambda e: len(differences(e, [pid, tid], fields)),
        )
        for difference in differences(event, [pid, tid], fields):
            print(f"{name} at {time}: {difference}")
        values = values_of(event)
        only_theirs |= fields.keys() - values.keys()
        matched += 1
        compared += sum(bool(agrees(k, v, values[k])) for k, v in fields.items() if k in values)
    print("only theirs:", *sorted(only_theirs))
    print(f"{matched} events, {compared} values")


if __name__ == "__main__":
    main(*sys.argv[1:])
