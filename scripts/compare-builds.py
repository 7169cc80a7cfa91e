#!/usr/bin/env python3
"""Prints the findings that differ between two builds, over a folder of projects.

Each subfolder is linted as one project, with any further arguments, such as --accesses.
Exits with 1 if anything differs.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path


def entries(tool: Path, project: Path, options: list[str]) -> set[str]:
    command = [str(tool), "--all", "--format=json", ".", *options]
    done = subprocess.run(command, cwd=project, capture_output=True, check=False)
    if not done.stdout:
        print(f"{project.name}: {tool} gave no report:", done.stderr.decode(errors="replace"), file=sys.stderr)
        return set()
    report = json.loads(done.stdout)

    def place(item: dict[str, object]) -> str:
        return f"{project.name}/{item['file']}:{item.get('line', 0)}"

    return {
        *(f"{place(f)}: {f['level']}: {f['message']} [{f['check']}]" for f in report["findings"]),
        *(f"{place(s)}: skipped: {s['reason']}" for s in report["skipped"]),
        *(f"{place(a)}: access: {json.dumps(a, sort_keys=True)}" for a in report.get("accesses", [])),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, help="a cudamem-lint program")
    parser.add_argument("new", type=Path, help="another")
    parser.add_argument("projects", type=Path)
    args, options = parser.parse_args(sys.argv[1:4]), sys.argv[4:]
    gone = added = same = 0
    for project in sorted(path for path in args.projects.iterdir() if path.is_dir()):
        old, new = (entries(tool.resolve(), project, options) for tool in (args.old, args.new))
        for entry in sorted(old ^ new):
            print("-" if entry in old else "+", entry, flush=True)
        gone, added, same = gone + len(old - new), added + len(new - old), same + len(old & new)
    print(f"{same} the same, {gone} gone, {added} new")
    sys.exit(bool(gone or added))


if __name__ == "__main__":
    main()
