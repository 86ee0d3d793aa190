"""Time each feature through the command line, Python, REST and MCP, at one size and at about ten times that.

Prints Markdown tables. Run it on a quiet machine. It starts a server of its own on a loopback port.
"""

import argparse
import asyncio
import json
import os
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import httpx
from grain import timed
from mcp import Client
from server_load import serving

import automoose

UNFINISHED = ("queued", "running")
STAGES = {
    "planning": ["planning", "writing the input"],
    "solving": ["solving", "running the members"],
    "reading": ["screening"],
    "checking": ["checking", "comparing the members"],
    "drawing": ["drawing"],
}


def grains(count, **more):
    return {"physics": "grain_growth", "temperature": "620 K", "grains": count, **more}


def mixture(side, duration, **more):
    return {"physics": "spinodal", "composition": 0.45, "size": side, "duration": duration, **more}


def structure(part, refinement, **more):
    return {"physics": "solid", "parts": [part], "material": "steel", "numerics": {"refinement": refinement}, **more}


def bracket(refinement):
    outline = {"shape": "rectangle", "width": "120 mm", "height": "50 mm", "centre": [0, 0]}
    holes = [{"shape": "circle", "diameter": "18 mm"}]
    return structure(
        {"type": "extrusion", "outline": outline, "holes": holes, "length": "14 mm"},
        refinement,
        supports=[{"type": "fixed", "on": "xmin"}],
        loads=[{"type": "force", "on": "xmax", "value": "3 kN", "direction": "-y"}],
        outputs=[{"quantity": "displacement", "over_region": "max"}],
    )


def panel(refinement):
    outline = {"shape": "rectangle", "width": "900 mm", "height": "550 mm"}
    return structure(
        {"type": "plate", "outline": outline, "thickness": "6 mm"},
        refinement,
        supports=[{"type": "fixed", "on": "edges"}],
        steps=[{"type": "frequency", "modes": 6}],
    )


# Each is a spec and the number of seeds, small and then large.
FEATURES = {
    "grains": [(grains(count), None) for count in (400, 4000)],
    "grains, 3-D, walls": [(grains(count, dimension=3, periodic=False), None) for count in (45, 450)],
    "grains from noise": [
        (grains(None, start="random", size=f"{side} nm", gb_width="14 nm"), None) for side in (900, 2850)
    ],
    "spinodal, walls": [(mixture(side, 600, periodic=False), None) for side in (150, 480)],
    "spinodal, 3-D": [(mixture(side, 250, dimension=3), None) for side in (40, 86)],
    "variable mobility": [(mixture(side, 1200, mobility_law="variable"), None) for side in (90, 285)],
    "solid, static": [(bracket(refinement), None) for refinement in (1, 2.3)],
    "plate, modes": [(panel(refinement), None) for refinement in (1, 2.3)],
    "sweep": [(grains(25), seeds) for seeds in (4, 40)],
}


def seconds(call, *arguments):
    began = time.perf_counter()
    result = call(*arguments)
    return time.perf_counter() - began, result


def by_command(spec, seeds):
    Path("spec.json").write_text(json.dumps(spec))
    timing = timed("automoose", "run", "--spec", "spec.json", *["--seeds", str(seeds)] * bool(seeds), "--json")
    return timing, json.loads(timing.output)


def by_python(spec, seeds):
    return automoose.run(spec=spec, seeds=seeds).status


def by_rest(url, spec, seeds):
    with httpx.Client(base_url=url, timeout=900, trust_env=False) as client:
        started = client.post("/run", json=_body(spec) | {"seeds": seeds}).raise_for_status().json()
        client.get(f"/runs/{started['run_id']}/log")
        return client.get(f"/runs/{started['run_id']}").json()["status"]


def by_mcp(url, spec, seeds):
    body = _body(spec)
    sweep = {"physics": body["physics"], "base_params": body["params"], "sweep_param": "seed"}
    start = ("run_sweep", sweep | {"values": list(range(seeds))}) if seeds else ("run_simulation", body)

    async def converse():
        async with Client(f"{url}/mcp") as client:
            run = (await client.call_tool(*start)).structured_content
            asked = {"run_id": run["run_id"]}
            while run["status"] in UNFINISHED:
                run = (await client.call_tool("get_run_status", asked | {"wait_seconds": 30})).structured_content
            await client.call_tool("get_results", asked)
            return run["status"]

    return asyncio.run(converse())


def _body(spec):
    return {"physics": spec["physics"], "params": {name: value for name, value in spec.items() if name != "physics"}}


def row(*cells):
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def heading(*names):
    row(*names)
    print("|---" * len(names) + "|")


def runs(features, callers):
    """Returns the record of each feature's large run."""
    heading("feature", "cells", "command", *callers, "estimate", "peak MiB", *STAGES)
    # The commands go first, since a child's peak memory counts that of the process it was forked from.
    records, commands = {}, {name: [by_command(*run) for run in FEATURES[name]] for name in features}
    for name in features:
        for (spec, seeds), (timing, record) in zip(FEATURES[name], commands[name], strict=True):
            others = [seconds(call, spec, seeds) for call in callers.values()]
            assert all(status == record["status"] for _, status in others), others
            stages, cost = record["provenance"]["stage_seconds"], record["cost"]
            shares = [float(sum(stages.get(stage, 0) for stage in group)) for group in STAGES.values()]
            times = [timing.seconds, *(taken for taken, _ in others), float(cost["seconds"])]
            row(f"{name} of {seeds}" if seeds else name, f"{cost['cells']:,}", *times, round(timing.mebibytes), *shares)
            records[name] = record
    return records


def reading(url, records):
    """What it takes to look at each of those runs afterwards."""
    heading("large run", "`show`", "`load`", "record", "CSV", "archive", "its MiB", "`get_results`")

    async def results(id):
        async with Client(f"{url}/mcp") as client:
            began = time.perf_counter()
            assert not (await client.call_tool("get_results", {"run_id": id})).is_error
            return time.perf_counter() - began

    with httpx.Client(base_url=url, timeout=900, trust_env=False) as client:
        for name, record in records.items():
            id = record["id"]
            replies = [seconds(client.get, f"/runs/{id}{part}") for part in ("", "/csv", "/archive")]
            local = timed("automoose", "show", id).seconds, seconds(automoose.load, id)[0]
            size = round(len(replies[-1][1].raise_for_status().content) / 2**20)
            row(name, *local, *(taken for taken, _ in replies), size, asyncio.run(results(id)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", metavar="FEATURE", help=f"any of {'; '.join(FEATURES)}. Default: all")
    parser.add_argument("--command-only", action="store_true", help="leave out Python, REST and MCP")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch), serving(scratch) as url:
        os.environ["AUTOMOOSE_RUNS_DIR"] = scratch
        callers = {"Python": by_python, "REST": lambda *run: by_rest(url, *run), "MCP": lambda *run: by_mcp(url, *run)}
        records = runs(options.features or FEATURES, {} if options.command_only else callers)
        print()
        reading(url, records)


if __name__ == "__main__":
    main()
