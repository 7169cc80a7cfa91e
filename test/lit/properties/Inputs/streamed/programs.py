"""Puts a workload and a main together into a program."""

from sized.programs import Program, draft_for, source_text, sweep, write_main

from . import pipelines
from .draft import StreamDraft
from .faults import Fault
from .graphs import captured_tasks, diamond
from .tasks import random_tasks

WORKLOADS = (*[random_tasks] * 5, *pipelines.WORKLOADS, diamond, captured_tasks)


def generate(seed: int) -> Program:
    draft, fault = draft_for(seed, Fault, WORKLOADS, StreamDraft)
    draft.statements[:0] = draft.setup
    if draft.sizes:
        functions, parser = write_main(draft)
        command_lines = sweep(draft, parser)
    else:
        body = [*draft.statements, "cudaDeviceSynchronize();", *draft.cleanup]
        functions = ["int main(int argc, char **argv) {", *body, "return 0;", "}"]
        command_lines = [[]]
    return Program(f"p{seed}", source_text(draft, functions), fault, command_lines)
