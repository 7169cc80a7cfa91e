"""Runs programs on the CPU, against the runtime in Emulation.h, and says which checks they break."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .faults import CHECKS, INDEX_OVERFLOW

HERE = Path(__file__).resolve().parent
# Running every thread of a huge launch could take hours.
MOST_REPLAY_SECONDS = 3
SANITIZERS = "-fsanitize=signed-integer-overflow,unsigned-integer-overflow,implicit-integer-conversion"
TYPE = r"(?:const )?\b(float4|float|double|int|char|T)"
LAUNCH = r"(\w+(?:<\w+>)?)<<<(.*)>>>(\(.*?\));"
# Only syntax changes: pointers and arrays get types that know their bounds, and a launch becomes a loop.
REWRITES = (
    (r"^#include.*\n", ""),
    (r"\(void \*\*\)", ""),
    (r"reinterpret_cast<", "static_cast<"),
    (rf"{TYPE} \*(?!\*)", r"Pointer<\1> "),
    (rf"extern __shared__ {TYPE} (\w+)\[\];", r"Pointer<\1> \2(dynamicShared());"),
    (rf"{TYPE} (\w+)\[([^]]+)\]\[([^]]+)\];", r"Matrix<\1> \2(\3, \4);"),
    (rf"{TYPE} (\w+)\[([^]]+)\];", r"Array<\1> \2(\3);"),
    (rf"new {TYPE}\[([^]]+)\]", r"Array<\1>(\2)"),
    (r"delete\[\] (\w+)", r"free(\1)"),
    (r"std::vector<", "Array<"),
    (LAUNCH, r"for (Launch launch(\2); launch.nextThread();) \1\3;"),
    # A loop that fills a host array can leave it only at its ends.
    (r"for \(size_t i = 0; i < ([^;]+); \+\+i\) (?=h_)", r"for (size_t i : FirstAndLast(\1)) "),
)


@dataclass
class Outcome:
    failed_checks: set[str]
    has_launched: bool
    has_wrapped: bool


def translate(program, rewrites):
    text = program.text
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    forget_macros = "".join(f"#undef {name}\n" for name in re.findall(r"#define (\w+)", text))
    registration = f'Registration Registered("{program.name}", main);'
    return f"namespace emulation::{program.name} {{\n{text}{registration}\n}}\n{forget_macros}"


class NativeRunner:
    """A subclass names the folder of its emulation, the rewrites that suit it, and the checks that it judges."""

    program_flags = ()

    def __init__(self, compiler, folder):
        self.compile = [compiler, "-std=c++17", "-w", f"-I{self.emulation}", f"-I{HERE}"]
        self.folder = folder
        self.build("-O2", "-c", self.emulation / "Emulation.cpp", HERE / "Runner.cpp")

    def build(self, *arguments):
        subprocess.run([*self.compile, *arguments], cwd=self.folder, check=True)

    def load(self, programs):
        """Compiles the programs that later runs may name."""
        text = "".join(translate(program, self.rewrites) for program in programs)
        (self.folder / "native.cpp").write_text(f'#include "Emulation.h"\n{text}')
        self.build("-O0", *self.program_flags, "-c", "native.cpp")
        self.build("native.o", "Emulation.o", "Runner.o", "-o", "native")

    def observe(self, program, command_lines, *mode, timeout=None):
        """Returns what any of the runs did."""
        command = [self.folder / "native", program.name, *mode]
        lines = "".join("".join(f"{word}\t" for word in words) + "\n" for words in command_lines)
        events = set(subprocess.check_output(command, input=lines, text=True, timeout=timeout).split())
        return Outcome(events - {"launched", "wrapped"}, "launched" in events, "wrapped" in events)


class Oracle(NativeRunner):
    emulation = HERE
    rewrites = REWRITES
    checks = CHECKS
    # Emulation.cpp has the handlers, so the link needs no sanitizer library.
    program_flags = (SANITIZERS,)

    def run(self, program, command_lines, every_thread=False):
        if every_thread:
            return self.observe(program, command_lines, "every-thread", timeout=MOST_REPLAY_SECONDS)
        return self.observe(program, command_lines, "sample")

    def fails(self, program, command_line, check):
        outcomes = (self.run(program, [command_line], every_thread) for every_thread in (False, True))
        try:
            return any(check in outcome.failed_checks or (check == INDEX_OVERFLOW and outcome.has_wrapped)
                       for outcome in outcomes)
        except subprocess.TimeoutExpired:
            return False
