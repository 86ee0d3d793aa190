"""Time the commands that people type, and the solid problems.

Prints Markdown tables. Run it on a quiet machine.
"""

import argparse
import json
import os
import statistics
import tempfile
from contextlib import chdir
from pathlib import Path

from grain import timed

HERE = Path(__file__).resolve().parent
REQUEST = "Simulate copper grain growth at 450 K for a 15-grain polycrystal"


def automoose(*arguments, repeats=1):
    return timed("automoose", *arguments, repeats=repeats)


def commands():
    print("| command | seconds, best of 5 | peak MiB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as empty:
        os.environ["NUMBA_CACHE_DIR"] = empty
        first = automoose("run", REQUEST)
        del os.environ["NUMBA_CACHE_DIR"]
    print(f"| the README's request, compiling the kernels (once) | {first.seconds:.2f} | {first.mebibytes:.0f} |")
    for name, arguments in {
        "the README's request": ["run", REQUEST],
        "`--help`": ["--help"],
        "`plan` of that request": ["plan", REQUEST],
        "`list`": ["list"],
        "`show`": ["show", "last"],
        "`cases`": ["cases", "thick cylinder under pressure"],
    }.items():
        timing = automoose(*arguments, repeats=5)
        print(f"| {name} | {timing.seconds:.2f} | {timing.mebibytes:.0f} |", flush=True)


def solid():
    seconds, ratios = {}, []
    for spec in sorted((HERE / "solid").glob("*.json")):
        timing = automoose("run", "--spec", spec, "--json")
        seconds[spec.stem] = timing.seconds
        ratios.append(json.loads(timing.output)["cost"]["seconds"] / timing.seconds)
    slowest = max(seconds, key=seconds.get)
    print(
        f"{len(seconds)} solid problems: median {statistics.median(seconds.values()):.1f} s, "
        f"slowest {seconds[slowest]:.0f} s ({slowest}). The estimate is within a factor of two for "
        f"{sum(0.5 <= ratio <= 2 for ratio in ratios)}, and from {min(ratios):.2f} to {max(ratios):.2f} of the time."
    )


def main():
    parts = {part.__name__: part for part in (commands, solid)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; default: all")
    chosen = parser.parse_args().parts or parts
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["AUTOMOOSE_RUNS_DIR"] = scratch
        for name in chosen:
            parts[name]()
            print()


if __name__ == "__main__":
    main()
