"""Time whole processes from a cold cache, side by side, and print a Markdown table. Linux and macOS."""

import os
import platform
import re
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from importlib.metadata import version
from pathlib import Path

from rows import GROUPS, Row


def main() -> int:
    listing = "\n".join(f"  {name:12}{group.__doc__}" for name, group in GROUPS.items())
    parser = ArgumentParser(
        description=__doc__, epilog=f"groups:\n{listing}", formatter_class=RawDescriptionHelpFormatter
    )
    parser.add_argument("groups", nargs="*", metavar="GROUP", help="the rows to measure (default: all)")
    chosen = parser.parse_args().groups or list(GROUPS)
    if unknown := [name for name in chosen if name not in GROUPS]:
        parser.error(f"there is no group {unknown[0]!r}; choose from {', '.join(GROUPS)}")
    if hasattr(os, "sched_setaffinity"):  # the targets are for two cores, and the baselines would take them all
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])

    print(f"{_hardware()}\n\n| Work | Measured | Must | Aim | Peak memory | Detail |\n|---|---|---|---|---|---|")
    status = 0
    for name in chosen:
        try:
            for row in GROUPS[name]():
                print(_line(row), flush=True)
        except RuntimeError as error:  # the other groups are still worth their minutes
            print(f"{name}: {error}", file=sys.stderr)
            status = 1
    return status


def _line(row: Row) -> str:
    def amount(value: float | None, sign: str = "") -> str:
        return "" if value is None else f"{sign}{float(f'{value:.3g}'):,g}{row.unit}"

    missed = (row.least is not None and row.value < row.least) or (row.most is not None and row.value > row.most)
    measured = amount(row.value) + (" **(missed)**" if missed else "")
    must = amount(row.least, "≥ ") + amount(row.most, "≤ ")
    memory = f"{row.run.megabytes:.0f} MB" if row.run else ""
    return f"| {' | '.join([row.work, measured, must, amount(row.aim), memory, row.detail])} |"


def _hardware() -> str:
    about = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", about.read_text() if about.exists() else "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    gigabytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    libraries = ", ".join(f"{name} {version(name)}" for name in ("manim", "matplotlib", "av", "numpy"))
    return (
        f"{named[1] if named else platform.machine()}, {cores} cores, {gigabytes:.0f} GB, {platform.system()}; "
        f"load {os.getloadavg()[0]:.1f} at the start. Python {platform.python_version()}, {libraries}.\n"
        "1080p60 and two workers unless stated. Peak memory is that of the largest process."
    )


if __name__ == "__main__":
    sys.exit(main())
