#include "tool/engine/TorchFlags.h"

#include "analysis/frontend/PythonEnvironment.h"
#include "files/Paths.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudamem {
namespace {

constexpr llvm::StringLiteral ExtensionCall = "CUDAExtension(";

std::string textOf(const llvm::Twine &File, llvm::vfs::FileSystem &Files) {
  auto Text = Files.getBufferForFile(File);
  return Text ? (*Text)->getBuffer().str() : "";
}

/// Whether \p Setup has \p Word before its extensions or in that of \p Source.
/// A source that none names may belong to any.
bool mentionsFor(StringRef Setup, StringRef Source, StringRef Word) {
  auto [Before, Extensions] = Setup.split(ExtensionCall);
  for (StringRef Extension : llvm::split(Extensions, ExtensionCall))
    if (Extension.contains(Source))
      return Before.contains(Word) || Extension.contains(Word);
  return Setup.contains(Word);
}

} // namespace

bool isTorchHeader(StringRef Name) {
  return Name.contains('/') &&
         llvm::is_contained({"torch", "ATen", "c10", "THC"},
                            Name.split('/').first);
}

TorchFlags::TorchFlags(StringRef Root, llvm::vfs::FileSystem &Files)
    : Root(Root), Setup(textOf(Root + "/setup.py", Files)), Files(Files) {}

bool TorchFlags::buildsExtensions() const {
  return StringRef(Setup).contains(ExtensionCall);
}

std::vector<std::string> TorchFlags::ofInstallation() const {
  std::optional<PythonPackage> Torch = findPythonPackage("torch/include", Root);
  if (!Torch)
    return {};
  std::vector<std::string> Flags{
      "--expt-relaxed-constexpr", "-DTORCH_API_INCLUDE_EXTENSION_H",
      "-DTORCH_EXTENSION_NAME=extension",
      // A build for the CPU lacks that file, which only exports symbols.
      "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"};
  if (StringRef(textOf(Torch->Dir + "/../utils/cpp_extension.py", Files))
          .contains("-std=c++20"))
    Flags.emplace_back("-std=c++20");
  std::vector<std::string> Dirs{Torch->Dir};
  // conda keeps pybind11 apart, and in some builds all of torch's headers.
  if (!holdsAny(Torch->Dir, {"pybind11"}) &&
      holdsAny(Torch->Prefix, {"conda-meta"}))
    Dirs.push_back(Torch->Prefix + "/include");
  Dirs.push_back((holdsAny(Torch->Dir, {"torch"}) ? Torch->Dir : Dirs.back()) +
                 "/torch/csrc/api/include");
  if (std::optional<std::string> Python = Torch->pythonHeaders())
    Dirs.push_back(*Python);
  for (const std::string &Dir : Dirs)
    llvm::append_values(Flags, "-isystem", Dir);
  // pip brings cuBLAS, cuDNN and NCCL with torch. The toolkit's own come first.
  for (const std::string &Package : entriesOf(Torch->Dir + "/../../nvidia"))
    llvm::append_values(Flags, "-idirafter", Package + "/include");
  return Flags;
}

std::vector<std::string> TorchFlags::forFile(StringRef File) {
  if (!Common)
    Common = ofInstallation();
  std::vector<std::string> Flags = *Common;
  if (Flags.empty())
    return Flags;
  StringRef Source = shortPath(File, Root);
  for (std::string Macro :
       {"__CUDA_NO_HALF_OPERATORS__", "__CUDA_NO_HALF_CONVERSIONS__",
        "__CUDA_NO_BFLOAT16_CONVERSIONS__", "__CUDA_NO_HALF2_OPERATORS__"})
    if (!mentionsFor(Setup, Source, "-U" + Macro))
      Flags.push_back("-D" + Macro);
  // nvcc then includes headers that the file may rely on.
  if (StringRef(Setup).contains("extended-lambda"))
    Flags.emplace_back("--extended-lambda");
  return Flags;
}

} // namespace cudamem
