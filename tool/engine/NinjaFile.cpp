#include "tool/engine/NinjaFile.h"

#include "analysis/frontend/CompileFlags.h"
#include "files/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace cudamem {

Database parseTorchNinja(StringRef Text, StringRef Path) {
  Database Result{Path.str()};
  StringRef Directory = llvm::sys::path::parent_path(Path);
  llvm::StringMap<StringRef> Variables;
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line = Line.rtrim();
    if (!Line.consume_front("build ")) {
      auto [Name, Value] = Line.split(" = ");
      Variables[Name] = Value;
      continue;
    }
    auto [Rule, Source] = Line.split(": ").second.split(' ');
    bool IsCuda = Rule == "cuda_compile";
    if (!IsCuda && Rule != "compile")
      continue;
    std::vector<std::string> Arguments{
        Variables[IsCuda ? "nvcc" : "cxx"].str()};
    for (StringRef Flags : {"cflags", "post_cflags"})
      llvm::append_range(
          Arguments,
          splitCommand(Variables[(IsCuda ? "cuda_" : "") + Flags.str()]));

    std::string File = llvm::join(llvm::split(Source, "$ "), " ");
    auto &ByFile = IsCuda ? Result.Commands : Result.HostCommands;
    ByFile[realPath(absoluteIn(Directory, File))].push_back(
        {Directory.str(), std::move(Arguments)});
  }
  return Result;
}

} // namespace cudamem
