#!/usr/bin/env python3
"""Holds the predicted gains of a file of pairs against the times that it printed on a GPU.

nvcc -O3 -arch=sm_90 benchmarks/gains/held-out.cu && ./a.out > times.txt
benchmarks/gains.py benchmarks/gains/held-out.cu times.txt
"""

import argparse
import json
import subprocess
from pathlib import Path

from measure import DEFAULT_TOOL

CLOSE = 1.5
WORTH_AN_EDIT = 1.1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("times", type=Path)
    parser.add_argument("--tool", default=DEFAULT_TOOL)
    args = parser.parse_args()
    command = [args.tool, "--no-cache", "--all", "--arch=sm_90", "--format=json", str(args.pairs)]
    findings = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)["findings"]

    close, warned = [], []
    print(f"{'kernel':20} {'slow us':>9} {'measured':>9} {'predicted':>9}")
    for line in args.times.read_text().splitlines():
        name, slow, fast = line.split()
        own = [found for found in findings if found["function"] == name and "kernelSpeedup" in found]
        measured = float(slow) / float(fast)
        predicted = max((found["kernelSpeedup"] for found in own), default=1)
        close.append(max(measured / predicted, predicted / measured) <= CLOSE)
        warns = any(found["level"] == "warning" for found in own)
        if warns:
            warned.append(measured >= WORTH_AN_EDIT)
        remarks = ("" if close[-1] else " far") + ("" if warns else " no warning")
        print(f"{name:20} {float(slow):9.1f} {measured:9.2f} {predicted:9.2f}{remarks}")
    print(f"within {CLOSE}x: {sum(close)} of {len(close)}; warnings that gain a tenth: {sum(warned)} of {len(warned)}")


if __name__ == "__main__":
    main()
