#include "analysis/frontend/BuildMacros.h"

#include "analysis/frontend/HostCompiler.h"

#include <set>

using llvm::StringRef;
using std::to_string;

namespace cudamem {
namespace {

std::string numberOf(Target Arch) { return to_string(Arch.Capability * 10); }

MacroValues versionMacros(unsigned ToolkitVersion) {
  return {{"__CUDACC_VER_MAJOR__", to_string(ToolkitVersion / 1000)},
          {"__CUDACC_VER_MINOR__", to_string(ToolkitVersion % 1000 / 10)},
          {"__CUDACC_VER_BUILD__", "0"}};
}

MacroValues nvccMacros(const CompileFlags &Flags, unsigned ToolkitVersion) {
  MacroValues Macros = versionMacros(ToolkitVersion);
  // Without the whole command, code that asks for a feature is given it.
  bool MayHaveMore = Flags.Compiler == CudaCompiler::Unknown;
  for (auto [Name, IsOn] : std::initializer_list<std::pair<const char *, bool>>{
           {"__NVCC__", true},
           {"__NVCC_DIAG_PRAGMA_SUPPORT__", true},
           {"__CUDACC_DEVICE_ATOMIC_BUILTINS__", ToolkitVersion >= 12080},
           {"__CUDACC_EXTENDED_LAMBDA__", Flags.ExtendedLambda || MayHaveMore},
           {"__CUDACC_RELAXED_CONSTEXPR__",
            Flags.RelaxedConstexpr || MayHaveMore},
           {"__CUDACC_RDC__", Flags.Relocatable},
           {"__CUDACC_EWP__", Flags.ExtensibleProgram},
           {"__CUDACC_DEBUG__", Flags.DeviceDebug && !Flags.DeviceOptimized}})
    if (IsOn)
      Macros[Name] = "1";
  std::set<unsigned> Virtual;
  for (Target Real : Flags.Targets)
    Virtual.insert(Flags.virtualTargetOf(Real).Capability * 10);
  if (Virtual.size() > 1)
    Macros["__CUDA_ARCH_LIST__"] = llvm::formatv(
        "{0:$[,]}", llvm::make_range(Virtual.begin(), Virtual.end()));
  return Macros;
}

MacroValues clangCudaMacros(const CompileFlags &Flags) {
  MacroValues Macros = {{"__CUDA__", "1"}, {"__NVPTX__", "1"}};
  if (Flags.Relocatable)
    Macros["__CLANG_RDC__"] = "1";
  return Macros;
}

MacroValues identityMacros(const HostCompiler &Host) {
  // Each compiler's releases start at x.1.
  auto PartsOf = [](llvm::VersionTuple Version) {
    return std::array{to_string(Version.getMajor()),
                      to_string(Version.getMinor().value_or(1)),
                      to_string(Version.getSubminor().value_or(0))};
  };
  auto Own = PartsOf(Host.Version);
  auto Gnu = Host.IsClang ? PartsOf(llvm::VersionTuple(4, 2, 1)) : Own;
  std::string Text = '"' + llvm::join(Own, ".") + '"';
  MacroValues Macros = {
      {"__GNUC__", Gnu[0]},       {"__GNUG__", Gnu[0]},
      {"__GNUC_MINOR__", Gnu[1]}, {"__GNUC_PATCHLEVEL__", Gnu[2]},
      {"__VERSION__", Text},      {"__FLOAT_WORD_ORDER__", "__BYTE_ORDER__"}};
  if (Host.IsClang)
    Macros.insert({{"__clang__", "1"},
                   {"__llvm__", "1"},
                   {"__clang_major__", Own[0]},
                   {"__clang_minor__", Own[1]},
                   {"__clang_patchlevel__", Own[2]},
                   {"__clang_version__", Text}});
  return Macros;
}

MacroValues hostFlagMacros(const CompileFlags &Flags) {
  auto Has = [&](StringRef Flag) {
    return llvm::is_contained(Flags.HostFlags, Flag);
  };
  StringRef Level = "0";
  for (StringRef Flag : Flags.HostFlags)
    if (Flag.consume_front("-O"))
      Level = Flag;
  MacroValues Macros = processorMacros(Flags.HostFlags);
  Macros[Level == "0" ? "__NO_INLINE__" : "__OPTIMIZE__"] = "1";
  if (Level == "s" || Level == "z")
    Macros["__OPTIMIZE_SIZE__"] = "1";
  if (Level == "fast" || Has("-ffast-math"))
    Macros["__FAST_MATH__"] = "1";
  if (!Has("-fno-exceptions"))
    Macros.insert({{"__EXCEPTIONS", "1"}, {"__cpp_exceptions", "199711L"}});
  if (!Has("-fno-rtti"))
    Macros.insert({{"__GXX_RTTI", "1"}, {"__cpp_rtti", "199711L"}});
  if (Has("-pthread") || Flags.OpenMP)
    Macros["_REENTRANT"] = "1";
  if (Flags.IsStrictStandard)
    Macros["__STRICT_ANSI__"] = "1";
  else
    Macros.insert({{"linux", "1"}, {"unix", "1"}});
  return Macros;
}

} // namespace

MacroValues toolkitMacros(Target Arch, unsigned ToolkitVersion) {
  MacroValues Macros = versionMacros(ToolkitVersion);
  Macros["__CUDA_ARCH__"] = Macros["__CUDA_ARCH_LIST__"] = numberOf(Arch);
  if (Arch.Suffix)
    Macros["__CUDA_ARCH_FAMILY_SPECIFIC__"] = numberOf(Arch);
  if (Arch.Suffix == 'a') {
    Macros["__CUDA_ARCH_SPECIFIC__"] = numberOf(Arch);
    Macros["__CUDA_ARCH_FEAT_SM" + to_string(Arch.Capability) + "_ALL"] = "1";
  }
  return Macros;
}

MacroValues compilerMacros(const CompileFlags &Flags, unsigned ToolkitVersion,
                           llvm::ArrayRef<std::string> HostDirs) {
  MacroValues Macros = Flags.Compiler == CudaCompiler::Clang
                           ? clangCudaMacros(Flags)
                           : nvccMacros(Flags, ToolkitVersion);
  Macros.merge(
      identityMacros(identifyHostCompiler(Flags.HostProgram, HostDirs)));
  Macros.merge(hostFlagMacros(Flags));
  return Macros;
}

} // namespace cudamem
