"""Talks to the language server about conflict.cu, in the working directory."""

import json
import signal
import subprocess
from pathlib import Path

signal.alarm(300)
server = subprocess.Popen(["cudamem-lint", "--lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
source = Path("conflict.cu").read_text().replace("  out", "/*é😀*/out")
Path("link é").symlink_to(".")
document = {"uri": Path("link é/unsaved.cu").absolute().as_uri()}
published = []
registered = []
version = 0


def send_bytes(body):
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def send(method, params, **fields):
    send_bytes(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode())


def receive():
    length = int(server.stdout.readline().split(b":")[1])
    server.stdout.readline()
    message = json.loads(server.stdout.read(length))
    if message.get("method") == "client/registerCapability":
        registered.extend(message["params"]["registrations"])
        send_bytes(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": None}).encode())
    elif "method" in message:
        published.append(message["params"])
    return message


def request(method, params):
    send(method, params, id=1)
    while "method" in (message := receive()):
        pass
    return message.get("result", message.get("error"))


def open_document(identifier, text):
    item = {**identifier, "languageId": "cuda", "version": version, "text": text}
    send("textDocument/didOpen", {"textDocument": item})


def change(text):
    global version
    version += 1
    identifier = {**document, "version": version}
    send("textDocument/didChange", {"textDocument": identifier, "contentChanges": [{"text": text}]})


def at(line, character):
    return {"line": line, "character": character}


def hover(position, identifier=document):
    return request("textDocument/hover", {"textDocument": identifier, "position": position})


def diagnostics(identifier=document):
    hover(at(0, 0), identifier)  # Its answer waits for the analysis.
    return [each for each in published if each["uri"] == identifier["uri"]][-1]["diagnostics"]


def codes():
    return {each["code"] for each in diagnostics()}


assert hover(at(0, 0))["code"] == -32002
watching = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
assert request("initialize", {"capabilities": watching})["capabilities"]["hoverProvider"]
send("initialized", {})

# Unsaved text, with positions in UTF-16 units.
open_document(document, source)
(conflict,) = diagnostics()
assert (conflict["code"], conflict["severity"]) == ("bank-conflict", 2)
assert conflict["range"] == {"start": at(5, 16), "end": at(5, 46)}
assert {each["location"]["uri"] for each in conflict["relatedInformation"]} == {document["uri"]}

# It asks to be told of changes to headers, settings and databases.
(registration,) = registered
patterns = " ".join(each["globPattern"] for each in registration["registerOptions"]["watchers"])
assert all(name in patterns for name in (".hpp", ".cudamem-lint.yaml", "compile_commands.json"))

# Hover, on a faulty access, a sound one and neither.
figures = hover(at(5, 16))["contents"]["value"]
assert "```" not in figures  # This client did not ask for Markdown.
assert "32.0x" in figures and "bank    00000000" in figures and "fixed   01234567" in figures
assert "global store of 'out' in turn: 1.0x" in hover(at(5, 7))["contents"]["value"]
assert hover(at(5, 14)) is None

# The quick fix removes the finding.
asked = {"textDocument": document, "range": conflict["range"], "context": {"diagnostics": []}}
(action,) = request("textDocument/codeAction", asked)
(edit,) = action["edit"]["changes"][document["uri"]]
lines = source.splitlines(keepends=True)
start, end = edit["range"]["start"], edit["range"]["end"]
line = lines[start["line"]]
lines[start["line"]] = line[: start["character"]] + edit["newText"] + line[end["character"] :]
change("".join(lines))
assert diagnostics() == []

# Typing: most versions are never published, and half-typed code is survived.
published.clear()
for length in range(len(source) + 1):
    change(source[:length])
assert codes() == {"bank-conflict"}
assert published[-1]["version"] == version and len(published) < len(source) / 2
for length in (40, 130, 200):
    change(source[:length])
    assert "not-analysed" in codes()

# Messages that make no sense are passed over.
for odd in (b"{", b"[]", b"null", b"3", b"{}", b'{"method": "exit"}', b'{"jsonrpc": "2.0", "method": 1}'):
    send_bytes(odd)
for odd in ({"id": [], "result": 1}, {"id": 7, "error": 3}, {"id": None, "error": {}}, {"method": "initialized"}):
    send_bytes(json.dumps({"jsonrpc": "2.0", **odd}).encode())
send_bytes(b"[" * 1_000_000)
send("textDocument/didChange", {"textDocument": 3})
assert request("no/such/method", {})["code"] == -32601
assert hover(at(-1, 2**31 - 1)) is None

# Settings are read again after a save, and their faults are shown.
change(source)
Path(".cudamem-lint.yaml").write_text("nonsense: 1\n")
send("textDocument/didSave", {"textDocument": document})
assert "unknown key 'nonsense'" in diagnostics()[0]["message"]
Path(".cudamem-lint.yaml").unlink()

# A finding in a header shows at the launch.
kernel, launch = source.split("\n\n")
Path("kernel.cuh").write_text(kernel)
change(f'#include "kernel.cuh"\n{launch}')
(conflict,) = diagnostics()
assert conflict["range"]["start"]["line"] == 1 and conflict["message"].startswith("kernel.cuh:6:")

# No fix is offered for a header that has changed since, and an edit of an open one is followed.
asked = {"textDocument": document, "range": conflict["range"], "context": {"diagnostics": []}}
assert len(request("textDocument/codeAction", asked)) == 1
Path("kernel.cuh").write_text("\n" + kernel)
assert request("textDocument/codeAction", asked) == []
open_document({"uri": Path("kernel.cuh").absolute().as_uri()}, kernel.replace("[32];", "[33];"))
assert diagnostics() == []


def open_file(name, text):
    Path(name).write_text(text)
    identifier = {"uri": Path(name).absolute().as_uri()}
    open_document(identifier, text)
    return identifier


# The database says that a file is CUDA, though its text does not.
Path("each.h").write_text("""#pragma once
#define KERNEL __device__
template <class F> __global__ void eachKernel(F f) { f(blockIdx.x * blockDim.x + threadIdx.x); }
template <class F> void each(F f) { eachKernel<<<64, 256>>>(f); }
""")
Path("compile_commands.json").write_text('[{"directory": ".", "command": "nvcc -x cu", "file": "halo.cpp"}]')
halo = open_file("halo.cpp", '#include "each.h"\nvoid f(double *u) { each([=] KERNEL(int k) { u[k * 512] = 0; }); }')
assert [each["code"] for each in diagnostics(halo)] == ["uncoalesced-access"]

# A header's finding shows although only the last of many includers has it, and there at the call.
for number in range(5):
    Path(f"idle{number}.cu").write_text('#include "filter.hpp"')
caller = '#include "filter.hpp"\nvoid solve(float *out) { apply(out); }'
Path("solver.cu").write_text(caller)
header = open_file(
    "filter.hpp",
    '#include "each.h"\ntemplate <class T> void apply(T *out) { each([=] KERNEL(int i) { out[i * 64] = 1; }); }',
)
while not any(each["uri"] == header["uri"] and each["diagnostics"] for each in published):
    receive()
assert [each["code"] for each in diagnostics(header)] == ["uncoalesced-access"]
(strided,) = diagnostics(open_file("solver.cu", caller))
assert strided["range"]["start"] == at(1, 25)

plain = {"uri": Path("plain.cpp").absolute().as_uri()}
open_document(plain, "int main() {}")
assert diagnostics(plain) == []

send("textDocument/didClose", {"textDocument": document})
assert diagnostics() == []
assert request("shutdown", None) is None
send("exit", None)
assert server.wait() == 0
