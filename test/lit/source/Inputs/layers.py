"""Lists includes of a folder that comes later in the architecture's table."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
table = (root / "docs/architecture.md").read_text()
folders = [root / name for name in re.findall(r"^\| `([\w/-]+)` \|", table, re.MULTILINE)]


def rank(file):
    return next(folders.index(folder) for folder in file.parents if folder in folders)


sources = {file for folder in folders for kind in ("*.h", "*.cpp") for file in folder.rglob(kind)}
includes = [
    (file, root / name)
    for file in sorted(sources)
    for name in re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)
    if root / name in sources
]
wrong = [f"{file} includes {header}" for file, header in includes if rank(header) > rank(file)]
print(f"{len(includes)} includes, {len(wrong)} against the order", *wrong, sep="\n")
