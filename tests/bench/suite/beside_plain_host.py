#!/usr/bin/env python3
"""Times a suite's kernels beside plain_host.cu on an NVIDIA GPU, and then a suite of 100 small tests.

Usage: beside_plain_host.py PROBE. It needs nvcc and OpenCL's headers, and NVIDIA's must be the only OpenCL driver.
"""
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

SOURCES = {"opencl": "kernels.cl", "cuda": "kernels.cu"}
CASES = [("stream", 1 << 16), ("stream", 1 << 24), ("chain", 1 << 22), ("in_place", 1 << 20), ("in_place", 1 << 26)]


def run(folder: Path, *words: object) -> str:
    return subprocess.check_output([str(word) for word in words], cwd=folder, text=True)


def survey(probe: Path, folder: Path, api: str, cases: list[tuple[str, int]]) -> tuple[list[Any], float]:
    """Records and runs a test for each case. Returns the results, and the seconds that the run took."""
    tests: list[Any] = []
    for number, (kernel, items) in enumerate(cases):
        zeros: dict[str, Any] = {"dtype": "float32", "shape": [items]}
        output = zeros if kernel == "in_place" else {**zeros, "out": f"{kernel}{items}.npy"}
        tests.append({"name": f"t{number}", "source": SOURCES[api], "kernel": kernel, "global": [items], "local": [256],
                      "args": [zeros, output]})
    (folder / "suite.json").write_text(json.dumps({"suite": "bench", "tests": tests}))
    run(folder, probe, "suite", "record", "suite.json", "--force", "--api", api)
    start = time.monotonic()
    report = json.loads(run(folder, probe, "run", "--suite", "suite.json", "--api", api, "--json"))
    results = report["devices"][0]["results"]
    assert all(result["status"] == "ok" for result in results), results
    return results, time.monotonic() - start


def main() -> None:
    probe, here = Path(sys.argv[1]).resolve(), Path(__file__).resolve().parent
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for source in SOURCES.values():
            shutil.copy(here / "kernels.h", folder / source)
        run(folder, "nvcc", "-ptx", "-arch=native", "kernels.cu")
        run(folder, "nvcc", "-O2", here / "plain_host.cu", "-lcuda", "-l:libOpenCL.so.1", "-o", "plain_host")
        for api in SOURCES:
            for (kernel, items), result in zip(CASES, survey(probe, folder, api, CASES)[0]):
                ours, plain = result["value"], float(run(folder, "./plain_host", api, kernel, items))
                print(f"{api} {kernel} of {items}: {ours:.4g} ms, plain {plain:.4g} ms, {ours / plain - 1:+.1%}")
            seconds = survey(probe, folder, api, [("stream", 256 * (1 + i)) for i in range(100)])[1]
            print(f"{api}: 100 small tests in {seconds:.1f} s")


if __name__ == "__main__":
    main()
