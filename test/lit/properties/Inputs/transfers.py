"""Requires that following redundant-transfer's advice never changes a result.

Generates small host programs, lints them, and runs each in a reference model,
as written and with the advice taken. Half are split over files.
Usage: transfers.py FOLDER PROGRAMS [SEED]
"""

import itertools
import json
import random
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

HEADER = """#pragma once
#include <cstring>
#include <utility>
constexpr int Half = 2048, Bytes = Half * sizeof(float);
void look(const float *), change(float *), carry(float *, float *), fill(float *, int);
void poke(float *), clear(float *), renew(float *&), unseen(float *), unseen();
"""
HELPERS = {
    "kernels.cu": """#include "helpers.h"
__device__ float sink;
__global__ void looking(const float *x) { sink += x[threadIdx.x] + x[Half]; }
__device__ void set(float &at) { at += 1; }
__global__ void changing(float *x) { if (blockIdx.x == 5) set(x[0]); }
__global__ void carrying(float *to, float *from) { to[0] = from[0]; }
__global__ void filling(float *x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] = 1; }
void look(const float *x) { looking<<<1, 32>>>(x); }
void change(float *x) { changing<<<9, 32>>>(x); }
void carry(float *to, float *from) { carrying<<<1, 1>>>(to, from); }
void fill(float *x, int n) { filling<<<(n + 255) / 256, 256>>>(x, n); }
""",
    "buffers.cpp": """#include "helpers.h"
#include <cuda_runtime.h>
void clear(float *x) { cudaMemset(x, 0, Bytes); }
void renew(float *&x) { cudaFree(x); cudaMalloc(&x, 2 * Bytes); }
""",
    "plain.cpp": """#include "helpers.h"
void poke(float *x) { x[0] += 1; }
""",
}
HOST, DEVICE = ["h0", "h1", "p"], ["d0", "d1", "q"]
INPUTS = list(itertools.product([False, True], [False, True], [0, 1, 3, 30], [0, 1, 2]))
FAILS = "cudaDeviceSynchronize() != cudaSuccess"
DROPPABLE = ("unchanged", "overwritten", "overwritten-by-kernel", "never-read")
PER_FILE = 200


@dataclass
class Statement:
    kind: str
    args: tuple = ()
    body: list = field(default_factory=list)
    other: list = field(default_factory=list)
    line: int = 0


def generate(rng, depth=0, loops=0):
    return [statement(rng, depth, loops) for _ in range(rng.randint(1, 7 - 2 * depth))]


def statement(rng, depth, loops):
    host, device, half = rng.choice(HOST), rng.choice(DEVICE), rng.randrange(2)
    weights = {"up": 9, "down": 5, "write": 2, "read": 2, "look": 5, "change": 2,
               "carry": 1, "fill": 1.5, "poke": 1, "memset": 1, "across": 1, "memcpy": 1,
               "point": 1, "swap": 1, "unseen": 0.5, "renew": 2, "return": 0.2}
    if depth < 3:
        weights |= {"if": 3, "for": 5 - 2 * loops}
    if loops:
        weights |= {"break": 0.3, "continue": 0.3}
    kind = rng.choices(list(weights), [max(w, 0) for w in weights.values()])[0]
    if kind in ("up", "down"):
        span = (0, 0, 2) if rng.random() < 0.75 else (half, rng.randrange(2), 1)
        ends = (device, host) if kind == "up" else (host, device)
        return Statement(kind, ends + span)
    if kind == "if":
        tests = ["a", "b", "!a", "n > 2", FAILS]
        for level in range(loops):
            tests += [f"i{level} == {rng.choice([0, 1, 2, 25])}", f"i{level} % 2"]
        other = generate(rng, depth + 1, loops) if rng.random() < 0.3 else []
        return Statement(kind, (rng.choice(tests),), generate(rng, depth + 1, loops), other)
    if kind == "for":
        bound = rng.choice(["2", "3", "n"] if loops else ["1", "3", "30", "n"])
        body = generate(rng, depth + 1, loops + 1)
        if rng.random() < 0.1:
            body = [Statement("renew", ("d1",)), Statement("up", ("d1", host, 0, 0, 2)), *body]
        elif rng.random() < 0.3:
            body = [Statement("up", (device, host, 0, 0, 2)), *body]
            body.insert(rng.randint(1, len(body)), Statement("change", (device,)))
            body.insert(rng.randint(1, len(body)), Statement("down", (host, rng.choice(DEVICE), 0, 0, 2)))
        return Statement(kind, (f"i{loops}", bound), body)
    args = {"write": (host, half), "read": (host, half), "poke": (host,),
            "look": (device,), "change": (device,), "memset": (device,),
            "fill": (device, rng.choice([1, 2, 2])),
            "carry": (device, rng.choice(DEVICE)), "across": ("d0", "d1"),
            "memcpy": ("h1", "h0"), "swap": ("d0", "d1"), "renew": ("d1",),
            "point": rng.choice([("p", "h0"), ("p", "h1"), ("q", "d0"), ("q", "d1")]),
            "unseen": rng.choice([("",), ("h0",), ("d1",)])}
    return Statement(kind, args.get(kind, ()))


