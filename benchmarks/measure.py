"""Runs the tool and its language server, and measures what they take."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DEFAULT_TOOL = str(Path(__file__).resolve().parent.parent / "build/bin/cudamem-lint")


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float


def run(command: list[str], text: bytes = b"") -> Cost:
    """Runs a command on the given standard input. Only findings may fail it."""
    if not shutil.which(command[0]):
        sys.exit(f"cannot find {command[0]}; scripts/setup builds the tool, and --help has options for other paths")
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        given.write(text)
        given.seek(0)
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=given, stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, 1):
            output.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{output.read().decode(errors='replace')}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


class Editor:
    """A language client with one open file."""

    def __init__(self, command: list[str], file: Path) -> None:
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.text = file.read_text(errors="replace")
        self.document: dict[str, Any] = {"uri": file.resolve().as_uri(), "version": 0}
        self.send("initialize", {"capabilities": {}}, id=1)
        opened = {**self.document, "languageId": "cuda", "text": self.text}
        self.send("textDocument/didOpen", {"textDocument": opened})
        self.await_diagnostics()

    def send(self, method: str, params: object, **more: object) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def await_diagnostics(self) -> None:
        assert self.server.stdout
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            self.server.stdout.readline()
            params = json.loads(self.server.stdout.read(length)).get("params", {})
            if "diagnostics" in params and params["uri"] == self.document["uri"]:
                return

    def status(self, field: str) -> float:
        """A memory figure of the server, in megabytes."""
        lines = Path(f"/proc/{self.server.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024

    def cpu(self) -> float:
        # The process's processor clock, as clock_getcpuclockid(3) names it.
        return time.clock_gettime(~self.server.pid << 3 | 2)

    def edit(self) -> Cost:
        self.document["version"] += 1
        change = {"text": f"{self.text}\nint edit{self.document['version']};\n"}
        start, cpu = time.perf_counter(), self.cpu()
        self.send("textDocument/didChange", {"textDocument": self.document, "contentChanges": [change]})
        self.await_diagnostics()
        return Cost(time.perf_counter() - start, self.cpu() - cpu, self.status("VmRSS"))

    def close(self) -> None:
        self.send("shutdown", None, id=2)
        self.send("exit", None)
        self.server.communicate()
