"""Writes a project whose files test for just the macros that nvcc defines.

Each file is built with other flags, and includes a missing header named for
each macro that differs.
"""

import json
import platform
import re
import shlex
import subprocess
from pathlib import Path

COMMANDS = [
    "-arch=sm_90",
    "-arch=sm_90a -std=c++20 -O3 -rdc true --extended-lambda",
    "-arch=compute_80 -code=sm_90 -std=c++14 -G --expt-relaxed-constexpr",
    "-arch=sm_90 -G -dopt on --default-stream per-thread -rdc=true -rdc=false -ewp",
    "-arch=sm_90 -dlto --optimize 2 -noeh -Xcompiler -fno-rtti,-pthread",
    "-arch=sm_90 -Xcompiler -Os,-ffast-math,-fopenmp,-funsigned-char",
]
if platform.machine() == "x86_64":
    COMMANDS += [
        "-arch=sm_90 -Xcompiler -mavx2",
        "-arch=sm_90 -Xcompiler=-march=haswell,-mno-fma",
    ]

# What GCC says of its own types, features and tuning is not imitated.
UNCOMPARED = re.compile(
    r"__(cpp_(?!exceptions|rtti)|GCC_|GXX_(?!RTTI)|GLIBCXX_|GNUC_.*_(NAME|INLINE)|HAVE_|ATOMIC_HLE"
    r"|B?FLT|L?DBL|DEC|U?INT_FAST|SIZEOF_(FLOAT\d|LONG_DOUBLE)|.*_(ALIGNMENT|WIDTH|MIN|TYPE)__"
    r"|NO_(?!INLINE)|FP_FAST|(FINITE|ASSOCIATIVE|RECIPROCAL)_MATH|STDC_(IEC|ISO)|DEPRECATED"
    r"|(?i:pi[ce]__)|FXSR|MMX_WITH|SEG_|code_model|tune|core_avx2|haswell|k8|CUDACC_VER_BUILD)"
    r"|_STDC_PREDEF_H|__CUDA_RUNTIME_H__"
)
# These are only compared for being defined.
OTHER_VALUE = {"_OPENMP", "__cplusplus"}
ALWAYS_TESTED = {"__clang__", "__clang_major__", "__llvm__", "__CUDA__", "__NVPTX__"}


def macros_of(flags):
    # With its guard defined, the runtime's header adds nothing.
    command = ["nvcc", "-E", "-Xcompiler", "-dM", "-D__CUDA_RUNTIME_H__", "empty.cu"]
    text = subprocess.check_output(command + shlex.split(flags), text=True)
    found = dict(re.findall(r"^#define (\w+) (.*)$", text, re.MULTILINE))
    return {name: value for name, value in found.items() if not UNCOMPARED.match(name)}


def test_of(name, value):
    if value is None:
        differs = f"defined({name})"
    elif re.fullmatch(r"\d+L?", value) and name not in OTHER_VALUE:
        differs = f"!defined({name}) || {name} != {value}"
    else:
        differs = f"!defined({name})"
    return f"#if {differs}\n#include <{name}>\n#endif\n"


Path("empty.cu").touch()
expected = [macros_of(flags) for flags in COMMANDS]
names = sorted(ALWAYS_TESTED.union(*expected))
entries = []
for index, (flags, macros) in enumerate(zip(COMMANDS, expected)):
    tests = "".join(test_of(name, macros.get(name)) for name in names)
    # They must also hold after a system header, and in the user's own.
    Path(f"{index}.h").write_text(tests)
    Path(f"{index}.cu").write_text(f'#include <vector>\n#include "{index}.h"\nint code;\n{tests}')
    entries.append({"directory": ".", "file": f"{index}.cu", "command": f"nvcc {flags}"})
Path("compile_commands.json").write_text(json.dumps(entries))
