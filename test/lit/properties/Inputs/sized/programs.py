"""Puts a workload and a main together into a program."""

import itertools
import random
import re
from dataclasses import dataclass
from enum import Enum

from . import matrices, reductions, stencils, vectors
from .arguments import choose_parser
from .draft import Draft
from .faults import Fault

WORKLOADS = (*vectors.WORKLOADS, *stencils.WORKLOADS, *reductions.WORKLOADS, *matrices.WORKLOADS)
HEADERS = ("algorithm", "cstdio", "cstdlib", "cstring", "string", "vector", "cuda_runtime.h", "unistd.h")


@dataclass
class Program:
    name: str
    text: str
    fault: Enum | None
    # The command lines that decide whether it is faulty.
    sweep: list[list[str]]


def indented(text):
    depth, lines = 0, []
    for line in filter(None, map(str.strip, text.splitlines())):
        lines.append("  " * (depth - line.startswith("}")) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"


def refusals(draft):
    conditions = list(draft.refusals)
    if draft.chance(0.6):
        conditions.insert(0, " || ".join(f"{size.name} < 1" for size in draft.sizes))
    leave = draft.pick("return 1;", "exit(EXIT_FAILURE);")
    return [f'if ({condition}) {{\nfprintf(stderr, "unsupported size\\n");\n{leave}\n}}' for condition in conditions]


def write_main(draft):
    """Returns the functions that follow the draft's definitions, and the parser that they use."""
    in_struct = draft.chance(0.25)
    parser = choose_parser(draft, "options." if in_struct else "")
    variables = [f"{size.type} {size.name} = {size.default if parser.has_defaults else 0};" for size in draft.sizes]
    if in_struct:
        helpers = ["struct Options {", *variables, "};", "static Options parseOptions(int argc, char **argv) {",
                   "Options options;", parser.code, "return options;", "}"]
        reading = ["const Options options = parseOptions(argc, argv);"]
        reading += [f"const {size.type} {size.name} = options.{size.name};" for size in draft.sizes]
    else:
        helpers, reading = [], [*variables, parser.code]
        if not parser.has_defaults:
            reading = merge_declarations(draft, parser.code)
    work = [*draft.statements, "cudaDeviceSynchronize();", *draft.cleanup]
    if draft.chance(0.35):
        helpers += [f"static void run({', '.join(f'{size.type} {size.name}' for size in draft.sizes)}) {{", *work, "}"]
        work = [f"run({', '.join(size.name for size in draft.sizes)});"]
    return [*helpers, "int main(int argc, char **argv) {", *reading, *refusals(draft), *work, "return 0;", "}"], parser


def merge_declarations(draft, code):
    """Declares each size where it is first assigned, if it is."""
    declarations = []
    for size in draft.sizes:
        code, is_assigned = re.subn(rf"^{size.name} =", f"{size.type} {size.name} =", code, flags=re.MULTILINE)
        if not is_assigned:
            declarations.append(f"{size.type} {size.name};")
    return [*declarations, code]


def sweep(draft, parser):
    command_lines = [[]] if parser.has_defaults else []
    for values in itertools.product(*(size.sweep for size in draft.sizes)):
        command_lines.append([word for flag, value in zip(parser.flags, values) for word in (*flag, str(value))])
    return command_lines


def draft_for(seed, faults, workloads, make_draft):
    """Returns a draft and its fault. Odd seeds take the faults in turn."""
    rng = random.Random(seed)
    fault = list(faults)[seed // 2 % len(faults)] if seed % 2 else None
    while True:
        draft = make_draft(rng, fault)
        rng.choice(workloads)(draft)
        if not draft.unplanted_fault:
            return draft, fault


def source_text(draft, functions):
    return indented("\n".join([*(f"#include <{header}>" for header in HEADERS), *draft.definitions, *functions]))


def generate(seed):
    draft, fault = draft_for(seed, Fault, WORKLOADS, Draft)
    functions, parser = write_main(draft)
    return Program(f"p{seed}", source_text(draft, functions), fault, sweep(draft, parser))
