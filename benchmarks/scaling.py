#!/usr/bin/env python3
"""Prints how time and memory grow with the input, with jobs and with edits."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import DEFAULT_TOOL, Cost, Editor, run

BODY = """(float *out, const float *in) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
"""


def program(definitions: str, launched: list[str]) -> str:
    launches = "".join(f"  {name}<<<64, dim3(32, 32)>>>(out, in);\n" for name in launched)
    return f"{definitions}void launch(float *out, float *in) {{\n{launches}}}\n"


def kernels(count: int) -> list[str]:
    names = [f"k{index}" for index in range(count)]
    return [program("".join(f"__global__ void {name}{BODY}" for name in names), names)]


def instantiations(count: int) -> list[str]:
    return [program(f"template <int> __global__ void k{BODY}", [f"k<{index}>" for index in range(count)])]


def launches(count: int) -> list[str]:
    return [program(f"__global__ void k{BODY}", ["k"] * count)]


def files(count: int) -> list[str]:
    return kernels(1) * count


def in_main(count: int, statement: str) -> list[str]:
    body = "".join(f"  {statement.format(index)}\n" for index in range(count))
    return [f"void unseen(float *);\nint main(int argc, char **) {{\n{body}}}\n"]


def allocations(count: int) -> list[str]:
    return in_main(count, "float *p{0}; cudaMalloc(&p{0}, 4096);")


def branches(count: int) -> list[str]:
    return in_main(count, "float *p{0}; cudaMalloc(&p{0}, 4096); if (argc > {0}) cudaMemset(p{0}, 0, 4096);")


def unseen_calls(count: int) -> list[str]:
    return in_main(count, "float *p{0}; cudaMalloc(&p{0}, 4096); unseen(p{0});")


def lint(tool: str, sources: list[str], *options: str) -> Cost:
    """Lints new files, with only the prelude in the cache."""
    with tempfile.TemporaryDirectory() as folder:
        for index, text in enumerate(sources):
            Path(folder, f"{index}.cu").write_text(text)
        command = [tool, f"--cache-dir={folder}/.cache"]
        run([*command, "-"])
        return run([*command, *(option.format(folder) for option in options), folder])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", default=DEFAULT_TOOL)
    parser.add_argument("--size", type=int, default=100, help="the smaller of the two sizes")
    parser.add_argument("--edits", type=int, default=1000)
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall")
    options = parser.parse_args()
    tool, size = options.tool, options.size

    def row(name: str, make: Callable[[int], list[str]], *more: str) -> None:
        costs = [lint(tool, make(count), "-j1", *more) for count in (size, size * 10)]
        print(f"| {name} |", " | ".join(f"{getattr(c, options.clock):.2f} s, {c.megabytes:.0f} MB" for c in costs), "|")

    print(f"| Input | {size} | {size * 10} |\n|---|---|---|")
    for make in (kernels, instantiations, launches, files, allocations, branches, unseen_calls):
        row(make.__name__.replace("_", " "), make)
    for option in ("--format=sarif", "--format=html", "--fix", "--write-baseline={}/baseline.json"):
        row(f"kernels, `{option.removesuffix('={}/baseline.json')}`", kernels, option)

    one, two = (lint(tool, files(size * 2), f"-j{jobs}").wall for jobs in (1, 2))
    print(f"\nTwo jobs against one, on {size * 2} files: {one / two:.2f}x")

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "edited.cu")
        file.write_text("#include <vector>\n" + kernels(1)[0])
        editor = Editor([tool, "--lsp", f"--cache-dir={folder}/.cache"], file)
        memory = [editor.edit().megabytes for _ in range(options.edits)]
        editor.close()
    tenth = options.edits // 10
    print(f"Server memory: {memory[tenth]:.0f} MB after {tenth} edits, {memory[-1]:.0f} MB after {options.edits}")


if __name__ == "__main__":
    main()
