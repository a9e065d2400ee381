"""Times decoding beside the last release and babeltrace2."""

import shutil
from functools import partial

from tables import heading, row
from tracers import BASELINE, EVTRACE, OUT, Case, measure, output_of, seconds_for, shell

MIX = Case("sustained", "mix", 1, 5_000_000)
PROGRAMS = {"evtrace": EVTRACE, "on one core": f"taskset -c 0 {EVTRACE}", "baseline": BASELINE}
TEXT = "decode --format text"


def timed(title: str, commands: dict[str, str], rounds: int) -> None:
    trials = {name: partial(seconds_for, f"{line} >/dev/null") for name, line in commands.items()}
    row(title, trials, rounds)


def print_jobs(name: str, case: Case, jobs: dict[str, str], rounds: int) -> None:
    heading(f"Seconds for {case.events} events, {case.shape}, of {name}", list(PROGRAMS))
    for title, job in jobs.items():
        commands = {who: f"{program} {job} {output_of(name)}" for who, program in PROGRAMS.items()}
        timed(title, commands, rounds)


def middle_hundredth(name: str, case: Case) -> str:
    """The options for it, by the times of the events themselves."""
    first, last = case.events // 2, case.events // 2 + case.events // 100
    events = f"{EVTRACE} {TEXT} {output_of(name)} -p Mix"
    start, end = shell(f"{events} | sed -n '{first}p; {last}{{p; q}}' | cut -d' ' -f1").split()
    return f"--from {start} --to {end}"


def print_beside_babeltrace(case: Case, rounds: int) -> None:
    kept = OUT.with_name("bench-kept")
    shutil.rmtree(kept, ignore_errors=True)
    measure("lttng", case)
    OUT.rename(kept)
    measure("evtrace", case)
    ours = f"{EVTRACE} {TEXT} {output_of('evtrace')}"
    timed(case.shape, {"evtrace": ours, "babeltrace2": f"babeltrace2 {kept}"}, rounds)
    shutil.rmtree(kept)


def print_decoding_times(rounds: int) -> None:
    jobs = {form: f"decode --format {form}" for form in ("text", "xml", "json")}
    for name in ("evtrace", "evtrace-packed"):
        measure(name, MIX)
        print_jobs(name, MIX, jobs | {"summary": "summary"}, rounds)
    name, large = "evtrace-packed", MIX._replace(events=20_000_000)
    measure(name, large)
    window = middle_hundredth(name, large)
    print_jobs(name, large, {"text": TEXT, "a hundredth": f"{TEXT} {window}"}, rounds)
    heading(f"Seconds for {MIX.events} events to text", ["evtrace", "babeltrace2"])
    for shape in ("short", "mix"):
        print_beside_babeltrace(MIX._replace(shape=shape), rounds)
