#!/usr/bin/env python3
"""Generates a manifest's header, writes every event through it, and checks what is decoded.

Usage: round_trip.py MANIFEST EVTRACE SDK_ARCHIVE GCC CLANG FLAG...
The manifest is read here a second time, independently, to know which values to expect.
"""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

VARIABLE_SIZE = 2
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
Value = tuple[str, Any]  # The C++ initialiser, and the JSON that it should decode to.


def several(values: list[str]) -> str:
    return f"made{{several({', '.join(values)})}}"


def byte_span(data: bytes) -> str:
    return f"std::as_bytes(std::span{{{json.dumps(data.decode())}, {len(data)}}})"


def users_of(name: str, parent: Element) -> list[Element]:
    """The fields whose length or count is the field of this name."""
    inner = [f for s in parent if all(m.get("name") != name for m in s) for f in s]
    return [f for f in [*parent, *inner] if name in (f.get("length"), f.get("count"))]


class Values:
    """Gives each field of one provider's events another value."""

    def __init__(self, provider: Element, strings: dict[str, str]) -> None:
        self.maps = {item.get("name"): item for item in provider.findall("{*}maps/*")}
        self.strings = strings
        self.counter = 0

    def number(self, field: Element, kind: str) -> Value:
        n = self.counter
        out = field.get("outType", "").split(":")[-1]
        if name := field.get("map"):
            entry = min(self.maps[name], key=lambda item: int(item.attrib["value"], 0))
            text = self.strings[entry.attrib["message"][9:-1]].strip()
            return f"number{{{int(entry.attrib['value'], 0)}}}", text
        special = {
            "Boolean": True,
            "boolean": True,
            "GUID": f"{{{n:08x}-0000-0000-0000-000000000000}}",
            "FILETIME": f"1970-01-01T00:{n // 60:02}:{n % 60:02}.000000000Z",
            "SYSTEMTIME": f"{n:04}-00-00T00:00:00.000Z",
            "IPv4": f"{n}.0.0.0",
            "IPv6": f"{n:x}00::",
            "string": chr(n),
        }
        shown = re.search("Hex|Error|NTSTATUS|HResult|Pointer", out + kind)
        in_hex = shown and out not in ("long", "unsignedLong")
        return f"number{{{n}}}", special.get(kind, special.get(out, f"0x{n:X}" if in_hex else n))

    def element(self, field: Element) -> Value:
        self.counter = 65 + self.counter % 57
        if field.tag.endswith("struct"):
            initialisers, expected = self.fields(field)
            return several(initialisers), expected
        kind = field.attrib["inType"].split(":")[-1]
        length = field.get("length", "")
        size = int(length) if length.isdigit() else VARIABLE_SIZE
        data = bytes(ord("a") + (self.counter + i) % 26 for i in range(size))
        if "String" in kind:
            prefix = "u" if "Unicode" in kind else ""
            return f'{prefix}"{data.decode()}"sv', data.decode()
        if kind == "SID" and not length:
            return 'std::as_bytes(std::span{"\\1\\0\\0\\0\\0\\0\\0\\5", 8})', "S-1-5"
        if kind in ("CountedBinary", "SID") or (kind == "Binary" and length):
            if field.get("outType") == "win:IPv6" and size == 16:
                return byte_span(data), ":".join(data[i : i + 2].hex() for i in range(0, 16, 2))
            return byte_span(data), f"0x{data.hex().upper()}" if data else ""
        return self.number(field, kind)

    def fields(self, parent: Element) -> tuple[list[str], dict[str, Any]]:
        initialisers: list[str] = []
        expected: dict[str, Any] = {}
        for field in parent:
            if not field.tag.endswith(("data", "struct")):
                continue
            name, count = field.attrib["name"], field.get("count")
            key = name if name not in expected else f"{name}_2"
            if users := users_of(name, parent):
                in_hex = "Hex" in field.attrib["inType"] + field.get("outType", "")
                size = 0 if all(f.get("count") == "0" for f in users) else VARIABLE_SIZE
                expected[key] = f"0x{size}" if in_hex else size
            elif count is None:
                initialiser, expected[key] = self.element(field)
                initialisers.append(initialiser)
            else:
                number = int(count) if count.isdigit() else VARIABLE_SIZE
                items = [self.element(field) for _ in range(number)]
                initialisers.append(several([item[0] for item in items]))
                expected[key] = [item[1] for item in items]
        return initialisers, expected


