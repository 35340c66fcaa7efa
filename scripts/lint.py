"""The checks behind scripts/lint. Usage: lint.py CONFIGURED_BUILD_FOLDER JOBS [format] [headers] [tidy]

Nearly all of their time goes into Boost and the standard library, so both slow checks see those few times.
"""

import functools
import json
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = ROOT / "include"
FLAGS = ["-std=c++20", "-Wall", "-Wextra", "-Werror", f"-I{INCLUDE}"]
COMPILERS = {"g++": [], "clang++": ["-fpch-instantiate-templates"]}

# Precompiled, each alone. A header starts from the last of them that it includes anyway, so it sees nothing
# that it would not see alone.
BASES = ["codegen/types.hpp", "expr/expression.hpp", "runtime/opencl.hpp", "runtime/context_state.hpp",
         "assignment.hpp"]


def sources(*suffixes):
    folders = ["benchmarks", "examples", "include", "tests"]
    return sorted(path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in suffixes)


def run(name, *command):
    start = time.monotonic()
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    verdict = "ok" if result.returncode == 0 else f"FAILED\n{result.stdout}"
    print(f"{name} ({time.monotonic() - start:.0f} s): {verdict}", flush=True)
    return result.returncode == 0


def check_format(_build, _pool):
    return run("clang-format", "clang-format", "--dry-run", "--Werror", *sources(".hpp", ".cpp", ".cuh", ".cu"))


@functools.cache
def included_by(header):
    direct = re.findall(r"^#include <(vexlite/.*)>", (INCLUDE / header).read_text(), re.MULTILINE)
    return frozenset(direct).union(*map(included_by, direct))


def check_headers(build, pool):
    bases = [f"vexlite/{base}" for base in BASES]
    headers = [str(path.relative_to(INCLUDE)) for path in sources(".hpp") if path.is_relative_to(INCLUDE)]

    def wrapper(compiler, header):
        return build / compiler / header.replace("/", "-")

    def compile_alone(compiler, header):
        file = wrapper(compiler, header)
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"#include <{header}>\n")
        if header in bases:
            how = [*COMPILERS[compiler], "-x", "c++-header", "-o", f"{file}.gch"]
        else:
            usable = [base for base in bases if base in included_by(header)]
            how = ["-x", "c++", "-fsyntax-only", *(["-include", wrapper(compiler, usable[-1])] if usable else [])]
        return run(f"{compiler} {header}", compiler, *FLAGS, *how, file)

    def compile_all(some):
        return all(list(pool.map(compile_alone, *zip(*[(c, header) for header in some for c in COMPILERS]))))

    return compile_all(bases) and compile_all([header for header in headers if header not in bases])


def group_of(source):
    parts = source.relative_to(ROOT).parts
    return ROOT.joinpath(*parts[:2 if parts[0] == "tests" else 1])


def check_tidy(build, pool):
    """The sources of benchmarks/, examples/ and each folder of tests/ are joined into one translation unit."""
    commands = json.loads((build / "compile_commands.json").read_text())

    def flags_for(group):
        # CMake's own unity sources lie at the same place in the build folder.
        places = (group, build / group.relative_to(ROOT))
        own = [each["command"] for each in commands if any(map(Path(each["file"]).is_relative_to, places))]
        words = shlex.split(" ".join(own).replace("-isystem ", "-isystem"))
        return dict.fromkeys(word for word in words if re.match("-I|-isystem|-D[A-Z]", word))

    def tidy(group):
        unit = build / f"{group.name}.cpp"
        members = [source for source in sources(".cpp") if group_of(source) == group]
        unit.write_text("".join(f'#define main main_{i}\n#include "{source}"  // NOLINT\n#undef main\n'
                                for i, source in enumerate(members)))
        return run(f"clang-tidy {group.relative_to(ROOT)}", "clang-tidy", "--quiet",
                   f"--config-file={ROOT / '.clang-tidy'}", unit, "--", *FLAGS, *flags_for(group))

    return all(list(pool.map(tidy, dict.fromkeys(map(group_of, sources(".cpp"))))))


def main(build, jobs, *chosen):
    checks = {"format": check_format, "headers": check_headers, "tidy": check_tidy}
    if not set(chosen) <= set(checks):
        return f"the checks are {', '.join(checks)}"
    with ThreadPoolExecutor(int(jobs)) as pool:
        failed = [name for name in chosen or checks if not checks[name](Path(build).resolve(), pool)]
    return f"failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
