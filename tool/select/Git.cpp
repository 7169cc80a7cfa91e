#include "tool/select/Git.h"

#include "files/WholeFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

namespace cudamem {
namespace {

/// Git gives its hooks these, which hold for the outer repository only.
bool locatesRepository(llvm::StringRef Variable) {
  return llvm::is_contained({"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                             "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"},
                            Variable.split('=').first);
}

} // namespace

llvm::Expected<Git> Git::open(llvm::StringRef Root, bool IsSubmodule) {
  auto Program = llvm::sys::findProgramByName("git");
  if (!Program)
    return llvm::createStringError("git is not installed");
  Git Repository;
  Repository.Program = *Program;
  Repository.Root = Root;
  Repository.IsSubmodule = IsSubmodule;
  // CI services mark their checkout as safe in this way.
  llvm::to_integer(llvm::sys::Process::GetEnv("GIT_CONFIG_COUNT").value_or(""),
                   Repository.OverrideCount);
  Repository.configure("core.fsmonitor", "");
  Repository.configure("core.hooksPath", "/dev/null");
  Repository.configure("core.quotePath", "false");
  // Comparing the work tree passes each file through its filter.
  auto Keys = Repository.run({"config", "--null", "--name-only", "--list"});
  if (!Keys)
    return Keys.takeError();
  for (llvm::StringRef Key : llvm::split(*Keys, '\0'))
    if (Key.starts_with("filter."))
      Repository.configure(Key, "");
  return Repository;
}

void Git::configure(const llvm::Twine &Key, llvm::StringRef Value) {
  unsigned Index = OverrideCount++;
  Overrides.push_back(llvm::formatv("GIT_CONFIG_KEY_{0}={1}", Index, Key));
  Overrides.push_back(llvm::formatv("GIT_CONFIG_VALUE_{0}={1}", Index, Value));
}

llvm::Expected<std::string>
Git::run(llvm::ArrayRef<llvm::StringRef> Arguments) const {
  std::string Count = "GIT_CONFIG_COUNT=" + llvm::utostr(OverrideCount);
  // A partial clone fetches on demand, through commands of its choosing.
  std::vector<llvm::StringRef> Environment{
      Count, "GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1",
      "GIT_OPTIONAL_LOCKS=0", "GIT_DIFF_OPTS="};
  llvm::append_range(Environment, Overrides);
  // The first of two like names wins.
  for (char **Variable = environ; *Variable; ++Variable)
    if (!IsSubmodule || !locatesRepository(*Variable))
      Environment.emplace_back(*Variable);

  llvm::SmallString<128> Outputs[2];
  llvm::FileRemover Removers[2];
  for (auto [Path, Remover] : llvm::zip(Outputs, Removers)) {
    if (auto Failure = llvm::sys::fs::createTemporaryFile("git", "txt", Path))
      return llvm::createStringError("cannot create a temporary file: " +
                                     Failure.message());
    Remover.setFile(Path);
  }
  std::vector<llvm::StringRef> Command{Program, "--no-pager", "-C", Root};
  llvm::append_range(Command, Arguments);
  int Status = llvm::sys::ExecuteAndWait(Program, Command, Environment,
                                         {"", Outputs[0], Outputs[1]});
  auto Text = readWholeFile(Outputs[Status != 0]);
  if (!Text || Status == 0)
    return Text;
  return llvm::createStringError("git " + Arguments.front() + " failed: " +
                                 llvm::StringRef(*Text).split('\n').first);
}

} // namespace cudamem
