"""Runs programs against the runtime in Emulation.h, and says which lines race."""

from pathlib import Path
from typing import Any

from sized.oracle import LAUNCH, NativeRunner, Outcome
from sized.programs import Program

from .faults import CHECKS, STREAM_RACE

# Only syntax changes, and each line keeps its number.
REWRITES = (
    (r"^#include.*", ""),
    (r"\A", "#line 1\n"),
    (r"\bfloat(?= \*|>)", "Cell"),
    (r"(?<=\w)\[(?!\])", "[noteLine(__LINE__) + "),
    (LAUNCH, r"Launch(\2).run([&] { \1\3; });"),
)


class Oracle(NativeRunner):
    emulation = Path(__file__).resolve().parent
    rewrites = REWRITES
    checks = CHECKS

    def run(self, program: Program, command_lines: list[list[str]]) -> Outcome:
        outcome = self.observe(program, command_lines)
        assert "invalid" not in outcome.failed_checks, f"{program.name} misuses CUDA"
        return outcome


def objection(
    oracle: Oracle, program: Program, failed_checks: set[str], finding: dict[str, Any]
) -> str | None:
    """Returns why the finding is wrong, or None."""
    if (command_line := finding.get("commandLine")) is not None:
        failed_checks = oracle.run(program, [command_line]).failed_checks
    if finding["check"] not in failed_checks:
        return "no run fails so"
    if finding["check"] != STREAM_RACE:
        return None
    earlier = next(
        note["line"] for note in finding["notes"] if "earlier work" in note["message"]
    )
    if f"{earlier}-{finding['line']}" not in failed_checks:
        return f"it does not race with line {earlier}"
    return None
