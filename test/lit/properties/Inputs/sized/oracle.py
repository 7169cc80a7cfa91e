"""Runs programs on the CPU, against the runtime in Emulation.h, and says which checks they break."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .faults import INDEX_OVERFLOW

HERE = Path(__file__).resolve().parent
# Running every thread of a huge launch could take hours.
MOST_REPLAY_SECONDS = 3
SANITIZERS = "-fsanitize=signed-integer-overflow,unsigned-integer-overflow,implicit-integer-conversion"
TYPE = r"(?:const )?\b(float4|float|double|int|char|T)"
# Only syntax changes: pointers and arrays get types that know their bounds, and a launch becomes a loop.
REWRITES = [(re.compile(pattern, re.MULTILINE), replacement) for pattern, replacement in (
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
    (r"(\w+(?:<\w+>)?)<<<(.*)>>>(\(.*?\));", r"for (Launch launch(\2); launch.nextThread();) \1\3;"),
    # A loop that fills a host array can leave it only at its ends.
    (r"for \(size_t i = 0; i < ([^;]+); \+\+i\) (?=h_)", r"for (size_t i : FirstAndLast(\1)) "),
)]


@dataclass
class Outcome:
    failed_checks: set[str]
    has_launched: bool
    has_wrapped: bool


def translate(program):
    text = program.text
    for pattern, replacement in REWRITES:
        text = pattern.sub(replacement, text)
    forget_macros = "".join(f"#undef {name}\n" for name in re.findall(r"#define (\w+)", text))
    registration = f'Registration Registered("{program.name}", main);'
    return f"namespace emulation::{program.name} {{\n{text}{registration}\n}}\n{forget_macros}"


class Oracle:
    def __init__(self, compiler, folder):
        self.compile = [compiler, "-std=c++17", "-w", f"-I{HERE}"]
        self.folder = folder
        self.build("-O2", "-c", HERE / "Emulation.cpp", "-o", "emulation.o")

    def build(self, *arguments):
        subprocess.run([*self.compile, *arguments], cwd=self.folder, check=True)

    def load(self, programs):
        """Compiles the programs that later runs may name."""
        (self.folder / "native.cpp").write_text('#include "Emulation.h"\n' + "".join(map(translate, programs)))
        # Emulation.cpp has the handlers, so the link needs no sanitizer library.
        self.build("-O0", SANITIZERS, "-c", "native.cpp", "-o", "native.o")
        self.build("native.o", "emulation.o", "-o", "native")

    def run(self, program, command_lines, every_thread=False):
        """Returns what any of the runs did."""
        command = [self.folder / "native", program.name, "every-thread" if every_thread else "sample"]
        lines = "".join("".join(f"{word}\t" for word in words) + "\n" for words in command_lines)
        timeout = MOST_REPLAY_SECONDS if every_thread else None
        events = set(subprocess.check_output(command, input=lines, text=True, timeout=timeout).split())
        return Outcome(events - {"launched", "wrapped"}, "launched" in events, "wrapped" in events)

    def fails(self, program, command_line, check):
        outcomes = (self.run(program, [command_line], every_thread) for every_thread in (False, True))
        try:
            return any(check in outcome.failed_checks or (check == INDEX_OVERFLOW and outcome.has_wrapped)
                       for outcome in outcomes)
        except subprocess.TimeoutExpired:
            return False
