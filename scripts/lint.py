"""The checks behind scripts/lint. Usage: lint.py CONFIGURED_BUILD_FOLDER JOBS [format] [headers] [tidy]

Nearly all of their time goes into Boost and the standard library, so both slow checks see those few times.
"""

import functools
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = ROOT / "include"
FLAGS = ["-std=c++20", "-Wall", "-Wextra", "-Werror", f"-I{INCLUDE}"]
# Users turn these on too, and see the headers through -I.
HEADER_WARNINGS = ["-Wpedantic", "-Wshadow", "-Wconversion", "-Wno-sign-conversion", "-Wold-style-cast"]
COMPILERS = {"g++": [], "clang++": ["-fpch-instantiate-templates"]}

# Precompiled, each alone. A header starts from the last of them that it includes anyway, so it sees nothing
# that it would not see alone.
BASES = ["codegen/types.hpp", "expr/expression.hpp", "runtime/opencl.hpp", "runtime/context_state.hpp",
         "runtime/launcher.hpp", "assignment.hpp", "vector.hpp"]


# Between them these use all of the library, so clang-tidy need not walk through it again for every other folder.
SEE_THE_LIBRARY = ["tests/arrays", "tests/core", "tests/groups", "tests/mpi", "tools"]


def sources(*suffixes):
    folders = ["benchmarks", "examples", "include", "packaging", "tests", "tools"]
    return sorted(path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in suffixes)


def run(name, *command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    verdict = "ok" if status == 0 else f"FAILED\n{output}"
    print(f"{name} ({usage.ru_utime + usage.ru_stime:.1f} s of CPU): {verdict}", flush=True)
    return status == 0


def check_format(_build, pool):
    files = sources(".hpp", ".cpp", ".cuh", ".cu")
    return [pool.submit(run, "clang-format", "clang-format", "--dry-run", "--Werror", *files)]


def mpi_flags(build):
    folder = re.search(r"^MPI_CXX_HEADER_DIR:PATH=(.*)", (build / "CMakeCache.txt").read_text(), re.MULTILINE)[1]
    return [f"-isystem{folder}", "-DOMPI_SKIP_MPICXX"]


@functools.cache
def includes_of(header):
    return re.findall(r"^#include <(vexlite/.*)>", (INCLUDE / header).read_text(), re.MULTILINE)


def included_by(header):
    """A header that ends by including its definitions is included by those in turn."""
    found, waiting = set(), [header]
    while waiting:
        fresh = set(includes_of(waiting.pop())) - found
        found |= fresh
        waiting += fresh
    return found


def check_headers(build, pool):
    bases = [f"vexlite/{base}" for base in BASES]
    headers = [str(path.relative_to(INCLUDE)) for path in sources(".hpp") if path.is_relative_to(INCLUDE)]
    # It can only follow push_macros.hpp, as in vexlite.hpp.
    headers.remove("vexlite/pop_macros.hpp")
    flags = FLAGS + HEADER_WARNINGS + mpi_flags(build)
    jobs = {}

    def wrapper(compiler, header):
        return build / compiler / header.replace("/", "-")

    def compile_alone(compiler, header):
        file = wrapper(compiler, header)
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"#include <{header}>\n")
        how = ["-x", "c++", "-fsyntax-only"]
        if header in bases:
            how = [*COMPILERS[compiler], "-x", "c++-header", "-o", f"{file}.gch"]
        # src.hpp must come first, as it turns separate compilation on.
        elif usable := [base for base in bases if base in included_by(header) and header != "vexlite/src.hpp"]:
            if not jobs[compiler, usable[-1]].result():
                return False
            how += ["-include", wrapper(compiler, usable[-1])]
        return run(f"{compiler} {header}", compiler, *flags, *how, file)

    for header in dict.fromkeys(bases + headers):
        for compiler in COMPILERS:
            jobs[compiler, header] = pool.submit(compile_alone, compiler, header)
    return list(jobs.values())


def group_of(source):
    parts = source.relative_to(ROOT).parts
    return ROOT.joinpath(*parts[:2 if parts[0] == "tests" or parts[:2] == ("examples", "mpi") else 1])


def check_tidy(build, pool):
    """The sources of each folder in tests/, and of each other top folder, are joined into one translation unit."""
    commands = json.loads((build / "compile_commands.json").read_text())

    def flags_for(group):
        # CMake's own unity sources lie at the same place in the build folder.
        places = (group, build / group.relative_to(ROOT))
        own = [each["command"] for each in commands if any(map(Path(each["file"]).is_relative_to, places))]
        words = shlex.split(" ".join(own).replace("-isystem ", "-isystem"))
        return dict.fromkeys(word for word in words if re.match("-I|-isystem|-D(?!VEXLITE_SEPARATE)[A-Z]|-fopenmp|-fPIC", word))

    def tidy(group):
        unit = build / f"{'-'.join(group.relative_to(ROOT).parts)}.cpp"
        members = [source for source in sources(".cpp") if group_of(source) == group]
        unit.write_text("".join(f'#define main main_{i}\n#include "{source}"  // NOLINT\n#undef main\n'
                                for i, source in enumerate(members)))
        return run(f"clang-tidy {group.relative_to(ROOT)}", os.environ["CLANG_TIDY"], "--quiet",
                   f"--config-file={ROOT / '.clang-tidy'}", unit, "--", *FLAGS, *flags_for(group), *mpi_flags(build),
                   *([] if group.relative_to(ROOT).as_posix() in SEE_THE_LIBRARY else ["--system-header-prefix=vexlite"]),
                   # Clang 22 warns of libstdc++ 12's own std::stable_sort.
                   "-Wno-deprecated-declarations")

    return [pool.submit(tidy, group) for group in dict.fromkeys(map(group_of, sources(".cpp")))]


def main(build, jobs, *chosen):
    # The short jobs come last, so that no core waits for a long one.
    checks = {"format": check_format, "tidy": check_tidy, "headers": check_headers}
    if not set(chosen) <= set(checks):
        return f"the checks are {', '.join(checks)}"
    with ThreadPoolExecutor(int(jobs)) as pool:
        started = {name: checks[name](Path(build).resolve(), pool) for name in chosen or checks}
    failed = [name for name, futures in started.items() if not all(future.result() for future in futures)]
    return f"failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
