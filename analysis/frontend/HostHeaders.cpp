#include "analysis/frontend/HostHeaders.h"

#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Process.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

namespace cudamem {
namespace {

/// Asks Clang's driver where a compiler installed in \p Prefix would look.
std::vector<std::string> searchDirs(StringRef Prefix,
                                    const std::string &Resources,
                                    std::vector<std::string> Arguments) {
  Arguments.insert(Arguments.begin(),
                   {(Prefix + "/bin/clang++").str(), "--no-default-config",
                    "-resource-dir", Resources, "-fsyntax-only", "-xc++", "-"});
  clang::DiagnosticOptions Options;
  auto Quiet = llvm::makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      clang::DiagnosticIDs::create(), Options, new clang::IgnoringDiagConsumer);
  auto Invocation = clang::createInvocation(
      llvm::map_to_vector(Arguments,
                          [](const std::string &A) { return A.c_str(); }),
      {.Diags = Quiet});
  std::vector<std::string> Dirs;
  if (!Invocation)
    return Dirs;
  for (const auto &Entry : Invocation->getHeaderSearchOpts().UserEntries)
    if (llvm::SmallString<128> Real;
        !fs::real_path(Entry.Path, Real) && !llvm::is_contained(Dirs, Real))
      Dirs.emplace_back(Real);
  return Dirs;
}

bool hasLibraries(llvm::ArrayRef<std::string> Dirs) {
  return llvm::all_of(std::array{"/cmath", "/math.h"}, [&](const char *Header) {
    return llvm::any_of(
        Dirs, [&](const std::string &Dir) { return fs::exists(Dir + Header); });
  });
}

} // namespace

llvm::Expected<std::vector<std::string>> findHostHeaders() {
  std::string Program = fs::getMainExecutable("", nullptr);
  StringRef Prefix = parent_path(parent_path(Program));
  auto Resources = [&] { return (Prefix + "/lib/cudamem-lint").str(); };
  // Test programs lie deeper in the build tree than the tool does.
  while (!Prefix.empty() && !fs::exists(Resources() + "/include/stddef.h"))
    Prefix = parent_path(Prefix);
  if (Prefix.empty())
    return llvm::createStringError(
        "the installation is incomplete: lib/cudamem-lint/include is missing "
        "beside the folder of '" +
        Program + "'");

  if (auto Dirs = searchDirs(Prefix, Resources(), {}); hasLibraries(Dirs))
    return Dirs;
  // conda keeps its compilers' libraries under a triple of its own.
  std::string Triple =
      llvm::Triple(LLVM_HOST_TRIPLE).getArchName().str() + "-conda-linux-gnu";
  for (const std::string &Root :
       {Prefix.str(), llvm::sys::Process::GetEnv("CONDA_PREFIX").value_or("")})
    if (auto Dirs = searchDirs(
            Root, Resources(),
            {"--target=" + Triple, "--gcc-toolchain=" + Root,
             (llvm::Twine("--sysroot=") + Root + "/" + Triple + "/sysroot")
                 .str()});
        hasLibraries(Dirs))
      return Dirs;
  return llvm::createStringError(
      "no C++ standard library headers found; install g++, as nvcc also needs "
      "('apt install g++' or 'conda install -c conda-forge gxx')");
}

} // namespace cudamem
