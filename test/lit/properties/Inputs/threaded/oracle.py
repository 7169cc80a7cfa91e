"""Runs programs on the CPU, against the runtime in Emulation.h, and says which checks they break."""

import subprocess
from pathlib import Path

from sized.oracle import LAUNCH, NativeRunner

from .faults import CHECKS

MOST_REPLAY_SECONDS = 20
# Only syntax changes: data gets a type that sees each access, and a launch becomes a call.
REWRITES = (
    (r"^#include.*\n", ""),
    (r"\b(float|unsigned)\b", "Number"),
    (r"extern __shared__ (\w+) (\w+)\[\];", r"\1 *\2 = dynamicShared();"),
    (r"__shared__ (\w+) (\w+)(.*);", r"auto &\2 = staticShared<\1\3>(__LINE__);"),
    (LAUNCH, r"Launch(\2).run([&] { \1\3; });"),
)


class Oracle(NativeRunner):
    emulation = Path(__file__).resolve().parent
    rewrites = REWRITES
    checks = CHECKS

    def run(self, program, command_lines):
        outcome = self.observe(program, command_lines)
        assert outcome.failed_checks <= set(CHECKS), f"{program.name} breaks {outcome.failed_checks}"
        return outcome

    def fails(self, program, command_line, check):
        try:
            return check in self.observe(program, [command_line], timeout=MOST_REPLAY_SECONDS).failed_checks
        except subprocess.TimeoutExpired:
            # Too large to emulate, so the sweep's smaller sizes decide.
            return check in self.run(program, program.sweep).failed_checks
