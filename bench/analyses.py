"""Times the analyses against summary, and the exports against JSON. It also runs by itself."""

import statistics

from tracers import BUILD, EVTRACE, OUT, clear_output, seconds_and_mebibytes, shell

ROUNDS = 3
SIZES = (1_000_000, 10_000_000)
COMMANDS = {
    "summary": "summary",
    "spans": "spans",
    "spans --json": "spans --json",
    "spans --top 10": "spans --top 10",
    "explain": "explain --slowest Request",
    "report": f"report -o {OUT}/report.html",
    "sql": "sql --query 'SELECT name, percentile(duration_ns, 99) FROM spans GROUP BY name'",
}
EXPORTS = {
    "decode --json": f"decode --json -o {OUT}/export.json",
    "decode --json >/dev/null": "decode --json",
    "decode --format perfetto": f"decode --format perfetto -o {OUT}/export.perfetto",
    **{
        form: f"export --format {form} -o {OUT}/export.{form}"
        for form in ("parquet", "sqlite", "pftrace", "otlp", "folded")
    },
}


def run_on_trace(arguments: str, events: int) -> tuple[float, float]:
    return seconds_and_mebibytes(f"{EVTRACE} {arguments} {OUT}/{events}.etl")


def record_traces() -> None:
    clear_output()
    for events in SIZES:
        shell(f"{BUILD}/bench/busy_store {OUT}/{events}.etl {events}")
        shell(f"{EVTRACE} summary {OUT}/{events}.etl")  # Brings it into the page cache.


def measure_export(arguments: str) -> tuple[float, float, float]:
    """Seconds, MiB of memory, and MB of output."""
    seconds, memory = run_on_trace(arguments, SIZES[1])
    size = sum(int(shell(f"du -sb {path}").split()[0]) for path in OUT.glob("export.*"))
    shell(f"rm -rf {OUT}/export.*")
    return seconds, memory, size / 1e6


def print_exports() -> None:
    rounds = [
        {name: measure_export(words) for name, words in EXPORTS.items()} for _ in range(ROUNDS)
    ]
    print(f"\n| {SIZES[1]} events | Seconds | Times JSON | MiB | MB written |")
    print("| --- | --- | --- | --- | --- |")
    for name in EXPORTS:
        seconds, memory, size = zip(*(run[name] for run in rounds), strict=True)
        ratio = statistics.median(run[name][0] / run["decode --json"][0] for run in rounds)
        figures = f"{statistics.median(seconds):.1f} | {ratio:.2f} | {max(memory):.0f}"
        print(f"| `{name}` | {figures} | {size[0]:.0f} |", flush=True)


def print_analyses() -> None:
    rounds = [
        {
            (name, events): run_on_trace(arguments, events)
            for events in SIZES
            for name, arguments in COMMANDS.items()
        }
        for _ in range(ROUNDS)
    ]
    small, large = SIZES

    def ratio(this: tuple[str, int], to: tuple[str, int]) -> float:
        return statistics.median(run[this][0] / run[to][0] for run in rounds)

    print(f"\n| {large} events | Seconds | Times `summary` | Times a tenth of the events | MiB |")
    print("| --- | --- | --- | --- | --- |")
    for name in COMMANDS:
        this = (name, large)
        seconds = statistics.median(run[this][0] for run in rounds)
        memory = max(run[this][1] for run in rounds)
        ratios = f"{ratio(this, ('summary', large)):.2f} | {ratio(this, (name, small)):.1f}"
        print(f"| `{name}` | {seconds:.2f} | {ratios} | {memory:.0f} |")
    print(f"\nThe report's page: {(OUT / 'report.html').stat().st_size / 1e6:.1f} MB", flush=True)


def print_all() -> None:
    record_traces()
    print_analyses()
    print_exports()


if __name__ == "__main__":
    print_all()
