#!/usr/bin/env python3
"""Times torch.compile and CuPy, where installed, on the `arrays` cases of a run of compare on an NVIDIA GPU.

    compare --only arrays --json arrays.json && benchmarks/array_peers.py arrays.json

A figure is the peer's time over vexlite's, so above 1 vexlite is ahead. Each result is first checked against the
same code in double precision. As in compare, a time is the median of the host's clock around ten calls.
"""

import argparse
import importlib
import importlib.util
import json
import statistics
import time

VELOCITIES = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)]
WEIGHTS = [4 / 9] + [1 / 9] * 4 + [1 / 36] * 4
MID, LOW, HIGH = slice(1, -1), slice(0, -2), slice(2, None)


def laplacian(a):
    return (a[LOW, MID, MID] + a[HIGH, MID, MID] + a[MID, LOW, MID] + a[MID, HIGH, MID] + a[MID, MID, LOW]
            + a[MID, MID, HIGH] - 6 * a[MID, MID, MID])


def job(xp, name):
    """The case as a function of one array of the library `xp`."""
    is_torch = xp.__name__ == "torch"

    def permute(order):
        return lambda a: a.permute(order).contiguous() if is_torch else xp.ascontiguousarray(a.transpose(order))

    def clamped(a):
        return xp.nn.functional.pad(a[None], (1,) * 6, mode="replicate")[0] if is_torch else xp.pad(a, 1, "edge")

    def softmax(a):
        if is_torch:
            return xp.softmax(a, 1)
        e = xp.exp(a - a.max(1, keepdims=True))
        return e / e.sum(1, keepdims=True)

    def lattice(a):
        f = [xp.roll(a[q], c, (0, 1)) for q, c in enumerate(VELOCITIES)]
        rho = sum(f) + 16
        uy, ux = (sum(c[axis] * each for c, each in zip(VELOCITIES, f) if c[axis]) / rho for axis in (0, 1))
        rest = 1 - 1.5 * (ux * ux + uy * uy)
        speeds = [cy * uy + cx * ux for cy, cx in VELOCITIES]
        return xp.stack([g + 1.2 * (w * rho * (rest + 3 * cu + 4.5 * cu * cu) - g) for g, w, cu in zip(f, WEIGHTS, speeds)])

    if name.startswith("permute-"):
        return permute(tuple(map(int, name.removeprefix("permute-").split("x"))))
    return {
        "transpose": permute((1, 0)),
        "transpose-odd": permute((1, 0)),
        "add-transpose": lambda a: a + a.T,
        "laplacian-views": laplacian,
        "laplacian-stencil": lambda a: laplacian(clamped(a)),
        "softmax": softmax,
        "standardise": lambda a: (a - a.mean(0)) / (a.std(0, correction=0) if is_torch else a.std(0)),
        "cumsum-rows": lambda a: a.cumsum(1),
        "cumsum-columns": lambda a: a.cumsum(0),
        "lattice": lattice,
    }[name]


def seconds(xp, name, shape):
    plain = run = job(xp, name)
    if xp.__name__ == "torch":
        xp.compiler.reset()
        run = xp.compile(plain, dynamic=False, mode="max-autotune-no-cudagraphs")
        a, wait = 2 * xp.rand(shape, device="cuda") - 1, xp.cuda.synchronize
        exact = plain(a.double())
    else:
        a, wait = 2 * xp.random.random(shape, dtype="float32") - 1, xp.cuda.Device().synchronize
        exact = plain(a.astype("float64"))
    if not float(((run(a) - exact) ** 2).sum() / (exact**2).sum()) < 1e-10:
        raise ArithmeticError(f"{xp.__name__} gets {name} wrong")

    def sample():
        wait()
        start = time.perf_counter()
        for _ in range(10):
            run(a)
        wait()
        return (time.perf_counter() - start) / 10

    return statistics.median(sample() for _ in range(9))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=argparse.FileType(), help="what compare --json wrote")
    parser.add_argument("--only", nargs="+", help="names of cases")
    options = parser.parse_args()
    run = json.load(options.results)
    peers = [importlib.import_module(name) for name in ("torch", "cupy") if importlib.util.find_spec(name)]
    if not peers:
        parser.error("neither PyTorch nor CuPy is installed")
    print(f"{run['device']:28}{'vexlite us':>12}" + "".join(f"{xp.__name__:>8}" for xp in peers))
    for case in run["cases"]:
        own = case["results"][0]
        if case["group"] == "arrays" and own["status"] == "ok" and case["name"] in (options.only or [case["name"]]):
            ratios = "".join(f"{seconds(xp, case['name'], case['shape']) / own['seconds']:8.2f}" for xp in peers)
            print(f"{case['name']:28}{1e6 * own['seconds']:12.1f}{ratios}", flush=True)


if __name__ == "__main__":
    main()
