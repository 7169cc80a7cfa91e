#!/usr/bin/env python3
"""Prints how many times faster than clang-tidy the tool is, in each situation."""

import argparse
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import DEFAULT_TOOL, Cost, Editor, run

# One cheap check on the device side, with what Clang needs to read CUDA 13.
TIDY_OPTIONS = ["--quiet", "--config={Checks: '-*,misc-unused-alias-decls'}"]
TIDY_FLAGS = [
    *("-xcuda", "--cuda-device-only", "--cuda-gpu-arch=sm_90", "-nocudalib", "-std=c++17"),
    *("-Xclang", "-target-sdk-version=12.9", "-ferror-limit=0", "-w"),
]


def measure(file: Path, options: argparse.Namespace, flags: list[str], shared: str) -> dict[str, Cost]:
    def typical(once: Callable[[int], Cost]) -> Cost:
        costs = sorted(map(once, range(options.runs)), key=lambda cost: getattr(cost, options.clock))
        return costs[len(costs) // 2]

    def command(*arguments: str) -> list[str]:
        return [options.tool, f"--cuda-path={options.cuda_path}", *arguments, "--", *flags]

    def with_new_cache(after_another_file: bool) -> Cost:
        with tempfile.TemporaryDirectory() as cache:
            if after_another_file:
                run(command(f"--cache-dir={cache}", "-"))
            return run(command(f"--cache-dir={cache}", str(file)))

    tidy = [options.tidy, *TIDY_OPTIONS, str(file), "--", *TIDY_FLAGS]
    tidy += [f"--cuda-path={options.cuda_path}", f"-isystem{options.cuda_path}/include/cccl", *flags]
    cached = f"--cache-dir={shared}"
    edit = command(cached, f"--stdin-filename={file}")
    costs = {
        "clang-tidy": typical(lambda _: run(tidy)),
        "empty cache": typical(lambda _: with_new_cache(False)),
        "--no-cache": typical(lambda _: run(command("--no-cache", str(file)))),
        "new, unrelated": typical(lambda _: with_new_cache(True)),
        "new, in turn": run(command(cached, str(file))),
        "unchanged": typical(lambda _: run(command(cached, str(file)))),
        "edited": typical(lambda count: run(edit, file.read_bytes() + b"\nint edit%d;\n" % count)),
    }
    editor = Editor(command(cached, "--lsp"), file)
    costs["server"] = typical(lambda _: editor.edit())
    editor.close()
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Flags in Clang's spelling may follow --.")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--tool", default=DEFAULT_TOOL)
    parser.add_argument("--tidy", default=shutil.which("clang-tidy-22") or "clang-tidy")
    parser.add_argument("--cuda-path", default="/usr/local/cuda")
    parser.add_argument("--runs", type=int, default=3, help="the median of this many is used")
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall")
    split = [*sys.argv, "--"].index("--")
    options, flags = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]

    with tempfile.TemporaryDirectory() as shared:
        run([options.tool, f"--cuda-path={options.cuda_path}", f"--cache-dir={shared}", "-"])
        rows = [(file.name, measure(file, options, flags, shared)) for file in options.files]
    situations = list(rows[0][1])[1:]
    print("| File | clang-tidy |", " | ".join(situations), "| memory |")
    print("|---" * (len(situations) + 3) + "|")
    ratios = []
    for name, costs in rows:
        tidy = costs["clang-tidy"]
        seconds = getattr(tidy, options.clock)
        ratios.append([seconds / getattr(costs[situation], options.clock) for situation in situations])
        memory = max(costs[situation].megabytes for situation in situations) / tidy.megabytes
        print(f"| {name} | {seconds:.2f} s |", " | ".join(f"{r:.1f}x" for r in ratios[-1]), f"| {memory:.0%} |")
    print("| median | |", " | ".join(f"{statistics.median(column):.1f}x" for column in zip(*ratios)), "| |")


if __name__ == "__main__":
    main()
