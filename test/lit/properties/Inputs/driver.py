"""Lints random programs, holds the findings to native runs, and prints how many faults were found."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

# Bounds the compiler's memory.
PROGRAMS_IN_BATCH = 500


def parse_options(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="where to write the programs")
    parser.add_argument("compiler", help="clang++, for the native runs")
    parser.add_argument("--count", type=int, default=300, help="the number of programs, half of them faulty")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--least-found", type=float, default=0, metavar="PERCENT",
                        help="fail if a smaller share of the faulty programs is found")
    parser.add_argument("--list-missed", action="store_true", help="name the faulty programs that were not found")
    return parser.parse_args()


def lint(folder, programs, checks):
    """Returns each program's warnings and errors of the checks that a native run can judge."""
    findings = {f"{program.name}.cu": [] for program in programs}
    for file, program in zip(findings, programs):
        (folder / file).write_text(program.text)
    command = ["cudamem-lint", "--format=json", "--fail-on=never", *findings]
    report = json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout)
    for finding in report["findings"]:
        if finding["check"] in checks and finding["level"] != "note":
            findings[finding["file"]].append(finding)
    return findings.values()


def sweep(oracle, program, faults_may_be_harmless):
    """Returns the checks that the program breaks, which must be what the generator meant."""
    outcome = oracle.run(program, program.sweep)
    if faults_may_be_harmless and not outcome.failed_checks:
        program.fault = None
    if program.fault:
        assert program.fault.check in outcome.failed_checks, f"{program.name} lacks its fault, {program.fault.name}"
    else:
        assert not outcome.failed_checks, f"{program.name} should be correct, but breaks {outcome.failed_checks}"
        assert outcome.has_launched, f"{program.name} refuses every size"
    return outcome.failed_checks


def objection(oracle, program, failed_checks, finding):
    """Returns why the finding is wrong, or None."""
    check, command_line = finding["check"], finding.get("commandLine")
    if command_line is not None:
        # It may lie beyond the sweep, as sizes past 32 bits do.
        return None if oracle.fails(program, command_line, check) else f"a run with {command_line} does not fail so"
    return None if check in failed_checks else "no run in the sweep fails so"


def judge(oracle, programs, objection, faults_may_be_harmless):
    """Returns the faulty programs that were missed, and a line for each wrong finding."""
    missed, wrong = [], []
    findings = lint(oracle.folder, programs, oracle.checks)
    oracle.load(programs)
    for program, its_findings in zip(programs, findings):
        failed_checks = sweep(oracle, program, faults_may_be_harmless)
        confirmed_checks = set()
        for finding in its_findings:
            if reason := objection(oracle, program, failed_checks, finding):
                wrong.append(f"{finding['file']}:{finding['line']}: {finding['message']} [{finding['check']}]: {reason}")
            else:
                confirmed_checks.add(finding["check"])
        if program.fault and program.fault.check not in confirmed_checks:
            missed.append(program)
    return missed, wrong


def main(description, faults, generate, make_oracle, objection=objection, faults_may_be_harmless=False):
    options = parse_options(description)
    options.folder.mkdir(parents=True, exist_ok=True)
    oracle = make_oracle(options.compiler, options.folder.resolve())
    seeds = range(options.first_seed, options.first_seed + options.count)
    planted, missed, wrong = Counter(), {fault: [] for fault in faults}, []
    for start in range(0, len(seeds), PROGRAMS_IN_BATCH):
        programs = [generate(seed) for seed in seeds[start:start + PROGRAMS_IN_BATCH]]
        batch_missed, batch_wrong = judge(oracle, programs, objection, faults_may_be_harmless)
        planted.update(program.fault for program in programs if program.fault)
        for program in batch_missed:
            missed[program.fault].append(program.name)
        wrong += batch_wrong

    for fault, names in missed.items():
        print(f"{planted[fault] - len(names):4} of {planted[fault]:4}  {fault.check}: {fault.description}",
              *(names if options.list_missed else []))
    faulty = planted.total()
    found = faulty - sum(map(len, missed.values()))
    percent = 100 * found / faulty if faulty else 100
    print(f"{options.count} programs, {found} of {faulty} faulty ones found ({percent:.0f}%), {len(wrong)} findings wrong",
          *wrong, sep="\n")
    if percent < options.least_found:
        sys.exit(f"fewer than {options.least_found:g}% were found")
    sys.exit(1 if wrong else 0)
