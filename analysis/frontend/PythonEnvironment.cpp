#include "analysis/frontend/PythonEnvironment.h"

#include "files/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace cudamem {
namespace {

std::string prefixOfProgram(StringRef Program) {
  return path::parent_path(path::parent_path(Program)).str();
}

std::vector<std::string> prefixesFor(StringRef ProjectDir) {
  std::vector<std::string> Prefixes;
  auto AddVariable = [&](StringRef Name, StringRef Below) {
    if (auto Dir = llvm::sys::Process::GetEnv(Name); Dir && !Dir->empty())
      Prefixes.push_back(*Dir + Below.str());
  };
  AddVariable("VIRTUAL_ENV", "");
  // A hook's environment comes first on the PATH, and the user's after it.
  std::string Programs = llvm::sys::Process::GetEnv("PATH").value_or("");
  for (StringRef Dir : llvm::split(Programs, llvm::sys::EnvPathSeparator))
    if (path::is_absolute(Dir) && fs::exists(Dir + "/python3") &&
        holdsAny(path::parent_path(Dir), {"pyvenv.cfg", "conda-meta"}))
      Prefixes.emplace_back(path::parent_path(Dir));
  AddVariable("CONDA_PREFIX", "");
  for (StringRef Name : {".venv", "venv"})
    Prefixes.push_back(absoluteIn(ProjectDir, Name));
  Prefixes.push_back(prefixOfProgram(fs::getMainExecutable("", nullptr)));
  AddVariable("HOME", "/.local");
  if (auto Python = llvm::sys::findProgramByName("python3"))
    Prefixes.push_back(prefixOfProgram(*Python));
  llvm::append_values(Prefixes, "/usr/local", "/usr");
  return Prefixes;
}

} // namespace

std::optional<std::string> PythonPackage::pythonHeaders() const {
  // A virtual environment links to the interpreter that it was made from.
  for (const std::string &Root :
       {Prefix, prefixOfProgram(realPath(Prefix + "/bin/python3")),
        std::string("/usr/local"), std::string("/usr")})
    for (const std::string &Headers : entriesOf(Root + "/include"))
      if (path::filename(Headers).starts_with(Interpreter) &&
          fs::exists(Headers + "/Python.h"))
        return Headers;
  return std::nullopt;
}

std::optional<PythonPackage> findPythonPackage(StringRef Name,
                                               StringRef ProjectDir) {
  for (const std::string &Prefix : prefixesFor(ProjectDir))
    for (const std::string &Library : entriesOf(Prefix + "/lib"))
      if (path::filename(Library).starts_with("python3"))
        for (StringRef Packages : {"/site-packages/", "/dist-packages/"})
          if (std::string Dir = (Library + Packages + Name).str();
              fs::is_directory(Dir))
            return PythonPackage{Dir, Prefix,
                                 path::filename(realPath(Library)).str()};
  return std::nullopt;
}

} // namespace cudamem