def plan(manifest: Path, spaces: list[str]) -> tuple[list[str], list[dict[str, Any]]]:
    root = ElementTree.parse(manifest).getroot()
    table = reversed(root.findall(".//{*}stringTable/{*}string"))
    strings = {item.attrib["id"]: item.attrib["value"] for item in table}
    writes, expected = [], []
    for space, provider in zip(spaces, root.findall(".//{*}events/{*}provider"), strict=True):
        values = Values(provider, strings)
        templates = {item.get("tid"): item for item in provider.findall("{*}templates/*")}
        events = [e for e in provider.findall("{*}events/*") if e.get("notLogged") != "true"]
        for index, event in enumerate(events):
            template = templates.get(event.get("template"), Element("none"))
            initialisers, fields = values.fields(template)
            owner = f"{space}::provider"
            struct = f"nth_event<{owner}, {index}>"
            writes.append(f"  {owner}::write({struct}{{{', '.join(initialisers)}}});")
            expected.append(fields)
    return writes, expected


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def check_descriptors(table: Path, events: list[dict[str, Any]], header: str) -> None:
    columns = ("id", "version", "channel", "level", "opcode", "task")
    ours = [(*(event[key] for key in columns), int(event["keywords"], 0)) for event in events]
    with table.open() as lines:
        rows = list(csv.DictReader(lines, delimiter="\t"))
    theirs = [tuple(int(row[key], 0) for key in (*columns, "keyword")) for row in rows]
    assert sorted(ours) == sorted(theirs), (ours, theirs)
    assert all(f"EventWrite{row['symbol']}(" in header for row in rows)


def c_argument(parameter: str, number: int) -> str:
    if "wchar_t" in parameter:
        return "wide"
    return "data" if "*" in parameter else str(1 + number % 2)


def check_c_header(
    manifest: Path, evtrace: str, archive: str, clang: str, flags: tuple[str, ...]
) -> None:
    """The same calls give the same records through `generate --c` as through `--mc`."""
    run(evtrace, "generate", manifest, "-o", "events.h", "--c")
    functions = re.findall(r"uint32_t (EventWrite\w+)\((.*)\) {", Path("events.h").read_text())
    calls = []
    for name, listed in functions[:40]:
        parameters = [] if listed == "void" else listed.split(", ")
        calls.append(f"  {name}({', '.join(c_argument(p, i) for i, p in enumerate(parameters))});")
    data = ['const char data[4096] = "\\1\\1text";', 'const wchar_t wide[4096] = L"\\x1F600 wide";']
    body = [*data, "int main(void) {", *calls, "}"]
    ways = {"events.h": ["-x", "c", "-std=c11", *flags[1:]], "events.hpp": [*flags]}
    traces = []
    for header, options in ways.items():
        Path("calls.cpp").write_text("\n".join([f'#include "{header}"', *body]))
        run(clang, *options, "calls.cpp", "-x", "none", archive, "-o", "calls")
        run(evtrace, "record", "-o", "calls.etl", "--overwrite", "--", "./calls")
        text = run(evtrace, "decode", "calls.etl", "--format", "json")
        lines = re.sub(r'"0x[57][0-9A-F]{11}"', '"an address"', text).splitlines()
        keys = ("event", "id", "version", "level", "opcode", "keywords", "fields", "payload")
        events = [e for e in map(json.loads, lines[1:]) if not e.get("bookkeeping")]
        traces.append([[event.get(key) for key in keys] for event in events])
    assert traces[0] == traces[1] and len(traces[0]) == len(calls), traces


def main(manifest: Path, evtrace: str, archive: str, gcc: str, clang: str, *flags: str) -> None:
    run(evtrace, "check", manifest)
    run(evtrace, "generate", manifest, "-o", "events.hpp", "--mc")
    header = Path("events.hpp").read_text()
    writes, expected = plan(manifest, re.findall(r"^namespace (\w+_events\w*) {", header, re.M))
    # Taking a function's address compiles its body.
    functions = re.findall(r"^std::uint32_t (EventWrite\w+)", header, re.M)[:150]
    uses = [f"  std::ignore = &{name}<>;" for name in functions]
    opening = '#include "events.hpp"\n#include "any_value.hpp"\nusing namespace std::literals;\n'
    Path("writes.cpp").write_text("\n".join([opening, "int main() {", *writes, *uses, "}"]))
    options = [*flags, *WARNINGS, f"-I{Path(__file__).parent}", "writes.cpp"]
    run(gcc, *options, "-fsyntax-only")
    run(clang, *options, archive, "-o", "writes")
    run(evtrace, "record", "-o", "t.etl", "--", "./writes")

    ways: list[list[str]] = [[], ["--ignore-embedded", "--import", str(manifest)]]
    for sources in ways:
        lines = run(evtrace, "decode", "t.etl", "--format", "json", *sources).splitlines()
        records = [json.loads(line) for line in lines[1:]]
        events = [e for e in records if e["opcode"] != 0xFE and e["provider"] != "EvTrace-Session"]
        for event, fields in zip(events, expected, strict=True):
            assert event["fields"] == fields and "payload" not in event, (event, fields)
    check_c_header(manifest, evtrace, archive, clang, flags)
    if manifest.with_suffix(".tsv").exists():
        check_descriptors(manifest.with_suffix(".tsv"), events, header)
    print(f"{len(events)} events came back")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["EVTRACE_DIR"] = f"{folder}/run"
        path, *rest = sys.argv[1:]
        main(Path(path), *rest)
