"""Runs evtrace beside its peers, in turn, and prints Markdown tables of the medians.

Usage: compare.py BUILD_DIR [ROUNDS]. scripts/bench builds the programs and calls this.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
ROUNDS = int(sys.argv[2]) if len(sys.argv) > 2 else 3
OUT = BUILD / "bench-output"
EVTRACE = BUILD / "bin/evtrace"
TRACERS = ["clock", "evtrace", "evtrace-packed", "quill", "lttng", "spdlog", "fprintf"]
Case = tuple[str, str, int, int]  # Mode, shape, threads, events.


def shell(command: str) -> str:
    done = subprocess.run(command, shell=True, check=True, capture_output=True, text=True)
    return done.stdout


def seconds_for(command: str) -> float:
    start = time.perf_counter()
    shell(command)
    return time.perf_counter() - start


def start_lttng(name: str, output: Path) -> None:
    """Large buffers that block when full, so that nothing is lost."""
    for session in ["a", "b"][: 0 if "off" in name else 2 if "twice" in name else 1]:
        shell(f"""set -e; lttng create bench-{session} --output {output}/{session}
            lttng enable-channel -u c --subbuf-size 2M --num-subbuf 8 --blocking-timeout inf
            lttng enable-event -u -c c '{"other" if "other" in name else "bench"}:*'
            lttng start""")


def count_events(name: str, output: Path) -> int:
    if name.startswith("evtrace"):
        text = shell(f"{EVTRACE} summary {output}*")
        return int(re.findall(r"Events +(\d+)", text)[0])
    if name.startswith("lttng"):
        text = shell(f"babeltrace2 {output} -c sink.utils.counter -p step=+0")
        return int(re.findall(r"(\d+) Event message", text)[-1])
    return int(shell(f"wc -l <{output}"))


def measure(name: str, case: Case) -> float:
    """Fails if the output lacks an event."""
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    peer, output = name.split("-")[0], OUT / f"{name}.out"
    if peer == "lttng":
        start_lttng(name, output)
    figure = float(shell(f"{BUILD}/bench/peer_{peer} {output} {' '.join(map(str, case))}"))
    if peer == "lttng":
        shell("lttng destroy bench-a; lttng destroy bench-b; true")
    if not re.search("clock|off|other", name):
        found, wanted = count_events(name, output), case[3] * (2 if "twice" in name else 1)
        assert found == wanted, f"{name} {case}: {found} events of {wanted}"
    return figure


def table(title: str, names: list[str], cases: list[Case]) -> None:
    print(f"\n| {title} | {' | '.join(names)} |\n|{' --- |' * (len(names) + 1)}")
    for case in cases:
        rounds = [[measure(name, case) for name in names] for _ in range(ROUNDS)]
        cells = [f"{statistics.median(column):.1f}" for column in zip(*rounds, strict=True)]
        print(f"| {case[0]}, {case[1]}, {case[2]} threads | {' | '.join(cells)} |", flush=True)


def five_million() -> None:
    case = ("sustained", "short", 1, 5_000_000)
    print()
    for name in ("evtrace-packed", "lttng", "evtrace"):
        rate = statistics.median(measure(name, case) for _ in range(ROUNDS))
        size = int(shell(f"du -sb {OUT}").split()[0]) / case[3]
        print(f"{name}: {rate:.1f} million events a second, {size:.1f} bytes each")
        if name == "lttng":
            print(f"babeltrace2: {seconds_for(f'babeltrace2 {OUT} >/dev/null'):.2f} s")
    for form in ("text", "xml", "json"):
        decode = f"{EVTRACE} decode {OUT}/evtrace.out --format {form} >/dev/null"
        print(f"decode to {form}: {min(seconds_for(decode) for _ in range(ROUNDS)):.2f} s")
    copy = f"dd if=/dev/zero of={OUT}/dd$$ bs=1M count=535 oflag=direct"
    disk = 535 * 2**20 / statistics.median(seconds_for(copy) for _ in range(ROUNDS))
    print(f"plain: {rate * size:.0f} MB/s; dd: {disk / 1e6:.0f} MB/s")


def compile_times() -> None:
    source = Path(__file__).resolve().parent
    compiler = f"g++ -std=c++20 -O2 -c -o /dev/null -I{source}/../sdk/include -I{source}"
    ours = '#include "bench_events.hpp"\n'
    spdlog = "#define SPDLOG_COMPILED_LIB\n#define SPDLOG_FMT_EXTERNAL\n"
    spdlog += "#include <spdlog/spdlog.h>\n"
    quill = (source / "peers/quill.cpp").read_text().split('#include "driver')[0]
    quill_start = "void g() { quill::Backend::start(); }\n"

    def functions(count: int, statement: str) -> str:
        line = "void f{0}(int a, std::string_view s) {{ " + statement + "; }}\n"
        return "".join(line.format(i) for i in range(count))

    quill_write = functions(1, 'LOG_INFO(quill::Frontend::get_logger("r"), "{{}} {{}}", a, s)')
    files = {
        "evtrace, one write": ours + functions(1, "Bench::write(Sample{{a, 2, s}})"),
        "quill, one write": quill + quill_start + quill_write,
        "quill, one write, no backend": quill.replace("Backend.h", "Logger.h") + quill_write,
        "evtrace, 1000": ours + functions(1000, 'EVTRACE_LOG(Bench, info, "n{0} %d %s", a, s)'),
        "spdlog, 1000": spdlog + functions(1000, 'SPDLOG_INFO("n{0} {{}} {{}}", a, s)'),
    }
    for name, text in files.items():
        (OUT / "file.cpp").write_text(text)
        seconds = seconds_for(f"{compiler} -I{os.environ['QUILL_INCLUDE']} {OUT}/file.cpp")
        print(f"compile {name}: {seconds:.1f} s", flush=True)


def main() -> None:
    os.environ["LTTNG_UST_ALLOW_BLOCKING"] = "1"
    shapes = [("none", 1), ("short", 1), ("long", 1), ("short", 2), ("short", 16)]
    table("ns an event", TRACERS, [("burst", s, t, 96_000) for s, t in shapes])
    table("ns, 99.9th percentile", TRACERS, [("single", "short", 1, 200_000)])
    table("million a second", TRACERS[1:], [("sustained", s, t, 800_000) for s, t in shapes])
    table("ns an event", ["evtrace-twice", "lttng-twice"], [("burst", "short", 1, 96_000)])
    idle = ["evtrace-off", "lttng-off", "evtrace-other", "lttng-other"]
    table("million a second, disabled", idle, [("sustained", "short", 1, 500_000_000)])
    five_million()
    compile_times()
    shutil.rmtree(OUT)


if __name__ == "__main__":
    main()
