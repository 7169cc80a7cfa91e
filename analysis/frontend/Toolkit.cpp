#include "analysis/frontend/Toolkit.h"
#include "analysis/frontend/PythonEnvironment.h"

#include "files/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <fstream>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace cudamem {
namespace {

/// The toolkits that are installed side by side, newest first.
std::vector<std::string> versionedRoots() {
  std::vector<std::string> Roots = entriesOf("/usr/local");
  llvm::erase_if(Roots, [](StringRef Root) {
    return !Root.starts_with("/usr/local/cuda-");
  });
  llvm::sort(Roots,
             [](StringRef A, StringRef B) { return A.compare_numeric(B) > 0; });
  return Roots;
}

std::optional<Toolkit> toolkitWithHeaders(const std::string &Dir) {
  llvm::SmallString<128> Header;
  // Some packages have the runtime's headers without the compiler's.
  if (!fs::exists(Dir + "/crt/host_defines.h") || fs::real_path(Dir, Header))
    return std::nullopt;
  std::ifstream Api(Dir + "/cuda_runtime_api.h");
  for (std::string Line; std::getline(Api, Line);) {
    StringRef Rest = Line;
    unsigned Version = 0;
    if (Rest.consume_front("#define CUDART_VERSION") &&
        !Rest.trim().getAsInteger(10, Version))
      return Toolkit{Header.str().str(), Version};
  }
  return std::nullopt;
}

std::optional<Toolkit> toolkitOfVariable(StringRef Name) {
  std::optional<std::string> Root = llvm::sys::Process::GetEnv(Name);
  return Root && !Root->empty() ? toolkitAt(*Root) : std::nullopt;
}

std::optional<Toolkit> searchToolkit() {
  for (StringRef Name : {"CUDA_PATH", "CUDA_HOME"})
    if (auto Found = toolkitOfVariable(Name))
      return Found;
  if (auto Nvcc = llvm::sys::findProgramByName("nvcc"))
    if (auto Found = toolkitOfCompiler(*Nvcc))
      return Found;
  if (auto Found = toolkitOfVariable("CONDA_PREFIX"))
    return Found;
  // A conda environment need not be active for its programs to run.
  if (auto Found = toolkitOfCompiler(fs::getMainExecutable("", nullptr)))
    return Found;
  // Since CUDA 13, pip's packages share one folder. torch brings only some of
  // them, so the one that we look for is the compiler's.
  if (auto Pip = findPythonPackage("nvidia/cu13/include/crt", "."))
    if (auto Found = toolkitWithHeaders(Pip->Dir + "/.."))
      return Found;
  std::vector<std::string> Roots = {"/usr/local/cuda", "/opt/cuda"};
  llvm::append_range(Roots, versionedRoots());
  Roots.emplace_back("/usr");
  for (const std::string &Root : Roots)
    if (auto Found = toolkitAt(Root))
      return Found;
  return std::nullopt;
}

} // namespace

std::optional<Toolkit> toolkitAt(StringRef Root) {
  if (auto Found = toolkitWithHeaders((Root + "/include").str()))
    return Found;
  std::vector<std::string> Platforms = entriesOf(Root + "/targets");
  for (const std::string &Platform : llvm::reverse(Platforms))
    if (auto Found = toolkitWithHeaders(Platform + "/include"))
      return Found;
  return toolkitWithHeaders(Root.str());
}

std::optional<Toolkit> toolkitOfCompiler(StringRef Path) {
  using llvm::sys::path::parent_path;
  llvm::SmallString<128> Real;
  if (fs::real_path(Path, Real))
    return std::nullopt;
  return toolkitAt(parent_path(parent_path(Real)));
}

llvm::Expected<Toolkit> findToolkit(StringRef Root) {
  if (auto Found = Root.empty() ? searchToolkit() : toolkitAt(Root))
    return *Found;
  return llvm::createStringError(
      "no CUDA Toolkit headers found" +
      (Root.empty() ? "" : " in '" + Root.str() + "'") +
      "; name a toolkit with --cuda-path or CUDA_PATH, or get the headers (no "
      "GPU needed) with "
      "'conda install -c conda-forge cuda-cudart-dev cuda-crt cuda-cccl' or "
      "'pip install nvidia-cuda-runtime nvidia-cuda-crt nvidia-cuda-cccl'");
}

} // namespace cudamem
