"""Measures speed and memory beside each peer, and prints the table of docs/performance.md.

    python benchmarks/speed [PART ...]

Each part runs in a process of its own. The exit code is 1 if a target is missed or a part fails.
"""

import argparse
import importlib
import multiprocessing
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor

PARTS = ("simulation", "browser", "containers", "start", "memory")


def rows_of(part):
    return list(importlib.import_module(part).measure())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Of {', '.join(PARTS)}.")
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"There is no part {unknown.pop()}. The parts: {', '.join(PARTS)}.")
    print("| Work | Ours | Peer | Result | Target | Met |\n|---|---|---|---|---|---|", flush=True)
    all_met = True
    for part in parts:
        try:
            with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
                rows = process.submit(rows_of, part).result()
        except Exception:
            traceback.print_exc()
            rows, all_met = [], False
        for row in rows:
            cells = row.work, row.ours, row.peer, row.result, row.target
            print(f"| {' | '.join(cells)} | {'Yes' if row.met else '**No**'} |", flush=True)
            all_met &= row.met
    sys.exit(not all_met)


if __name__ == "__main__":
    main()
