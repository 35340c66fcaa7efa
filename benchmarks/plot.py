#!/usr/bin/env python3
"""Plots FFT speed and accuracy against length, as SVG, from the JSON that `compare --json` writes."""

import argparse
import json
import math
import pathlib
import sys
from collections import defaultdict

from matplotlib import rcParams
from matplotlib.figure import Figure

COLOURS = {"vexlite": "#d55e00", "cuFFT": "#009e73", "FFTW": "#009e73", "VkFFT": "#0072b2", "clFFT": "#777777"}
POWER_OF_TWO, SMOOTH, ROUGH = "power of two", "prime factors up to 13", "a larger prime factor"
MARKERS = {POWER_OF_TWO: "o", SMOOTH: "^", ROUGH: "x"}


def length_kind(length):
    if length & (length - 1) == 0:
        return POWER_OF_TWO
    for prime in (2, 3, 5, 7, 11, 13):
        while length % prime == 0:
            length //= prime
    return SMOOTH if length == 1 else ROUGH


def gigaflops(case, result):
    length = case["shape"][0]
    return 5 * length * math.log2(length) * case["batch"] / result["seconds"] / 1e9


def read_panels(files):
    """Returns {(device, precision): {contender: {length: {quantity: value}}}} for right 1-D complex results.

    Where a length was measured twice, the later figure stands.
    """
    panels = defaultdict(lambda: defaultdict(dict))
    for file in files:
        try:
            run = json.loads(file.read_text())
            for case in run["cases"]:
                if case["operation"] != "fft" or len(case["shape"]) != 1:
                    continue
                for result in case["results"]:
                    if result["status"] == "ok":
                        points = panels[run["device"], case["precision"]][result["contender"]]
                        points[case["shape"][0]] = {"speed": gigaflops(case, result), "accuracy": result["error"]}
        except (OSError, ValueError, KeyError, TypeError) as error:
            sys.exit(f"plot.py: cannot read results from {file}: {error}")
    return panels


def draw_panel(axes, contenders, quantity):
    for contender, points in contenders.items():
        for kind, marker in MARKERS.items():
            lengths = sorted(n for n in points if length_kind(n) == kind and points[n][quantity] > 0)
            is_line = kind == POWER_OF_TWO
            axes.plot(
                lengths,
                [points[n][quantity] for n in lengths],
                color=COLOURS.get(contender, "black"),
                marker=marker,
                markersize=4,
                linestyle="-" if is_line else "none",
                label=contender if is_line else None,
                zorder=3 if contender == "vexlite" else 2,
            )
    for kind, marker in MARKERS.items():
        axes.plot([], [], color="black", marker=marker, markersize=4, linestyle="none", label=kind)
    axes.set_xscale("log", base=2)
    if quantity == "accuracy":
        axes.set_yscale("log")
    else:
        axes.set_ylim(bottom=0)
    axes.set_xlabel("length")
    axes.grid(which="both", alpha=0.2)
    axes.legend(fontsize="small", loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def write_plot(panels, quantity, label, file):
    figure = Figure(figsize=(9, 3.8 * len(panels)), layout="constrained")
    column = figure.subplots(len(panels), squeeze=False)[:, 0]
    for axes, ((device, precision), contenders) in zip(column, panels.items()):
        draw_panel(axes, contenders, quantity)
        axes.set_title(f"Complex {precision} FFT on {device}")
        axes.set_ylabel(label)
    figure.savefig(file, metadata={"Date": None})
    print(file)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=pathlib.Path, help="one panel is drawn per device and precision")
    parser.add_argument("--output-dir", type=pathlib.Path, default=".", help="where the plots go (default: here)")
    parser.add_argument("--prefix", default="fft", help="the plots are PREFIX-speed.svg and PREFIX-accuracy.svg")
    arguments = parser.parse_args()

    panels = read_panels(arguments.files)
    if not panels:
        sys.exit("plot.py: these files hold no 1-D complex FFTs; try `compare --only fft-sweep --json FILE`")
    # Text stays text and ids stay fixed, so that the files are small and the same figures give the same bytes.
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "vexlite"})
    arguments.output_dir.mkdir(parents=True, exist_ok=True)
    for quantity, label in (("speed", "GFLOPS, as 5 n log2 n / time"), ("accuracy", "relative L2 error")):
        write_plot(panels, quantity, label, arguments.output_dir / f"{arguments.prefix}-{quantity}.svg")


if __name__ == "__main__":
    main()
