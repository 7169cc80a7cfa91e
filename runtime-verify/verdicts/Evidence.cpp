#include "runtime-verify/verdicts/Evidence.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace cudamem {
namespace {

constexpr const char *WithoutInputs =
    ", but the run did not have the finding's inputs";

/// The compiler may credit a call to another line of its statement.
bool isOnLines(const Record &Probe, const std::string &Which,
               llvm::StringRef File, int64_t Line, bool WholeStatement) {
  Numbers Range = parseNumbers(Probe.text(Which + "Lines"), 4);
  return File == Probe.text(Which + "File") &&
         Line >= Range[WholeStatement ? 2 : 0] &&
         Line <= Range[WholeStatement ? 3 : 1];
}

/// A kernel's fault makes every later call of the program fail too.
const Record *firstFault(llvm::ArrayRef<Record> Program) {
  return llvm::find_if(Program, [](const Record &Event) {
    return Event.has("outcome") && !succeeded(Event, "outcome");
  });
}

RecordList eventsOnLines(const Evidence &E, llvm::StringRef Tag,
                         const std::string &Which, bool WholeStatement) {
  std::set<std::string> Stacks;
  for (const Record *Stack : withTag(E.Program, "stack"))
    for (llvm::StringRef Frame : Stack->all("line")) {
      auto [File, Number] = Frame.rsplit(':');
      int64_t Line = 0;
      if (!Number.getAsInteger(10, Line) &&
          isOnLines(E.Probe, Which, File, Line, WholeStatement))
        Stacks.insert(Stack->text("stack"));
    }
  RecordList Events = withTag(E.Program, Tag);
  const Record *Fault = firstFault(E.Program);
  std::erase_if(Events, [&](const Record *Event) {
    return !Stacks.contains(Event->text("stack")) ||
           (Event > Fault && Tag != "crash");
  });
  return Events;
}

} // namespace

RecordList withTag(llvm::ArrayRef<Record> Records, llvm::StringRef Tag) {
  RecordList Found;
  for (const Record &R : Records)
    if (R.Tag == Tag)
      Found.push_back(&R);
  return Found;
}

const Record *firstWithTag(llvm::ArrayRef<Record> Records,
                           llvm::StringRef Tag) {
  RecordList Found = withTag(Records, Tag);
  return Found.empty() ? nullptr : Found[0];
}

bool succeeded(const Record &R, const std::string &Field) {
  return R.text(Field) == "CUDA_SUCCESS";
}

const Record *Evidence::result(llvm::StringRef Tag) const {
  return firstWithTag(Results, Tag);
}

bool Evidence::anyHas(llvm::StringRef Tag, const std::string &Field) const {
  return llvm::any_of(withTag(Results, Tag),
                      [&](const Record *R) { return R->number(Field); });
}

Verification Evidence::undecided(const llvm::Twine &Otherwise) const {
  if (const Record *Failure = result("failure"))
    return inconclusive(Failure->text("reason"));
  return inconclusive(Otherwise);
}

RecordList Evidence::eventsHere(llvm::StringRef Tag) const {
  return eventsAt(Tag, Tag == "launch" && Probe.has("launchFile") ? "launch"
                                                                  : "finding");
}

RecordList Evidence::eventsAt(llvm::StringRef Tag,
                              const std::string &Which) const {
  RecordList Exact = eventsOnLines(*this, Tag, Which, false);
  return Exact.empty() ? eventsOnLines(*this, Tag, Which, true) : Exact;
}

bool Evidence::lacksInputs() const {
  const std::optional<InputWitness> &Inputs = Found.Evidence.Inputs;
  const Record *Step = result("step");
  return Inputs && (!Inputs->CommandLine ||
                    (Step && Step->text("program").starts_with(CommandId)));
}

bool Evidence::sawEnd() const {
  const Record *End = firstWithTag(Program, "ended");
  return End && End->number("succeeded") && !firstWithTag(Program, "stopped") &&
         firstFault(Program) == Program.end();
}

bool Evidence::sawWholeRun() const { return sawEnd() && !lacksInputs(); }

Verification Evidence::cleanRun(const llvm::Twine &Detail) const {
  if (sawWholeRun())
    return refuted(Detail);
  return inconclusive(Detail + (lacksInputs()
                                    ? WithoutInputs
                                    : ", but the program's run was not seen "
                                      "to its end"));
}

bool Evidence::ranLine() const {
  for (const Record *File : withTag(Program, "covered"))
    for (int64_t Line : parseNumbers(File->text("lines")))
      if (isOnLines(Probe, "finding", File->text("file"), Line, false))
        return true;
  return false;
}

std::string Evidence::whyUnseen(llvm::StringRef What) const {
  const char *Advice = "; name one with --verify-program";
  if (const Record *Failure = firstWithTag(Program, "failure"))
    return "the program was not run: " + Failure->text("reason");
  const Record *End = firstWithTag(Program, "ended");
  if (!End)
    return std::string("there is no program to run") + Advice;
  if (const Record *Stop = firstWithTag(Program, "stopped"))
    return "the program " + Stop->text("reason");
  if (const Record *Fault = firstFault(Program); Fault != Program.end())
    return ("a kernel of the program failed with " + Fault->text("outcome") +
            " before it showed " + What)
        .str();
  RecordList Stacks = withTag(Program, "stack");
  if (!Stacks.empty() && llvm::none_of(Stacks, [&](const Record *Stack) {
        return llvm::any_of(Stack->all("line"), [&](llvm::StringRef Frame) {
          return Frame.rsplit(':').first == Probe.text("findingFile");
        });
      }))
    return "the program made no CUDA call from " + Probe.text("findingFile") +
           ", or was built without -g";
  return ("the program " + End->text("how") + " without showing " + What +
          (lacksInputs() ? WithoutInputs : ""))
      .str();
}

Verification confirmed(const llvm::Twine &Detail,
                       std::vector<Measurement> Figures) {
  return {Verdict::Confirmed, Detail.str(), std::move(Figures)};
}

Verification refuted(const llvm::Twine &Detail,
                     std::vector<Measurement> Figures) {
  return {Verdict::Refuted, Detail.str(), std::move(Figures)};
}

Verification inconclusive(const llvm::Twine &Detail,
                          std::vector<Measurement> Figures) {
  return {Verdict::Inconclusive, Detail.str(), std::move(Figures)};
}

} // namespace cudamem