TEXT = {
    "up": "cudaMemcpy({} + {} * Half, {} + {} * Half, {} * Bytes, cudaMemcpyHostToDevice);",
    "down": "cudaMemcpy({} + {} * Half, {} + {} * Half, {} * Bytes, cudaMemcpyDeviceToHost);",
    "write": "{}[{} * Half] += 1;", "read": "sum += {}[{} * Half];", "poke": "poke({});",
    "look": "look({});", "change": "change({});", "fill": "fill({}, {} * Half);",
    "carry": "carry({}, {});", "memset": "clear({});",
    "across": "cudaMemcpy({}, {}, 2 * Bytes, cudaMemcpyDeviceToDevice);",
    "memcpy": "memcpy({}, {}, 2 * Bytes);", "point": "{} = {};", "swap": "std::swap({}, {});",
    "unseen": "unseen({});", "return": "return sum;", "break": "break;", "continue": "continue;",
    "renew": "renew({0}); q = {0};",
}


def render(body, lines):
    for s in body:
        s.line = len(lines) + 1
        if s.kind == "if":
            lines.append(f"if ({s.args[0]}) {{")
            render(s.body, lines)
            lines.append("} else {")
            render(s.other, lines)
            lines.append("}")
        elif s.kind == "for":
            lines.append("for (int {0} = 0; {0} < {1}; ++{0}) {{".format(*s.args))
            render(s.body, lines)
            lines.append("}")
        elif s.kind in ("up", "down"):
            to, source, to_half, from_half, count = s.args
            lines.append(TEXT[s.kind].format(to, to_half, source, from_half, count))
        else:
            lines.append(TEXT[s.kind].format(*s.args))


class Model:
    """Each buffer is two halves, and each half holds a hash of its whole past."""

    def __init__(self, a, b, n, failing_call, dropped=frozenset()):
        self.calls_to_failure = failing_call
        self.names = {"a": a, "b": b, "!a": not a, "n": n}
        self.at = {name: [name + "0", name + "1"] for name in ("h0", "h1", "d0", "d1")}
        self.at |= {"p": self.at["h0"], "q": self.at["d0"]}
        self.dropped, self.observed, self.escaped = dropped, [], []
        self.loops, self.visits, self.copies = {}, 0, []

    def holds(self, test):
        if test == FAILS:
            self.calls_to_failure -= 1
            return self.calls_to_failure == 0
        if test in self.names:
            return self.names[test]
        name, operator, number = test.split()
        value, number = self.names[name], int(number)
        return {"==": value == number, ">": value > number}.get(operator, value % 2)

    def run(self, body):
        for s in body:
            if s.kind == "if":
                jump = self.run(s.body if self.holds(s.args[0]) else s.other)
            elif s.kind == "for":
                jump = self.loop(s)
            else:
                jump = s.kind if not s.args else self.step(s)
            if jump:
                return jump
        return None

    def loop(self, s):
        self.visits += 1
        visit, (counter, bound) = self.visits, s.args
        for index in range(self.names["n"] if bound == "n" else int(bound)):
            self.names[counter] = index
            self.loops = self.loops | {s.line: (visit, index)}
            jump = self.run(s.body)
            if jump in ("break", "return"):
                return jump if jump == "return" else None
        return None

    def step(self, s):
        first = self.at.get(s.args[0])
        if s.kind in ("up", "down"):
            source, to_half, from_half, count = s.args[1:]
            sent = self.at[source][from_half : from_half + count]
            held = {id(buffer): list(buffer) for buffer in self.at.values()}
            if len(self.copies) not in self.dropped:
                first[to_half : to_half + count] = sent
            self.copies.append((s.line, self.loops, sent, self.at[source], held))
        elif s.kind in ("write", "poke", "change"):
            half = s.args[1] if s.kind == "write" else 0
            first[half] = hash((first[half], s.line))
        elif s.kind == "read":
            self.observed.append(first[s.args[1]])
        elif s.kind == "look":
            self.observed += first
        elif s.kind == "memset":
            first[0] = 0
        elif s.kind == "fill":
            first[: s.args[1]] = [1] * s.args[1]
        elif s.kind == "carry":
            first[0] = hash((first[0], self.at[s.args[1]][0]))
        elif s.kind in ("across", "memcpy"):
            first[:] = self.at[s.args[1]]
        elif s.kind == "point":
            self.at[s.args[0]] = self.at[s.args[1]]
        elif s.kind == "swap":
            self.at["d0"], self.at["d1"] = self.at["d1"], self.at["d0"]
        elif s.kind == "renew":
            self.escaped = [buffer for buffer in self.escaped if buffer is not first]
            self.visits += 1
            self.at["d1"] = self.at["q"] = [hash((self.visits, half)) for half in (0, 1)]
        else:
            self.escaped += [first] if first else []
            for buffer in self.escaped:
                self.observed += buffer
                buffer[:] = [hash((value, "unseen")) for value in buffer]


