"""Puts a workload and a main together into a program."""

from sized.programs import Program, draft_for, source_text, sweep, write_main

from . import accumulations, reductions, tiles
from .faults import Fault
from .parts import ThreadedDraft

WORKLOADS = (*accumulations.WORKLOADS, *reductions.WORKLOADS, *tiles.WORKLOADS)


def generate(seed):
    draft, fault = draft_for(seed, Fault, WORKLOADS, ThreadedDraft)
    if draft.sizes:
        functions, parser = write_main(draft)
        command_lines = sweep(draft, parser)
    else:
        functions = ["int main(int argc, char **argv) {", *draft.statements, "cudaDeviceSynchronize();", *draft.cleanup,
                     "return 0;", "}"]
        command_lines = [[]]
    return Program(f"p{seed}", source_text(draft, functions), fault, command_lines)
