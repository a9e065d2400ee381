"""Prints what libfwevt, which libevtx holds, reads in a WEVT_TEMPLATE.

Usage: read_with_libfwevt.py FILE EVENT_ID...
"""

import ctypes
import sys
from collections.abc import Iterator
from pathlib import Path

LIBRARY = ctypes.CDLL("libevtx.so.1")


def call(name: str, *arguments: object) -> None:
    if getattr(LIBRARY, f"libfwevt_{name}")(*arguments, None) != 1:
        sys.exit(f"libfwevt_{name} has failed")


def number(name: str, owner: ctypes.c_void_p) -> int:
    result = ctypes.c_uint32()
    call(name, owner, ctypes.byref(result))
    return result.value


def items(kind: str, owner: ctypes.c_void_p, item: str) -> Iterator[ctypes.c_void_p]:
    # Later releases have renamed it.
    getter = f"{kind}_get_{item}"
    if not hasattr(LIBRARY, f"libfwevt_{getter}"):
        getter += "_by_index"
    for index in range(number(f"{kind}_get_number_of_{item}s", owner)):
        found = ctypes.c_void_p()
        call(getter, owner, index, ctypes.byref(found))
        yield found


def main() -> None:
    data = Path(sys.argv[1]).read_bytes()
    manifest = ctypes.c_void_p()
    call("manifest_initialize", ctypes.byref(manifest))
    call("manifest_read", manifest, data, ctypes.c_size_t(len(data)))
    for provider in items("manifest", manifest, "provider"):
        for kind in ("channel", "keyword", "map", "template", "event"):
            print(number(f"provider_get_number_of_{kind}s", provider), kind)
        # Its events cannot be had by index, also in mc.exe's own files.
        for identifier in sys.argv[2:]:
            event = ctypes.c_void_p()
            call("provider_get_event_by_identifier", provider, int(identifier), ctypes.byref(event))
            message = number("event_get_message_identifier", event)
            print("event", number("event_get_identifier", event), hex(message))


if __name__ == "__main__":
    main()
