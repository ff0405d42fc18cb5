#!/usr/bin/env python3
"""Surveys PoCL behind a driver that wakes late, and holds each figure against that of a prompt driver.

The prompt figure is the median of surveys before, between and after the others. `launch` is the round trip
itself, so its expected figure is the prompt one plus the wake-up. Exits 1 if a figure is off by more than 15%.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
import timeit

WAKE_UPS_MS = (0.3, 1.5, 5.0)
JITTER = 0.3
TOLERANCE = 0.15


def slept_us(wake_ms: float) -> float:
    """How long such a sleep really takes here. A virtual machine can add a good part of a millisecond."""
    return 1e6 * statistics.median(timeit.repeat(lambda: time.sleep(wake_ms / 1000), number=1, repeat=51))


def survey(options: argparse.Namespace, wake_ms: float) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        library = shutil.copy(f"{options.build}/fakes/libfake_opencl.so", folder)
        with open(f"{library}.faults", "w", encoding="ascii") as faults:
            faults.write(f"wake_ms={wake_ms}\nwake_jitter={JITTER}\n")
        done = subprocess.run([f"{options.build}/bin/gpucensus", "--api=opencl", "--json", "--only", options.only],
                              env={**os.environ, "GPUCENSUS_OPENCL_LIBRARY": library},
                              check=True, capture_output=True, text=True)
    results = [one for one in json.loads(done.stdout)["devices"][0]["results"] if one["status"] != "unsupported"]
    for result in results:
        if result["status"] != "ok":
            raise SystemExit(f"{result['workload']} is {result['status']} at {wake_ms} ms: {result['detail']}")
        if result.get("disturbed"):
            print(f"{result['workload']} was disturbed at {wake_ms} ms")
    return {result["workload"]: result["value"] for result in results}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", default="build", help="a build folder with the tests")
    parser.add_argument("--only", default="memory,compute,latency,filters,vision,algorithms")
    options = parser.parse_args()
    prompt = [survey(options, 0)]
    late = {}
    for wake_ms in WAKE_UPS_MS:
        late[wake_ms] = survey(options, wake_ms)
        prompt.append(survey(options, 0))

    print(f"{'':14}{'prompt':>10}{'max/min':>9}" + "".join(f"{wake_ms:6} ms" for wake_ms in WAKE_UPS_MS))
    misses = 0
    for name in prompt[0]:
        values = [run[name] for run in prompt]
        clean = statistics.median(values)
        line = f"{name:14}{clean:10.1f}{max(values) / min(values):9.2f}"
        for wake_ms, figures in late.items():
            expected = clean + slept_us(wake_ms) if name == "launch" else clean
            ratio = figures[name] / expected
            missed = abs(ratio - 1) > TOLERANCE
            misses += missed
            line += f"{ratio:8.2f}{'!' if missed else ' '}"
        print(line)
    print(f"{misses} of {len(prompt[0]) * len(late)} figures are off by more than {TOLERANCE:.0%}")
    raise SystemExit(1 if misses else 0)


if __name__ == "__main__":
    main()