def executions(model, finding):
    """The executions of the reported copy, grouped by visit of the reported loop."""
    loop = next((n["line"] for n in finding["notes"] if n["message"].startswith("this loop")), None)
    visits = {}
    for index, (line, loops, *_) in enumerate(model.copies):
        if line == finding["line"]:
            visits.setdefault(loops[loop][0] if loop else None, []).append(index)
    return loop, visits.values()


def needless(model, finding):
    loop, visits = executions(model, finding)
    if any("its first iteration" in note["message"] for note in finding["notes"]):
        return {index for visit in visits for index in visit if model.copies[index][1][loop][1]}
    keep = slice(None) if not loop else slice(1, None) if finding["kind"] == "unchanged" else slice(-1)
    return {index for visit in visits for index in visit[keep]}


def is_still_on_device(model, finding, index):
    _, _, sent, _, held = model.copies[index]
    fetches = [copy for copy in model.copies[:index] if copy[0] == finding["notes"][0]["line"]]
    return any(all(half in held.get(id(copy[3]), []) for half in sent) for copy in fetches)


def is_wrong(body, findings):
    droppable = [f for f in findings if f["kind"] in DROPPABLE]
    for inputs in INPUTS:
        written = Model(*inputs)
        written.run(body)
        choices = [needless(written, f) for f in droppable]
        for dropped in filter(None, [*choices, set().union(*choices)]):
            advised = Model(*inputs, dropped)
            advised.run(body)
            if advised.observed != written.observed:
                return True
        for finding in findings:
            loop, visits = executions(written, finding)
            for visit in visits:
                sent = [written.copies[index][2] for index in visit]
                if finding["kind"] == "fresh-buffer" and any(s != sent[0] for s in sent):
                    return True
                if finding["kind"] == "bounce" and "freed" not in finding["notes"][0]["message"] and not all(
                    is_still_on_device(written, finding, index) for index in visit[1 if loop else 0 :]
                ):
                    return True
    return False


def check_project(folder, seeds, is_split, kinds):
    """The helpers are units of their own, or else part of the programs' file."""
    (folder / ".git").mkdir(parents=True, exist_ok=True)
    (folder / "helpers.h").write_text(HEADER)
    path, lines, programs = folder / "programs.cu", ['#include "helpers.h"'], {}
    for name, text in HELPERS.items():
        if is_split:
            (folder / name).write_text(text)
        else:
            lines += text.splitlines()
    for seed in seeds:
        programs[f"program{seed}"] = body = generate(random.Random(seed))
        lines += [f"float program{seed}(bool a, bool b, int n) {{",
                  "float h0[2 * Half], h1[2 * Half], *d0, *d1, sum = 0;",
                  "cudaMalloc(&d0, 2 * Bytes); cudaMalloc(&d1, 2 * Bytes);",
                  "float *p = h0, *q = d0;"]
        render(body, lines)
        lines.append("return sum; }")
    path.write_text("\n".join(lines) + "\n")
    command = ["cudamem-lint", "--all", "--format=json", "--checks=redundant-transfer", path]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    assert not any(skip["lost"] for skip in report["skipped"]), report["skipped"]
    kinds.update(finding["kind"] for finding in report["findings"])
    wrong = []
    for name, body in programs.items():
        findings = [f for f in report["findings"] if f["function"] == name]
        if findings and is_wrong(body, findings):
            wrong.append(f"{path}: {name}")
    return wrong


def main():
    folder, count = Path(sys.argv[1]), int(sys.argv[2])
    first = int(sys.argv[3]) if len(sys.argv) > 3 else 0
    kinds, wrong = Counter(), []
    for start in range(first, first + count, PER_FILE):
        seeds = range(start, min(start + PER_FILE, first + count))
        wrong += check_project(folder / str(start), seeds, start // PER_FILE % 2, kinds)
    print(f"{count} programs, wrong advice in {len(wrong)}, findings: {dict(kinds)}")
    assert not wrong, wrong
    assert all(kinds[kind] for kind in DROPPABLE), "the programs provoke too little"


main()
