"""Checks each result, then prints ratios from interleaved runs as a Markdown table."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import golly_rules, module, parallel, plane, streams, suites
from .lab import Lab

SUITES: dict[str, Callable[[Lab, argparse.Namespace], None]] = {
    suite.__name__: suite
    for suite in (
        *(suites.ox, suites.life, suites.rules, suites.shapes, suites.avx2),
        *(suites.workers, parallel.crowded, parallel.thin, parallel.projection, parallel.observers),
        *(suites.files, streams.pipes, streams.gzip, suites.startup, suites.size, suites.mpi),
        *(plane.plane, golly_rules.golly_rules, module.python),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--rounds", type=int, default=5, help="timed rounds; each figure is their median")
    parser.add_argument("--ceiling", metavar="CMD", help=argparse.SUPPRESS)
    parser.add_argument(
        "--peer",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "CMD"),
        help="a Life program: CMD takes the RLE file {input} through {generations} to the RLE file {output}",
    )
    parser.add_argument("--mpi-sim", type=Path, metavar="PATH", help="a sim built with MPI")
    parser.add_argument("--mpirun", default="mpirun", metavar="CMD", help="its launcher, with any flags")
    parser.add_argument("--workdir", type=Path, help="where about 6 GB of grids go")
    parser.add_argument("--sim", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--bgolly", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    for unknown in set(arguments.suites) - set(SUITES):
        parser.error(f"there is no suite {unknown}")

    print("| work | figures | ratio | target | |\n| --- | --- | ---: | --- | --- |")
    with tempfile.TemporaryDirectory(dir=arguments.workdir) as folder:
        lab = Lab(arguments.sim, Path(folder), arguments.rounds)
        for name in arguments.suites or SUITES:
            SUITES[name](lab, arguments)


main()
