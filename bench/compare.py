"""Runs evtrace beside its peers, in turn, and prints Markdown tables of the medians.

Usage: compare.py [ROUNDS]. scripts/bench builds the programs, sets the environment and calls this.
"""

import shutil
import statistics
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

import analyses
import footprint
from tracers import (
    EVTRACE,
    OUT,
    Case,
    LostEvents,
    clear_output,
    measure,
    output_of,
    seconds_for,
    shell,
)

ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 3
PEERS = ["quill", "lttng", "spdlog", "fprintf"]
SHAPES = [("none", 1), ("short", 1), ("long", 1), ("short", 2), ("short", 16)]
SUSTAINED = Case("sustained", "short", 1, 5_000_000)


def cell(figures: list[float], rounds: int) -> str:
    failed = f"{rounds - len(figures)} of {rounds} runs lost events"
    if not figures:
        return failed
    text = f"{statistics.median(figures):.5g} ({min(figures):.5g} to {max(figures):.5g})"
    return text if len(figures) == rounds else f"{text}; {failed}"


def row(title: str, trials: Mapping[str, Callable[[], float]], rounds: int) -> None:
    """Each round starts one further on, so that no trial always follows the same other."""
    names = list(trials)
    figures: dict[str, list[float]] = {name: [] for name in names}
    for start in range(rounds):
        for name in names[start % len(names) :] + names[: start % len(names)]:
            with suppress(LostEvents):
                figures[name].append(trials[name]())
    print(f"| {title} | {' | '.join(cell(figures[name], rounds) for name in names)} |", flush=True)


def heading(title: str, names: list[str]) -> None:
    print(f"\n| {title} | {' | '.join(names)} |\n|{' --- |' * (len(names) + 1)}")


def table(title: str, names: list[str], cases: list[Case], rounds: int) -> None:
    heading(title, names)
    for case in cases:
        trials = {name: partial(measure, name, case) for name in names}
        row(f"{case.shape}, {case.threads} threads", trials, rounds)


def print_write_costs() -> None:
    # These runs are short and the host's noise is not, so they get more rounds.
    rounds = 5 * ROUNDS
    names = ["clock", "evtrace", "evtrace-outside", *PEERS]
    bursts = [Case("burst", shape, threads, 96_000) for shape, threads in SHAPES]
    table("ns an event", names, bursts, rounds)
    table("ns an event", ["evtrace-twice", "lttng-twice", "evtrace-stacks"], bursts[1:2], rounds)
    table("ns, 99.9th percentile", names, [Case("single", "short", 1, 400_000)], rounds)

    def disabled(name: str) -> float:
        return 1000 / measure(name, SUSTAINED._replace(events=500_000_000))

    names = ["evtrace-off", "lttng-off", "evtrace-other", "lttng-other"]
    heading("ns an event", names)
    row("disabled", {name: partial(disabled, name) for name in names}, rounds)


def print_disk_rates() -> None:
    def bytes_each(name: str) -> float:
        measure(name, SUSTAINED)
        return int(shell(f"du -sb {output_of(name)}").split()[0]) / SUSTAINED.events

    sizes = {name: bytes_each(name) for name in ("evtrace", "evtrace-packed", "lttng")}
    print("\nBytes an event: " + ", ".join(f"{name} {size:.1f}" for name, size in sizes.items()))
    mib = round(sizes["evtrace"] * SUSTAINED.events / 2**20)

    def dd() -> float:
        clear_output()
        copy = f"dd if=/dev/zero of={OUT}/dd bs=1M count={mib} oflag=direct"
        return mib * 2**20 / seconds_for(copy) / 1e6

    trials = {"evtrace": lambda: measure("evtrace", SUSTAINED) * sizes["evtrace"], "dd": dd}
    heading("MB a second", list(trials))
    row("plain", trials, 5 * ROUNDS)


def print_decoding_times() -> None:
    kept = OUT.with_name("bench-kept")
    shutil.rmtree(kept, ignore_errors=True)
    measure("lttng", SUSTAINED)
    OUT.rename(kept)
    measure("evtrace", SUSTAINED)
    decode = f"{EVTRACE} decode {output_of('evtrace')} --format"
    commands = {form: f"{decode} {form}" for form in ("text", "xml", "json")}
    commands["babeltrace2"] = f"babeltrace2 {kept}"
    heading("Seconds to decode", list(commands))
    trials = {name: partial(seconds_for, f"{line} >/dev/null") for name, line in commands.items()}
    row(f"{SUSTAINED.events} events", trials, ROUNDS)
    shutil.rmtree(kept)


def main() -> None:
    print_write_costs()
    sustained = [SUSTAINED._replace(shape=shape, threads=threads) for shape, threads in SHAPES]
    # Each of 16 threads writes whole bursts.
    sustained[-1] = sustained[-1]._replace(events=4_992_000)
    table("Million a second", ["evtrace", "evtrace-packed", *PEERS], sustained, ROUNDS)
    print_disk_rates()
    print_decoding_times()
    analyses.record_traces()
    analyses.print_analyses()
    analyses.print_exports()
    footprint.print_scaling()
    footprint.print_idle_collector()
    footprint.print_compile_times()
    shutil.rmtree(OUT)


if __name__ == "__main__":
    main()
