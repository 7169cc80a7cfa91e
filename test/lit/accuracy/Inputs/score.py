"""Compares the tool's reports with the counters and labels beside this file.

Prints what differs, then a total. Usage: score.py patterns|cases|correct SCRATCH
"""

import csv
import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOLERANCE = 0.01
# The cases are not labelled for the other checks.
LABELLED = "uncoalesced-access,bank-conflict,redundant-transfer,peer-access,shared-memory-size"


def lint(program, scratch, *options):
    """Lints a file or a folder as a project of its own, so that no neighbour counts as part of it."""
    project = scratch / program.stem
    (project / ".git").mkdir(parents=True)
    for file in program.iterdir() if program.is_dir() else [program]:
        shutil.copy(file, project)
    command = ["cudamem-lint", "--format=json", "--all", "--fail-on=never", ".", *options]
    # Code that is not analysed would pass for silent, so its exit status must fail the test.
    return json.loads(subprocess.run(command, cwd=project, stdout=subprocess.PIPE, check=True).stdout)


def alarms(report):
    return [finding for finding in report["findings"] if finding["level"] != "note"]


def describe(finding):
    return f"{finding['file']}:{finding['line']}: {finding['message']} [{finding['check']}]"


def score_patterns(scratch):
    def key(access):
        return access["file"], int(access["line"]), access["space"], access["op"]

    actual, ideal = Counter(), Counter()
    for access in lint(HERE / "patterns", scratch, "--accesses", "--arch=sm_90")["accesses"]:
        actual[key(access)] += access.get("actual") or 0
        ideal[key(access)] += access.get("ideal") or 0
    rows = list(csv.DictReader((HERE / "patterns/counters.tsv").read_text().splitlines(), delimiter="\t"))
    differing = 0
    for row in rows:
        measured = int(row["actual"]) / int(row["ideal"])
        predicted = actual[key(row)] / (ideal[key(row)] or 1)
        if abs(predicted - measured) > TOLERANCE * measured:
            print(f"{row['file']}:{row['line']}: predicted {predicted:.2f}x, measured {measured:.2f}x")
            differing += 1
    print(f"{len(rows)} patterns, {differing} differ")


def score_cases(scratch):
    faults = missed = false = 0
    for case in sorted((HERE / "cases").iterdir()):
        report = lint(case, scratch, "--arch=sm_90", f"--checks={LABELLED}", "--", "-std=c++17")
        expected = {
            (number, mark[1])
            for number, line in enumerate(case.read_text().splitlines(), 1)
            if (mark := re.search(r"// expect: ([\w-]+)", line))
        }
        faults += len(expected)
        for line, check in sorted(expected - {(f["line"], f["check"]) for f in report["findings"]}):
            print(f"{case.name}:{line}: missed [{check}]")
            missed += 1
        for finding in alarms(report):
            if (finding["line"], finding["check"]) not in expected:
                print(describe(finding))
                false += 1
    print(f"{faults} faults, {missed} missed, {false} false alarms")


def score_correct(scratch):
    programs = sorted((HERE / "correct").iterdir())
    false = 0
    for program in programs:
        text = "".join(file.read_text() for file in (program.iterdir() if program.is_dir() else [program]))
        marks = dict(re.findall(r"^// (silent|options): (.*)", text, re.MULTILINE))
        checks = [f"--checks={marks['silent']}"] if "silent" in marks else []
        for finding in alarms(lint(program, scratch, *checks, *marks.get("options", "").split())):
            print(f"{program.name}: {describe(finding)}")
            false += 1
    print(f"{len(programs)} programs, {false} false alarms")


if __name__ == "__main__":
    which, folder = sys.argv[1], Path(sys.argv[2])
    shutil.rmtree(folder, ignore_errors=True)
    {"patterns": score_patterns, "cases": score_cases, "correct": score_correct}[which](folder)
