#include "runtime-verify/probes/runner/Workspace.h"

#include <fstream>
#include <sstream>

namespace cudamem {
namespace {

/// Real files take minutes to compile where a kernel takes milliseconds to run.
constexpr int64_t CompileLimitSeconds = 600;

std::vector<Record> withTag(std::vector<Record> Records,
                            const std::string &Tag) {
  std::vector<Record> Kept;
  for (Record &R : Records)
    if (Tag.empty() || R.Tag == Tag)
      Kept.push_back(std::move(R));
  return Kept;
}

} // namespace

std::string readFile(const std::string &Path) {
  std::ostringstream Text;
  Text << std::ifstream(Path).rdbuf();
  return Text.str();
}

void writeFile(const std::string &Path, const std::string &Text) {
  std::ofstream(Path) << Text;
}

std::vector<Record> Workspace::steps(const std::string &Tag) const {
  return withTag(Plan, Tag);
}

int64_t Workspace::timeLimit() const { return Plan[0].number("timeLimit"); }

std::string Workspace::path(const std::string &Name) const {
  return Folder + "/" + Name;
}

void Workspace::report(const std::string &Id, const Record &Result) const {
  std::ofstream(path(Id + ".results"), std::ios::app) << Result.line();
}

void Workspace::fail(const std::string &Id, const std::string &Reason) const {
  report(Id, Record("failure").add("reason", Reason));
}

std::vector<Record> Workspace::results(const std::string &Id,
                                       const std::string &Tag) const {
  return withTag(parseRecords(readFile(path(Id + ".results"))), Tag);
}

Exit Workspace::runTool(const std::string &Name,
                        std::vector<std::string> Arguments,
                        std::string &Output) const {
  std::string Log = path(Name + ".log");
  Exit Result = runCommand({std::move(Arguments),
                            Folder,
                            Log,
                            CompileLimitSeconds,
                            {"TMPDIR=" + Folder, "LC_ALL=C"}});
  Output = readFile(Log);
  return Result;
}

} // namespace cudamem
