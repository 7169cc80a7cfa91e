"""Generates programs whose sizes come from argv, and holds each overrun that is reported to a model of the program."""

import json
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

FAULTS = ["no guard", "guard lets one more in", "count for bytes", "narrower type", "half", "copy too long"]
TYPES = {"short": 2, "float": 4, "double": 8}


@dataclass
class Program:
    fault: str | None
    type: str
    block: int
    per_thread: int
    # How the launch copes with a size that blocks do not divide.
    tail: str
    halo: int
    parser: str

    @property
    def tile(self):
        return self.block * self.per_thread

    def accepts(self, n):
        return self.tail != "refuse" or n % self.tile == 0

    def blocks(self, n):
        return n // self.tile if self.tail == "drop" else -(-n // self.tile)

    def allocated(self, n):
        count = (self.blocks(n) * self.tile if self.tail == "pad" else n) + self.halo
        size = TYPES[self.type]
        faulty = {"count for bytes": count, "narrower type": count * size // 2, "half": count // 2 * size}
        return faulty.get(self.fault, count * size)

    def overruns(self, n, is_copy):
        if is_copy:
            items = n * 2 if self.fault == "copy too long" else n
        else:
            items = self.blocks(n) * self.tile
            if self.tail == "guard" and self.fault != "no guard":
                items = min(items, n + (self.fault == "guard lets one more in"))
            items += self.halo if items else 0
        return self.accepts(n) and items * TYPES[self.type] > self.allocated(n)

    def text(self):
        guard = f"if (i {'<=' if self.fault == 'guard lets one more in' else '<'} n)"
        size = f"sizeof({self.type})"
        faulty = {"count for bytes": "count", "narrower type": f"count * {size} / 2", "half": f"count / 2 * {size}"}
        return f"""#include <string>
__global__ void fill({self.type} *x, int n) {{
  for (int k = 0; k < {self.per_thread}; ++k) {{
    int i = blockIdx.x * {self.tile} + k * blockDim.x + threadIdx.x;
    {guard if self.tail == "guard" and self.fault != "no guard" else ""}
    x[i + {self.halo}] = 0;
  }}
}}
int main(int argc, char **argv) {{
  if (argc != 2) return 1;
  int n = {self.parser};
  {f"if (n % {self.tile}) return 1;" if self.tail == "refuse" else ""}
  int blocks = (n + {0 if self.tail == "drop" else self.tile - 1}) / {self.tile};
  int count = {f"blocks * {self.tile}" if self.tail == "pad" else "n"} + {self.halo};
  {self.type} *x;
  cudaMalloc(&x, {faulty.get(self.fault, f"count * {size}")});
  cudaMemset(x, 0, n * {size} * {2 if self.fault == "copy too long" else 1});
  if (blocks) fill<<<blocks, {self.block}>>>(x, n);
}}
"""


def generate(seed):
    choose = random.Random(seed).choice
    fault = choose(FAULTS) if seed % 2 else None
    tail = "guard" if fault in FAULTS[:2] else choose(["guard", "pad", "refuse", "drop"])
    parser = choose(["atoi(argv[1])", "strtol(argv[1], nullptr, 10)", "std::stoi(argv[1])"])
    return Program(fault, choose(list(TYPES)), choose([32, 96, 128, 256]), choose([1, 2, 4]), tail, choose([0, 1]), parser)


folder, count = Path(sys.argv[1]), int(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
programs = {f"p{seed}.cu": generate(seed) for seed in range(count)}
for name, program in programs.items():
    (folder / name).write_text(program.text())
command = ["cudamem-lint", "--checks=out-of-bounds", "--format=json", *programs]
findings = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout)["findings"]

found, wrong = set(), []
for finding in findings:
    program = programs[finding["file"]]
    n = int(re.match(r"with 'n' = (\d+)", finding["message"])[1])
    found.add(finding["file"])
    if not program.fault or not program.overruns(n, "cudaMemset" in finding["message"]):
        wrong.append(f"{finding['file']}: {finding['message']}")
print(f"{len(found)} of {count // 2} faulty programs found, {len(wrong)} findings wrong", *wrong, sep="\n")
