#include "analysis/frontend/HostCompiler.h"

#include "files/Paths.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/MacroBuilder.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

using llvm::StringRef;
using llvm::VersionTuple;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace cudamem {
namespace {

/// Empty if \p Text is no version.
VersionTuple versionOf(StringRef Text) {
  VersionTuple Version;
  return Version.tryParse(Text) ? VersionTuple() : Version;
}

/// As in `g++-12`.
VersionTuple versionInName(StringRef Program) {
  return versionOf(path::filename(Program).rsplit('-').second);
}

/// Debian names GCC's folder for the major version alone, but an object file
/// there has the rest, as in "GCC: (Debian 12.2.0-14) 12.2.0".
VersionTuple versionInObject(const std::string &File) {
  if (!fs::is_regular_file(File))
    return {};
  auto Bytes = llvm::MemoryBuffer::getFile(File);
  if (!Bytes)
    return {};
  StringRef Stamp = (*Bytes)->getBuffer().split("GCC: (").second;
  return versionOf(Stamp.split(") ").second.take_until(
      [](char C) { return C == '\0' || C == ' '; }));
}

/// The newest under \p Prefix that has the major version of \p Wanted, if any.
VersionTuple installedVersion(StringRef Prefix, bool IsClang,
                              VersionTuple Wanted) {
  std::vector<std::string> Homes = {(Prefix + "/lib/clang").str()};
  if (!IsClang) {
    Homes = entriesOf(Prefix + "/lib/gcc");
    llvm::append_range(Homes, entriesOf(Prefix + "/lib64/gcc"));
  }
  VersionTuple Newest;
  for (const std::string &Home : Homes)
    for (const std::string &Dir : entriesOf(Home))
      if (VersionTuple Version = versionOf(path::filename(Dir));
          Wanted.empty() || Version.getMajor() == Wanted.getMajor())
        Newest =
            std::max({Newest, Version, versionInObject(Dir + "/crtbegin.o")});
  return std::max(Newest, Wanted);
}

VersionTuple versionOfLibrary(llvm::ArrayRef<std::string> HostDirs) {
  for (StringRef Dir : HostDirs)
    if (VersionTuple Version = versionOf(path::filename(Dir)); !Version.empty())
      return Version;
  return {};
}

std::unique_ptr<clang::TargetInfo> hostTarget(clang::TargetOptions &Options) {
  clang::DiagnosticOptions Settings;
  clang::DiagnosticsEngine Quiet(clang::DiagnosticIDs::create(), Settings,
                                 new clang::IgnoringDiagConsumer);
  Options.Triple = LLVM_HOST_TRIPLE;
  return std::unique_ptr<clang::TargetInfo>(
      clang::TargetInfo::CreateTargetInfo(Quiet, Options));
}

/// None for a processor that Clang does not know.
std::map<std::string, std::string> macrosOf(clang::TargetOptions Options) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  clang::MacroBuilder Builder(Out);
  if (auto Host = hostTarget(Options))
    Host->getTargetDefines({}, Builder);
  std::map<std::string, std::string> Macros;
  for (StringRef Line : llvm::split(Text, '\n'))
    if (Line.consume_front("#define "))
      Macros.emplace(Line.split(' '));
  return Macros;
}

} // namespace

HostCompiler identifyHostCompiler(StringRef Program,
                                  llvm::ArrayRef<std::string> HostDirs) {
  std::string Name = Program.empty() ? "gcc" : Program.str();
  if (path::is_absolute(Name) && fs::is_directory(Name))
    Name += "/gcc";
  llvm::ErrorOr<std::string> Found = llvm::sys::findProgramByName(Name);
  std::string Real = Found && fs::exists(*Found) ? realPath(*Found) : "";
  auto IsClang = [](StringRef P) {
    return path::filename(P).contains("clang");
  };
  HostCompiler Host{IsClang(Name) || IsClang(Real),
                    std::max(versionInName(Name), versionInName(Real))};
  if (!Real.empty())
    Host.Version = installedVersion(path::parent_path(path::parent_path(Real)),
                                    Host.IsClang, Host.Version);
  if (Host.Version.empty())
    Host.Version = Host.IsClang ? VersionTuple(CLANG_VERSION_MAJOR)
                                : versionOfLibrary(HostDirs);
  return Host;
}

bool isProcessorFlag(StringRef Flag) {
  if (!Flag.consume_front("-m"))
    return false;
  if (Flag.consume_front("arch="))
    return !Flag.empty() && llvm::all_of(Flag, [](char C) {
      return llvm::isAlnum(C) || C == '-' || C == '.' || C == '+';
    });
  Flag.consume_front("no-");
  clang::TargetOptions Options;
  auto Host = hostTarget(Options);
  // Other processors' tables take any name.
  return Host->getTriple().isX86() && Host->isValidFeatureName(Flag);
}

std::map<std::string, std::string>
processorMacros(llvm::ArrayRef<std::string> Flags) {
  clang::TargetOptions Options;
  for (StringRef Flag : Flags) {
    if (!isProcessorFlag(Flag))
      continue;
    if (Flag.consume_front("-march="))
      Options.CPU = Flag;
    else if (Flag.consume_front("-mno-"))
      Options.FeaturesAsWritten.push_back("-" + Flag.str());
    else
      Options.FeaturesAsWritten.push_back("+" + Flag.drop_front(2).str());
  }
  if (Options.CPU.empty() && Options.FeaturesAsWritten.empty())
    return {};
  if (Options.CPU == "native") {
    Options.CPU = llvm::sys::getHostCPUName();
    // A virtual machine may lack some features of its model.
    for (const auto &[Feature, IsOn] : llvm::sys::getHostCPUFeatures())
      if (!IsOn)
        Options.FeaturesAsWritten.insert(Options.FeaturesAsWritten.begin(),
                                         "-" + Feature.str());
  }
  std::map<std::string, std::string> Macros = macrosOf(Options);
  for (const auto &Usual : macrosOf({}))
    Macros.erase(Usual.first);
  return Macros;
}

} // namespace cudamem
