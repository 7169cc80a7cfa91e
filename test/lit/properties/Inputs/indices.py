"""Requires the interpreter to compute the same addresses as compiled code.

Each random program is both a kernel and a host function, which is compiled and
run for each lane. Usage: indices.py FOLDER PROGRAMS COMPILER [SEED]
"""

import json
import random
import subprocess
import sys
from pathlib import Path

PRELUDE = """struct Pair { int first; unsigned second;
  __device__ int mixed(int by) const { return first ^ (second >> (by & 7)); } };
__device__ inline void bump(int &value, int by) { if (by & 1) return; value += by; }
template <class T> __device__ T smaller(T a, T b) { return b < a ? b : a; }
"""
CASTS = ["unsigned", "short", "unsigned char", "long long", "unsigned long", "bool"]


def expression(rng, depth=0):
    if depth > 2 or rng.random() < 0.2:
        return rng.choice(["t", "t", "a", "b", "p", "pair.first", "pair.second",
                           str(rng.randint(-9, 70))])
    x, y, z = (expression(rng, depth + 1) for _ in range(3))
    return rng.choice([
        f"({x} {rng.choice('+-*&|^')} {y})",
        f"({x} {rng.choice('+-*')} {y})",
        f"({x} {rng.choice('/%')} (({y} & 15) + 1))",
        f"({x} {rng.choice(['<<', '>>'])} ({y} & 7))",
        f"({x} {rng.choice(['<', '<=', '==', '!=', '>', '&&', '||'])} {y})",
        f"({x} & 1 ? {y} : {z})",
        f"({rng.choice('-~!')}({x}))",
        f"(({rng.choice(CASTS)})({x}))",
        f"table[{x} & 3]",
        f"pair.mixed({x})",
        f"smaller<int>({x}, {y})",
        f"([&](int k) {{ return k + b; }}({x}))",
    ])


def statement(rng, depth, in_loop):
    x, y = expression(rng), expression(rng, 1)
    target = rng.choice(["a", "b", "pair.first", "pair.second", "table[t & 3]", "*link"])
    choices = [f"{target} {rng.choice(['=', '+=', '^=', '*='])} {x};"] * 3 + [
        f"bump({rng.choice('ab')}, {x});",
        f"link = {y} & 1 ? &a : &table[2];",
        f"pair = Pair{{int({x}), unsigned({y})}};",
        f"if (({y} & 7) == 0) return a;",
    ]
    if in_loop:
        choices.append(f"if ({y} & 2) {rng.choice(['break', 'continue'])};")
    if depth < 2:
        one, other = (block(rng, depth + 1, in_loop) for _ in range(2))
        choices += [
            f"if ({x} & 1) {one} else {other}",
            f"switch ({y} & 3) {{ case 0: {one} case 1: {other} break; default: ++a; }}",
            f"for (int i = 0, n = {y} & 3; i < n; ++i) {block(rng, depth + 1, True)}",
            f"for (int i = t; i < {rng.randint(40, 900)}; i += 3) {rng.choice('ab')} += 5;",
        ]
    return rng.choice(choices)


def block(rng, depth=0, in_loop=False):
    count = rng.randint(1, 5 - 2 * depth)
    return "{ " + " ".join(statement(rng, depth, in_loop) for _ in range(count)) + " }"


def main():
    folder, count, compiler = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
    first = int(sys.argv[4]) if len(sys.argv) > 4 else 0
    seeds = range(first, first + count)
    folder.mkdir(parents=True, exist_ok=True)
    shared = PRELUDE + "".join(
        f"__device__ int index{seed}(int t, int p) {{ int a = t, b = 3, *link = &b;"
        f" int table[4] = {{1, t, 5}}; Pair pair{{t * 2, 77}};"
        f" {block(random.Random(seed))} return a + b + pair.first + table[2]; }}\n"
        for seed in seeds
    )
    (folder / "kernels.cu").write_text(shared + "".join(
        f"__global__ void k{seed}(float *x, int p) {{ x[index{seed}(threadIdx.x, p) & 255] = 0; }}\n"
        f"void run{seed}(float *x) {{ k{seed}<<<1, 32>>>(x, {seed % 23}); }}\n"
        for seed in seeds
    ))
    (folder / "native.cpp").write_text(
        '#define __device__\nextern "C" int printf(const char *, ...);\n' + shared + "int main() {"
        + "".join(f'for (int t = 0; t < 32; ++t) printf("%d ", index{seed}(t, {seed % 23}) & 255);'
                  for seed in seeds) + "}\n"
    )
    subprocess.run([compiler, "-w", "-fwrapv", "-std=c++17", "native.cpp", "-o", "native"],
                   cwd=folder, check=True)
    indices = [int(word) for word in subprocess.check_output([folder / "native"]).split()]
    command = ["cudamem-lint", "--format=json", "--accesses", folder / "kernels.cu"]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    found = {access["kernel"]: access["actual"] for access in report["accesses"]}
    wrong = [seed for number, seed in enumerate(seeds)
             if found[f"k{seed}"] not in (None, len({i // 8 for i in indices[32 * number:][:32]}))]
    unknown = sum(sectors is None for sectors in found.values())
    print(f"{count} programs, {len(wrong)} differ, {unknown} unknown")
    assert not wrong, wrong
    assert unknown <= count // 20


main()
