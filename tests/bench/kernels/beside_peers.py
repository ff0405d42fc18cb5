#!/usr/bin/env python3
"""Measures the probe beside OpenCV's OpenCL path and clpeak on one OpenCL device, and prints the ratios.

Needs Python's OpenCV (Debian: python3-opencv) and clpeak. Both sides run launches back to back on one input of
the same size; OpenCV gets the best of several batches, the probe its usual median.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Figures = dict[str, float]
Call = Callable[[], object]


def timed(command: list[str], cache: str) -> tuple[str, float]:
    """A command's output and wall time, with the drivers' kernel caches in that folder."""
    environment = {**os.environ, "POCL_CACHE_DIR": cache, "CUDA_CACHE_PATH": cache}
    start = time.perf_counter()
    done = subprocess.run(command, env=environment, check=True, capture_output=True, text=True)
    return done.stdout, time.perf_counter() - start


def figures_of(report: str) -> Figures:
    results = json.loads(report)["devices"][0]["results"]
    return {result["workload"]: result["value"] for result in results if result["status"] == "ok"}


def scene(width: int, height: int) -> Any:
    """Blocks of even grey with a little noise, about as rich in corners as the probe's own scene."""
    random = np.random.default_rng(1)
    tile = np.full((251, 509), 128)
    for x, y, across, down, grey in random.integers([0, 0, 10, 10, 8], [509, 251, 44, 44, 248], (400, 5)):
        tile[y:y + down, x:x + across] = grey
    tile = (tile + random.integers(-3, 4, tile.shape)).astype(np.uint8)
    return np.ascontiguousarray(np.tile(tile, (height // 251 + 1, width // 509 + 1))[:height, :width])


def opencv_calls(cv2: Any, width: int, height: int) -> dict[str, tuple[Call, float]]:
    """For each workload, the call and its work in the workload's unit."""
    random = np.random.default_rng(1)
    noise = cv2.UMat(random.integers(0, 256, (height, width), np.uint8))
    corners = cv2.UMat(scene(width, height))
    out = cv2.UMat(height, width, cv2.CV_8U)
    floats = cv2.UMat(height, width, cv2.CV_32F)
    smaller = (width * 2 // 3, height * 2 // 3)
    small = cv2.UMat(smaller[1], smaller[0], cv2.CV_8U)
    edge = {"dst": out, "borderType": cv2.BORDER_REPLICATE}
    weights = random.random((5, 5), np.float32) / 12
    binomial = np.array([1, 4, 6, 4, 1], np.float32) / 16
    detector = cv2.FastFeatureDetector_create(20)
    calls: dict[str, Call] = {
        "erode3": lambda: cv2.erode(noise, np.ones((3, 3), np.uint8), **edge),
        "erode5": lambda: cv2.erode(noise, np.ones((5, 5), np.uint8), **edge),
        "dilate3": lambda: cv2.dilate(noise, np.ones((3, 3), np.uint8), **edge),
        "median3": lambda: cv2.medianBlur(noise, 3, out),
        "median5": lambda: cv2.medianBlur(noise, 5, out),
        "convolve5": lambda: cv2.filter2D(noise, -1, weights, **edge),
        # GaussianBlur would take 8-bit images to native code.
        "gaussian5": lambda: cv2.sepFilter2D(noise, -1, binomial, binomial, **edge),
        "bilateral5": lambda: cv2.bilateralFilter(noise, 5, 30, 2, **edge),
        "resize": lambda: cv2.resize(noise, smaller, small),
        "histogram": lambda: cv2.calcHist([noise], [0], None, [256], [0, 256]),
        "harris": lambda: cv2.cornerHarris(corners, 3, 3, 0.04, floats, cv2.BORDER_REPLICATE),
        "fast9": lambda: detector.detect(corners),
    }
    work = {name: (call, width * height / 1e6) for name, call in calls.items()}
    count = max(width * height // 2048, 2048)
    queries, candidates = (cv2.UMat(random.integers(0, 256, (n, 32), np.uint8)) for n in (count, 2048))
    matcher = cv2.BFMatcher(cv2.NORM_HAMMING)
    work["hamming"] = (lambda: matcher.match(queries, candidates), count * 2048 / 1e9)
    return work


def time_opencv(cv2: Any, call: Call) -> float:
    def batch(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            call()
        cv2.ocl.finish()
        return (time.perf_counter() - start) / calls

    batch(1)
    calls = max(1, round(0.03 / batch(1)))
    return min(batch(calls) for _ in range(3))


def beside_opencv(probe: list[str], device: Any, size: str, cache: str) -> None:
    os.environ["OPENCV_OPENCL_DEVICE"] = f":{device['type'].upper()}:"
    import cv2  # it reads its device when it is loaded

    ours = figures_of(timed([*probe, "--only", "filters,harris,fast9,hamming", "--size", size], cache)[0])
    width, height = map(int, size.split("x"))
    calls = opencv_calls(cv2, width, height)
    print(f"\nOpenCV {cv2.__version__} on {cv2.ocl.Device.getDefault().name()}, {size}; Mpx/s (hamming: Gpairs/s)")
    print(f"{'':11}{'ours':>12}{'its OpenCL':>12}{'ratio':>8}{'its native':>12}")
    ratios = {}
    for name, (call, work) in calls.items():
        rates = []
        for use_opencl in (True, False):
            cv2.ocl.setUseOpenCL(use_opencl)
            rates.append(work / time_opencv(cv2, call))
        # OpenCV falls back to native code without a word, and then the two rates are alike.
        fell_back = 0.7 < rates[0] / rates[1] < 1.4
        if not fell_back and name not in ("harris", "fast9", "hamming"):
            ratios[name] = ours[name] / rates[0]
        print(f"{name:11}{ours[name]:12.1f}{rates[0]:12.1f}{ours[name] / rates[0]:8.1f}{rates[1]:12.1f}"
              + ("  left out: native, by its time" if fell_back else ""))
    print(f"geometric mean of {len(ratios)} filters: {statistics.geometric_mean(ratios.values()):.1f}x")


def clpeak_figures(log: str) -> Figures:
    """The best line of each section, and of each kind of transfer."""
    section = r".*\n(?:.+\n)+"
    patterns = {"read": "Global memory bandwidth" + section, "fp32": "Single-precision" + section,
                "fp64": "Double-precision" + section, "int32": r"Integer compute \(" + section,
                "upload": "enqueueWriteBuffer.*", "download": "enqueueReadBuffer.*"}
    return {name: max(map(float, re.findall(r": +([\d.]+)", "\n".join(re.findall(pattern, log)))), default=0)
            for name, pattern in patterns.items()}


def beside_clpeak(probe: list[str], clpeak: list[str], folder: str) -> None:
    log, their_time = timed(clpeak, f"{folder}/clpeak")
    if not any(clpeak_figures(log).values()):
        raise SystemExit(f"clpeak measured nothing:\n{log}")
    report, peaks_time = timed([*probe, "--only", "memory,compute,latency"], f"{folder}/peaks")
    ours = figures_of(report)
    print(f"\n{'':11}{'ours':>12}{'clpeak':>12}{'ratio':>8}")
    for name, theirs in clpeak_figures(log).items():
        if theirs and name in ours:
            print(f"{name:11}{ours[name]:12.1f}{theirs:12.1f}{ours[name] / theirs:8.2f}")
    print(f"clpeak, cold kernel cache: {their_time:.1f} s")
    for what, seconds in [("memory,compute,latency, cold", peaks_time),
                          ("every workload, cold", timed(probe, f"{folder}/all")[1]),
                          ("every workload, warm", timed(probe, f"{folder}/all")[1])]:
        print(f"{what}: {seconds:.1f} s, {seconds / their_time:.2f} of clpeak's")


def repeat(probe: list[str], cache: str) -> None:
    """A cold survey, then five warm ones: their wall times, and how far each figure moves."""
    cold = timed(probe, cache)[1]
    runs = [timed(probe, cache) for _ in range(5)]
    figures = [figures_of(report) for report, _ in runs]
    print(f"\n{' '.join(probe[1:])}: {cold:.1f} s cold, {statistics.median(seconds for _, seconds in runs):.1f} s warm")
    print(f"{'':14}{'median':>12}{'max/min':>9}")
    for name in figures[0]:
        values = [run[name] for run in figures]
        print(f"{name:14}{statistics.median(values):12.1f}{max(values) / min(values):9.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--probe", default="build/bin/gpucensus")
    parser.add_argument("--size", default="3840x2160")
    parser.add_argument("--only", choices=["clpeak", "opencv", "repeat"])
    parser.add_argument("--cuda", action="store_true", help="repeat the survey through CUDA too")
    options = parser.parse_args()
    os.environ.setdefault("POCL_AFFINITY", "1")  # as the probe does for itself
    os.environ.pop("OCL_ICD_FILENAMES", None)  # only some loaders read it
    # clpeak and OpenCV take the ICD loader's first device; OCL_ICD_VENDORS chooses it for all three.
    choice = ["--api", "opencl", "--device", "0", "--json"]
    with tempfile.TemporaryDirectory() as folder:
        device = json.loads(timed([options.probe, "info", *choice], f"{folder}/info")[0])["devices"][0]
        print(f"{device['name']}, driver {device['driver']}")
        if options.only in (None, "clpeak"):
            beside_clpeak([options.probe, *choice], ["clpeak", "-p", "0", "-d", "0"], folder)
        if options.only in (None, "opencv"):
            beside_opencv([options.probe, *choice], device, options.size, f"{folder}/all")
        if options.only in (None, "repeat"):
            for api in ["opencl", "cuda"] if options.cuda else ["opencl"]:
                repeat([options.probe, "--api", api, *choice[2:]], f"{folder}/{api}")


if __name__ == "__main__":
    main()
