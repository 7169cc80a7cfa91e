#include "analysis/frontend/CompileFlags.h"

#include "analysis/frontend/FlagReader.h"
#include "analysis/frontend/ResponseFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using llvm::StringRef;

namespace cudamem {
namespace {

llvm::Error readInto(CompileFlags &Flags, llvm::ArrayRef<std::string> Arguments,
                     StringRef Directory, llvm::vfs::FileSystem &Files,
                     bool HasLists) {
  auto Expanded = expandResponseFiles(Arguments, Directory, Files);
  if (!Expanded)
    return Expanded.takeError();
  TargetFlags Earlier = std::exchange(Flags.NamedTargets, {});
  readFlags(Flags, *Expanded, Directory, Files, HasLists);
  if (Flags.NamedTargets == TargetFlags())
    Flags.NamedTargets = std::move(Earlier);
  return llvm::Error::success();
}

std::string environment(StringRef Name) {
  return llvm::sys::Process::GetEnv(Name).value_or("");
}

std::string escapeCommas(StringRef Text) {
  return llvm::join(llvm::split(Text, ','), "\\,");
}

} // namespace

llvm::Error CompileFlags::add(llvm::ArrayRef<std::string> Arguments,
                              StringRef Directory,
                              llvm::vfs::FileSystem &Files) {
  return readInto(*this, Arguments, Directory, Files, /*HasLists=*/true);
}

llvm::Error CompileFlags::addCommand(llvm::ArrayRef<std::string> Command,
                                     StringRef Directory,
                                     llvm::vfs::FileSystem &Files) {
  // Launchers such as ccache come before the compiler.
  for (StringRef Word : Command.take_until(
           [](StringRef Argument) { return Argument.starts_with("-"); })) {
    StringRef Program = llvm::sys::path::filename(Word);
    if (Program == "nvcc") {
      Compiler = CudaCompiler::Nvcc;
      break;
    }
    if (Program.starts_with("clang")) {
      Compiler = CudaCompiler::Clang;
      HostProgram = Word;
      return readInto(*this, Command, Directory, Files, /*HasLists=*/false);
    }
  }
  HostProgram = environment("NVCC_CCBIN");
  std::vector<std::string> Whole =
      splitCommand(environment("NVCC_PREPEND_FLAGS"));
  llvm::append_range(Whole, Command);
  llvm::append_range(Whole, splitCommand(environment("NVCC_APPEND_FLAGS")));
  return add(Whole, Directory, Files);
}

llvm::Error CompileFlags::chooseTargets(llvm::ArrayRef<Target> Chosen,
                                        unsigned ToolkitVersion) {
  BuildTargets Named =
      targetsOf(std::exchange(NamedTargets, {}), ToolkitVersion);
  Targets = Chosen;
  CompiledAs.clear();
  if (!Chosen.empty()) {
    llvm::sort(Targets);
    return llvm::Error::success();
  }
  if (Named.CompiledAs.empty() && !Named.Unknown.empty())
    return llvm::createStringError(
        "unknown target '" + Named.Unknown.front() +
        "' in the compiler flags; name a known one with --arch");
  for (auto [Real, Virtual] : Named.CompiledAs) {
    Targets.push_back(Real);
    if (Virtual != Real)
      CompiledAs[Real] = Virtual;
  }
  return llvm::Error::success();
}

Target CompileFlags::virtualTargetOf(Target Real) const {
  auto Found = CompiledAs.find(Real);
  return Found == CompiledAs.end() ? Real : Found->second;
}

std::vector<std::string> CompileFlags::forNvcc() const {
  std::vector<std::string> Out;
  for (const std::string &Dir :
       llvm::concat<const std::string>(QuoteDirs, IncludeDirs, FoundDirs))
    Out.push_back("-I" + escapeCommas(Dir));
  for (const std::string &Dir : SystemDirs)
    Out.push_back("-isystem=" + escapeCommas(Dir));

  for (const std::string &File : ForcedIncludes)
    Out.push_back("-include=" + escapeCommas(File));
  for (const auto &[Name, Value] : Macros)
    Out.push_back(Value ? "-D" + escapeCommas(Name + "=" + *Value)
                        : "-U" + Name);
  for (const std::string &Flag : HostFlags)
    Out.push_back("-Xcompiler=" + Flag);
  if (Standard)
    Out.push_back("-std=c++" + std::to_string(Standard));
  for (auto [Flag, IsOn] : std::initializer_list<std::pair<const char *, bool>>{
           {"--extended-lambda", ExtendedLambda},
           {"--expt-relaxed-constexpr", RelaxedConstexpr},
           {"-rdc=true", Relocatable},
           {"-D__CUDACC_DEBUG__", DeviceDebug && !DeviceOptimized},
           {"-Xcompiler=-fopenmp", OpenMP},
           {"-Xcompiler=-funsigned-char", UnsignedChar}})
    if (IsOn)
      Out.emplace_back(Flag);
  return Out;
}

std::vector<std::string> splitCommand(StringRef Command) {
  llvm::BumpPtrAllocator Arena;
  llvm::StringSaver Saver(Arena);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Command, Saver, Words);
  return {Words.begin(), Words.end()};
}

} // namespace cudamem
