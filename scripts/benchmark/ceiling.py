"""The *ceiling* of a job: the CPU's logic rate, divided by the gates of the rule's circuit."""

import re
import subprocess

from .lab import Job, Lab
from .table import NOT_MEASURED, at_least, show_rates, show_text


def show_share_of_ceiling(lab: Lab, name: str, job: Job, kernel: str) -> None:
    """Shows how close the job's stepping comes to its ceiling on `kernel`."""
    work = f"{name} stepping on {kernel}, over the ceiling"
    program = lab.tools.ceiling
    if program is None or not lab.has_kernel(kernel):
        show_text(work, NOT_MEASURED)
        return
    options = f"--kernel {kernel}"
    method = lab.report(job, lab.fresh_path(), options)["method"]
    circuit = re.fullmatch(r"circuit of (\d+) gates?", method)
    if circuit is None:
        show_text(work, f"{NOT_MEASURED}: its method is {method}")
        return

    medians = lab.medians(
        {
            "seconds": lab.phase(job, "step", options),
            "logic rate": lambda: float(subprocess.check_output([program, kernel])),
        }
    )
    gates = int(circuit[1])
    ceiling = medians["logic rate"] / gates
    show_rates(f"{work} of {gates} gates", job.rate(medians["seconds"]), ceiling, at_least(0.8))
