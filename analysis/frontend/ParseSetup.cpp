#include "analysis/frontend/ParseSetup.h"

#include "analysis/frontend/BuildMacros.h"
#include "analysis/frontend/MacroViews.h"
#include "analysis/frontend/SourceFiles.h"
#include "files/Paths.h"
#include "clang/Basic/Version.h"

using llvm::StringRef;
using llvm::Twine;

namespace cudamem {
namespace {

/// nvcc's own default.
constexpr unsigned DefaultStandard = 17;

std::string define(const Twine &Name, const Twine &Value) {
  // The blank line ends the macro even if its value ends in a backslash.
  return ("#define " + Name + " " + Value + "\n\n").str();
}

std::string defineAll(const MacroValues &Macros) {
  std::string Text;
  for (const auto &[Name, Value] : Macros)
    Text += define(Name, Value);
  return Text;
}

/// Whether the macro configures the runtime or the standard libraries.
/// `_GNU_SOURCE` and those that it implies are on anyway.
bool affectsPrelude(StringRef Macro) {
  return Macro.starts_with("_GLIBCXX") || Macro.starts_with("__STDC") ||
         Macro == "_FILE_OFFSET_BITS" || Macro == "_TIME_BITS" ||
         Macro == "CUDA_API_PER_THREAD_DEFAULT_STREAM";
}

bool holdsToolkitLibrary(const std::string &Dir) {
  return holdsAny(
      Dir, {"cub/version.cuh", "thrust/version.h", "cuda/std/type_traits"});
}

/// Builds pass these with `-I` too, but their code is no more the user's for
/// that.
bool holdsOtherLibrary(const std::string &Dir) {
  return holdsAny(Dir, {"cutlass/cutlass.h", "cutlass/util/host_tensor.h",
                        "Kokkos_Core.hpp", "RAJA/RAJA.hpp", "ATen/ATen.h",
                        "torch/torch.h", "Python.h"});
}

} // namespace

ParseSetup::ParseSetup(CompileFlags Flags, Target Arch, const Toolkit &Kit,
                       llvm::ArrayRef<std::string> Host)
    : QuoteDirs(std::move(Flags.QuoteDirs)),
      ToolkitDirs{Kit.IncludeDir + "/cccl"}, HostDirs(Host),
      BeforePrelude(
          define(SystemViewMacro, "") +
          defineAll(toolkitMacros(Flags.virtualTargetOf(Arch), Kit.Version))),
      AfterPrelude(defineAll(compilerMacros(Flags, Kit.Version, Host))),
      Standard(Flags.Standard ? Flags.Standard : DefaultStandard),
      OpenMP(Flags.OpenMP), UnsignedChar(Flags.UnsignedChar) {
  // Moving /usr/include forward would break the C++ library's `#include_next`.
  if (!llvm::is_contained(HostDirs, Kit.IncludeDir))
    ToolkitDirs.insert(ToolkitDirs.begin(), Kit.IncludeDir);

  auto AddDirs = [&](llvm::ArrayRef<std::string> Given,
                     std::vector<std::string> &Usual) {
    for (const std::string &Path : Given) {
      std::string Dir = realPath(Path);
      if (llvm::is_contained(searchDirs(), Dir))
        continue;
      if (isWithin(Dir, ToolkitDirs.front()) ||
          llvm::sys::fs::exists(Dir + "/cuda_runtime_api.h"))
        ToolkitDirs.push_back(Dir);
      else if (holdsToolkitLibrary(Dir))
        VendoredDirs.push_back(Dir);
      else
        (holdsOtherLibrary(Dir) ? ThirdPartyDirs : Usual).push_back(Dir);
    }
  };
  AddDirs(Flags.SystemDirs, ThirdPartyDirs);
  AddDirs(Flags.IncludeDirs, UserDirs);
  AddDirs(Flags.FoundDirs, FoundDirs);

  for (const auto &[Name, Value] : Flags.Macros) {
    // The target decides this one.
    if (Name == "__CUDA_ARCH__")
      continue;
    (affectsPrelude(Name) ? BeforePrelude : AfterPrelude) +=
        Value ? define(Name, *Value) : "#undef " + Name + "\n";
  }
  // nvcc includes this too, but `NDEBUG` should not cost a prelude of its own.
  AfterPrelude += "#include <assert.h>\n";
  if (Flags.IsC)
    AfterPrelude += "#include <FromC.cuh>\n";
  if (Flags.ExtendedLambda)
    AfterPrelude += "#include <functional>\n";
  for (StringRef File : Flags.ForcedIncludes)
    AfterPrelude += ("#include \"" + File + "\"\n").str();
}

ParseSetup ParseSetup::forPrelude() const {
  ParseSetup Common = *this;
  Common.FoundDirs = Common.QuoteDirs = Common.UserDirs =
      Common.ThirdPartyDirs = Common.VendoredDirs = {};
  Common.ToolkitDirs.resize(1);
  Common.AfterPrelude.clear();
  return Common;
}

ParseSetup ParseSetup::forHost() const {
  ParseSetup Host = *this;
  Host.IsForHost = true;
  // Clang has its own, as it parses for a device all the same.
  Host.BeforePrelude = "#undef __CUDA_ARCH__\n";
  for (StringRef Line : llvm::split(BeforePrelude, '\n'))
    if (!Line.starts_with("#define __CUDA_ARCH_") ||
        Line.starts_with("#define __CUDA_ARCH_LIST__"))
      Host.BeforePrelude += Line.str() + '\n';
  return Host;
}

std::string ParseSetup::identity() const {
  std::string Text = clang::getClangFullVersion() +
#include "FrontendRevision.inc"
      ;
  llvm::raw_string_ostream Out(Text);
  for (const PreludeFile &File : preludeFiles())
    Out << ' ' << uint64_t(fingerprintOf(File.Text));
  for (const auto *Dirs : {&FoundDirs, &QuoteDirs, &UserDirs, &ThirdPartyDirs,
                           &VendoredDirs, &ToolkitDirs, &HostDirs})
    Out << '\0' << llvm::join(*Dirs, "\n");
  Out << '\0' << BeforePrelude << '\0' << AfterPrelude << '\0' << Standard
      << OpenMP << UnsignedChar;
  return Text;
}

std::vector<std::string> ParseSetup::searchDirs() const {
  auto All = llvm::concat<const std::string>(
      UserDirs, VendoredDirs, ThirdPartyDirs, ToolkitDirs, HostDirs, FoundDirs);
  return {All.begin(), All.end()};
}

std::vector<std::string> ParseSetup::libraryDirs() const {
  std::vector<std::string> Dirs = VendoredDirs;
  llvm::append_range(Dirs, ToolkitDirs);
  // Other libraries are installed beside the C library.
  llvm::copy_if(HostDirs, std::back_inserter(Dirs), [](StringRef Dir) {
    return Dir.contains("/c++") || Dir.contains("/lib/");
  });
  return Dirs;
}

llvm::ArrayRef<PreludeFile> preludeFiles() {
  static constexpr PreludeFile Files[] = {
#include "PreludeFiles.inc"
  };
  return Files;
}

} // namespace cudamem
