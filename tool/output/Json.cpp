#include "llvm/Support/JSON.h"
#include "files/Paths.h"
#include "files/Text.h"
#include "tool/output/CoverageTable.h"
#include "tool/output/Formats.h"
#include "tool/output/Wording.h"

namespace cudamem {
namespace {

class JsonWriter {
public:
  JsonWriter(const Results &Run, llvm::raw_ostream &OS)
      : Run(Run), J(OS, /*IndentSize=*/2) {}

  void write() {
    J.object([&] {
      list("findings", Run.Shown.Findings);
      list("accesses", Run.ListsAccesses ? llvm::ArrayRef(Run.Shown.Accesses)
                                         : llvm::ArrayRef<AccessFigures>());
      list("skipped", Run.Shown.Skips);
      list("coverage", Run.ListsCoverage ? llvm::ArrayRef(Run.Shown.Sites)
                                         : llvm::ArrayRef<SiteCoverage>());
      J.attributeObject("summary", [&] { totals(); });
    });
  }

private:
  template <class Range> void list(llvm::StringRef Key, const Range &Items) {
    J.attributeArray(Key, [&] {
      for (const auto &Item : Items)
        J.object([&] { fields(Item); });
    });
  }

  void text(llvm::StringRef Key, llvm::StringRef Bytes) {
    J.attribute(Key, validText(Bytes));
  }

  void fields(const Place &Where) {
    auto Column = [&](unsigned Line, unsigned Stored) {
      return Line == 1 ? Run.Files[Where.File].shownColumn(Line, Stored)
                       : Stored;
    };
    text("file", shortPath(Where.File, Run.WorkingDirectory));
    J.attribute("line", Where.Line);
    J.attribute("column", Column(Where.Line, Where.Column));
    J.attribute("endLine", Where.EndLine);
    J.attribute("endColumn", Column(Where.EndLine, Where.EndColumn));
  }

  void fields(const Note &N) {
    fields(N.Where);
    text("message", N.Message);
  }

  void fields(const Verification &Verified) {
    text("verdict", nameOf(Verified.Result));
    text("detail", Verified.Detail);
    J.attributeObject("measurements", [&] {
      for (const Measurement &M : Verified.Measurements)
        J.attribute(M.Name, finite(M.Value));
    });
  }

  void fields(const Finding &Found) {
    text("check", Found.Check);
    text("kind", Found.Kind);
    text("level", nameOf(Found.Severity));
    fields(Found.Where);
    text("message", Found.Message);
    text("function", Found.Function);
    J.attribute("wastedBytes", finite(Found.Waste));
    if (Found.Worth)
      J.attribute("savedNanoseconds",
                  finite(std::round(Found.Worth->Nanoseconds)));
    if (Found.Worth && Found.Worth->Speedup) {
      J.attribute("speedup", finite(Found.Worth->Speedup));
      J.attribute("kernelSpeedup", finite(Found.Worth->KernelSpeedup));
    }
    list("notes", Found.Notes);
    if (const auto &Inputs = Found.Evidence.Inputs;
        Inputs && Inputs->CommandLine)
      J.attribute("commandLine", llvm::json::Array(*Inputs->CommandLine));
    if (Found.Remedy) {
      text("fix", Found.Remedy->Title);
      J.attribute("fixIsSafe", Found.Remedy->IsSafe);
    }
    if (Found.Verified)
      J.attributeObject("verification", [&] { fields(*Found.Verified); });
  }

  void fields(const AccessFigures &Access) {
    auto Figure = [&](uint64_t Value) {
      return Access.Known == Basis::Unknown ? llvm::json::Value(nullptr)
                                            : llvm::json::Value(Value);
    };
    fields(Access.Where);
    text("kernel", Access.Kernel);
    text("name", Access.Name);
    text("space", nameOf(Access.In));
    text("op", nameOf(Access.Op));
    J.attribute("requests", Access.Requests);
    J.attribute("actual", Figure(Access.Actual));
    J.attribute("ideal", Figure(Access.Ideal));
    text("basis", nameOf(Access.Known));
  }

  void fields(const Skipped &Skip) {
    fields(Skip.Where);
    text("reason", Skip.Reason);
    J.attribute("lost", Skip.Lost);
  }

  void fields(const SiteCoverage &Site) {
    fields(Site.Where);
    text("kind", nameOf(Site.Kind));
    J.attribute("judged", !Site.Why);
    if (!Site.Why)
      return;
    text("gap", nameOf(*Site.Why));
    text("reason", reasonFor(*Site.Why));
  }

  void totals() {
    J.attribute("complete", Run.Shown.isComplete());
    J.attribute("files", Run.Shown.Units.size());
    J.attribute("kernels", Run.Shown.Kernels.size());
    J.attribute("unknownAccesses", unknownAccesses(Run.Shown));
    for (const SiteCounts &Of : countSites(Run.Shown))
      J.attributeObject(Of.Plural, [&] {
        J.attribute("judged", Of.Judged);
        J.attribute("all", Of.All);
      });
    J.attribute("hiddenNotes", Run.Omitted.Notes);
    J.attribute("suppressed", Run.Omitted.Suppressed);
    J.attribute("inBaseline", Run.Omitted.InBaseline);
    J.attribute("onUnchangedLines", Run.Omitted.NotNew);
    J.attribute("fixed", Run.Omitted.Fixed);
    J.attribute("excludedFiles", Run.Omitted.ExcludedFiles);
  }

  /// JSON has no infinity.
  static llvm::json::Value finite(double Value) {
    return std::isfinite(Value) ? llvm::json::Value(Value) : nullptr;
  }

  const Results &Run;
  llvm::json::OStream J;
};

} // namespace

void writeJson(const Results &Run, llvm::raw_ostream &OS) {
  JsonWriter(Run, OS).write();
  OS << '\n';
}

} // namespace cudamem
