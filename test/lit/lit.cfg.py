# ruff: noqa: F821 (lit provides `config`)
import os
import shutil
import subprocess

import lit.formats
import lit.TestingConfig

config.name = "cudamem-lint"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.project_binary_dir, "test", "lit")

tool_dir = os.path.join(config.project_binary_dir, "bin")
# conda keeps FileCheck and its kin out of bin.
llvm_dirs = [config.llvm_tools_dir, os.path.join(config.llvm_tools_dir, "..", "libexec", "llvm")]
search_path = os.pathsep.join([tool_dir, *llvm_dirs, os.environ["PATH"]])
config.environment["PATH"] = search_path
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")
for name in ("CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX", "ASAN_OPTIONS", "UBSAN_OPTIONS"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
# %check(NAME flags...): the file's findings of one check are just those it expects.
config.substitutions.append(
    (
        r"%check\(([\w-]+)([^)]*)\)",
        lit.TestingConfig.SubstituteCaptures(
            r"cudamem-lint --all --by-place --fail-on=never --checks=\1 %s \2"
            r" | FileCheck %s --implicit-check-not='[\1]'"
        ),
    )
)
# %verify-both(NAME): the verdicts on that check's findings are those of CHECK,
# and those of FIXED once `Fixed` is true in the bundle's copy of the file.
config.substitutions.append(
    (
        r"%verify-both\(([\w-]+)\)",
        lit.TestingConfig.SubstituteCaptures(
            r"lint() { cudamem-lint --all --fail-on=never --checks=\1 $1=%t %s; };"
            r" lint --verify-bundle && sh %t/run.sh && lint --verify-results | FileCheck %s"
            r" && sed -i 's/Fixed = false/Fixed = true/' %t/sources/own/%s && sh %t/run.sh"
            r" && lint --verify-results | FileCheck %s --check-prefix=FIXED"
        ),
    )
)
config.substitutions.append(("%cxx", config.compiler))
config.substitutions.append(("%root", config.project_source_dir))

for program in ("nvcc", "nvim", "pre-commit", "actionlint"):
    if shutil.which(program, path=search_path):
        config.available_features.add(program)
if config.has_verify:
    config.available_features.add("verify")
if shutil.which("nvidia-smi") and b"GPU" in subprocess.run(
    ["nvidia-smi", "-L"], capture_output=True, check=False
).stdout:
    config.available_features.add("gpu")
