#include "tool/engine/TorchFlags.h"

#include "analysis/frontend/PythonEnvironment.h"
#include "files/Paths.h"

using llvm::StringRef;

namespace cudamem {

bool isTorchHeader(StringRef Name) {
  return Name.contains('/') &&
         llvm::is_contained({"torch", "ATen", "c10", "THC"},
                            Name.split('/').first);
}

std::vector<std::string> torchFlags(StringRef Root,
                                    llvm::vfs::FileSystem &Files) {
  std::optional<PythonPackage> Torch = findPythonPackage("torch/include", Root);
  if (!Torch)
    return {};
  auto Mentions = [&](StringRef File, StringRef Flag) {
    auto Text = Files.getBufferForFile(File);
    return Text && (*Text)->getBuffer().contains(Flag);
  };
  std::vector<std::string> Flags{

      "--expt-relaxed-constexpr", "-DTORCH_API_INCLUDE_EXTENSION_H",
      "-DTORCH_EXTENSION_NAME=extension",
      // A build for the CPU lacks that file, which only sets symbols'
      // visibility.
      "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"};
  if (Mentions(Torch->Dir + "/../utils/cpp_extension.py", "-std=c++20"))
    Flags.emplace_back("-std=c++20");
  for (std::string Macro :
       {"__CUDA_NO_HALF_OPERATORS__", "__CUDA_NO_HALF_CONVERSIONS__",
        "__CUDA_NO_BFLOAT16_CONVERSIONS__", "__CUDA_NO_HALF2_OPERATORS__"})
    if (!Mentions(absoluteIn(Root, "setup.py"), "-U" + Macro))
      Flags.push_back("-D" + Macro);

  std::vector<std::string> Dirs{Torch->Dir,
                                Torch->Dir + "/torch/csrc/api/include"};
  if (std::optional<std::string> Python = Torch->pythonHeaders())
    Dirs.push_back(*Python);
  // conda keeps pybind11 apart.
  if (!holdsAny(Torch->Dir, {"pybind11"}) &&
      holdsAny(Torch->Prefix, {"conda-meta"}))
    Dirs.push_back(Torch->Prefix + "/include");
  for (const std::string &Dir : Dirs)
    llvm::append_values(Flags, "-isystem", Dir);
  return Flags;
}

} // namespace cudamem
