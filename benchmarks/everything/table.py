"""The results as Markdown."""

import os
from dataclasses import dataclass

from benchmarks.measures import Measured


@dataclass
class Results:
    contents: dict[str, int]  # what the installation held
    costs: dict[str, Measured]
    skipped: dict[str, str]  # reasons, by command or route


def markdown(by_sites: dict[int, Results], database: str) -> str:
    small, large = by_sites.values()
    titles = [f"{x}, {sites:,} sites" for sites in by_sites for x in ("Wall ms", "CPU ms", "MB")]
    rows = [["What", *titles, "CPU growth"], ["---", *["---:"] * 7]]
    for name, before in small.costs.items():
        after = large.costs[name]
        growth = f"{after.cpu_seconds / before.cpu_seconds:.1f}×"
        rows.append([f"`{name}`", *_cells(before), *_cells(after), growth])
    contents = [", ".join(f"{n:,} {x}" for x, n in y.contents.items()) for y in (small, large)]
    return "\n".join(
        [
            *(f"| {' | '.join(row)} |" for row in rows),
            "",
            f"{database}, {os.cpu_count()} cores, load average {os.getloadavg()[1]:.1f}. "
            f"The smaller size has {contents[0]}; the larger has {contents[1]}.",
            "",
            "A command or job runs once. Its CPU and sampled peak memory are those of its process "
            "tree, without a database server; sampling may miss the peak of one that ends at once. "
            "A request's times are medians, with the CPU of a local PostgreSQL; its memory is "
            "what it allocates at its peak. Posts are rolled back.",
            "",
            "Not timed:",
            "",
            *(f"- `{name}`: {reason}" for name, reason in small.skipped.items()),
        ]
    )


def _cells(cost: Measured) -> list[str]:
    figures = 1000 * cost.seconds, 1000 * cost.cpu_seconds, cost.peak_megabytes
    return [f"{x:,.{0 if x >= 10 else 1}f}" for x in figures]
