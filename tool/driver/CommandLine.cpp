#include "tool/driver/CommandLine.h"

#include "analysis/frontend/CompileFlags.h"
#include "tool/output/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Option/Option.h"

namespace cudamem {
namespace {

using namespace llvm::opt;

enum OptionId {
  OPT_INVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

constexpr OptTable::Info Infos[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

struct OptionTable : GenericOptTable {
  OptionTable() : GenericOptTable(OptionStrTable, OptionPrefixesTable, Infos) {}
};

template <class T> using Choices = std::vector<std::pair<llvm::StringRef, T>>;

llvm::Error badValue(const Arg &Given, const llvm::Twine &Expected) {
  return llvm::createStringError(Given.getSpelling().rtrim('=') + " takes " +
                                 Expected + ", not '" + Given.getValue() + "'");
}

template <class T>
llvm::Error choose(const Arg &Given, const Choices<T> &Allowed, T &Result) {
  for (const auto &[Name, Value] : Allowed)
    if (Name == Given.getValue()) {
      Result = Value;
      return llvm::Error::success();
    }
  return badValue(Given, "one of " +
                             llvm::join(llvm::make_first_range(Allowed), ", "));
}

llvm::Error readFormat(const Arg &Given, Format &Result) {
  Choices<Format> Allowed;
  for (const Format &Known : allFormats())
    Allowed.emplace_back(Known.Name, Known);
  return choose(Given, Allowed, Result);
}

llvm::Error readTargets(const Arg &Given, std::vector<Target> &Targets) {
  for (llvm::StringRef Name : llvm::split(Given.getValue(), ',')) {
    std::optional<Target> Parsed = parseTarget(Name.trim());
    if (!Parsed)
      return llvm::createStringError("unknown target '" + Name +
                                     "'; targets run from " +
                                     knownTargets().front().name() + " to " +
                                     knownTargets().back().name());
    Targets.push_back(*Parsed);
  }
  return llvm::Error::success();
}

llvm::Error readShard(const Arg &Given, CommandLine &Line) {
  auto [Part, Parts] = llvm::StringRef(Given.getValue()).split('/');
  unsigned Number = 0;
  if (Part.getAsInteger(10, Number) ||
      Parts.getAsInteger(10, Line.ShardCount) || Number == 0 ||
      Number > Line.ShardCount)
    return badValue(Given, "I/N with I from 1 to N");
  Line.ShardIndex = Number - 1;
  return llvm::Error::success();
}

llvm::Error unknownOption(const Arg &Given) {
  llvm::StringRef Spelling = Given.getSpelling();
  std::string Nearest;
  std::string Hint = OptionTable().findNearest(Spelling, Nearest) <= 2
                         ? "did you mean '" + Nearest + "'?"
                     : Spelling.starts_with("--")
                         ? "--help lists the options"
                         : "compiler flags go after '--'";
  return llvm::createStringError("unknown option '" + Spelling + "'; " + Hint);
}

llvm::Error readOption(const Arg &Given, CommandLine &Line) {
  llvm::StringRef Value = Given.getNumValues() ? Given.getValue() : "";
  auto Set = [](auto &Field, const auto &To) -> llvm::Error {
    Field = To;
    return llvm::Error::success();
  };
  switch (Given.getOption().getID()) {
  case OPT_INPUT:
    if (Value != "-")
      Line.Paths.push_back(Value.str());
    else if (Line.StandardInputName.empty())
      Line.StandardInputName = "stdin.cu";
    return llvm::Error::success();
  case OPT_compiler_flags:
    llvm::append_range(Line.Engine.Flags, Given.getValues());
    return llvm::Error::success();
  case OPT_build_dir:
    return Set(Line.Engine.BuildDirectory, Value);
  case OPT_arch:
    return readTargets(Given, Line.Targets);
  case OPT_cuda_path:
    return Set(Line.Engine.CudaPath, Value);
  case OPT_config:
    return Set(Line.SettingsFile, Value);
  case OPT_affected:
    return Set(Line.TakesAffected, true);
  case OPT_shard:
    return readShard(Given, Line);
  case OPT_jobs:
    return Value.getAsInteger(10, Line.Engine.Jobs)
               ? badValue(Given, "a number")
               : llvm::Error::success();
  case OPT_timings:
    Line.Engine.Timed = [](llvm::StringRef File, const Timings &Took) {
      llvm::errs() << llvm::formatv(
          "precompile {0:f3} s, parse {1:f3} s, analysis {2:f3} s: {3}\n",
          Took.Precompile, Took.Parse, Took.Analysis, printable(File));
    };
    return llvm::Error::success();
  case OPT_no_cache:
    return Set(Line.Engine.UseCache, false);
  case OPT_cache_dir:
    return Set(Line.Engine.CacheDirectory, Value);
  case OPT_stdin_filename:
    return Set(Line.StandardInputName, Value);
  case OPT_format:
    return readFormat(Given, Line.ReportFormat);
  case OPT_log_format:
    return readFormat(Given, Line.LogFormat);
  case OPT_output:
    return Set(Line.OutputFile, Value == "-" ? "" : Value);
  case OPT_all:
    return Set(Line.Selection.ShowNotes, true);
  case OPT_by_place:
    return Set(Line.ListByPlace, true);
  case OPT_accesses:
    return Set(Line.ListAccesses, true);
  case OPT_coverage:
    return Set(Line.ListCoverage, true);
  case OPT_trace:
    return Set(Line.Traces, true);
  case OPT_checks:
    return parseCheckList(Value).moveInto(Line.Selection.Checks);
  case OPT_baseline:
    return Set(Line.BaselineFile, Value);
  case OPT_write_baseline:
    return Set(Line.NewBaselineFile, Value);
  case OPT_changed_since:
    return Set(Line.ChangedSince, Value);
  case OPT_fix:
    return Set(Line.Fix, true);
  case OPT_unsafe_fixes:
    return Set(Line.UnsafeFixes, true);
  case OPT_diff:
    return Set(Line.Diff, true);
#ifdef CUDAMEM_VERIFY
  case OPT_verify:
    return Set(Line.Verify, true);
  case OPT_verify_program:
    Line.Probes.Program = splitCommand(Value);
    return Line.Probes.Program.empty() ? badValue(Given, "a command")
                                       : llvm::Error::success();
  case OPT_verify_timeout:
    return Value.getAsInteger(10, Line.Probes.TimeLimitSeconds) ||
                   !Line.Probes.TimeLimitSeconds
               ? badValue(Given, "a number of seconds from 1")
               : llvm::Error::success();
  case OPT_verify_bundle:
    return Value.empty() ? badValue(Given, "a folder")
                         : Set(Line.BundleFolder, Value);
  case OPT_verify_results:
    return Value.empty() ? badValue(Given, "a folder")
                         : Set(Line.BundleResults, Value);
#endif
  case OPT_fail_on:
    return choose(Given,
                  {{"error", Level::Error},
                   {"warning", Level::Warning},
                   {"note", Level::Note},
                   {"never", std::nullopt}},
                  Line.FailOn);
  case OPT_color:
    return choose(Given,
                  {{"auto", std::nullopt}, {"always", true}, {"never", false}},
                  Line.Colour);
  case OPT_lsp:
    return Set(Line.Wanted, Task::Serve);
  case OPT_list_checks:
    return Set(Line.Wanted, Task::ListChecks);
  case OPT_explain:
    Line.Wanted = Task::Explain;
    Line.Explained = Value;
    return checksMatching(Value).takeError();
  case OPT_help:
    return Set(Line.Wanted, Task::Help);
  case OPT_version:
    return Set(Line.Wanted, Task::Version);
  default:
    return unknownOption(Given);
  }
}

llvm::Error checkCombination(const CommandLine &Line) {
  bool HasInput = !Line.Paths.empty() || !Line.StandardInputName.empty() ||
                  !Line.Engine.BuildDirectory.empty();
  bool MakesProbes = Line.Verify || !Line.BundleFolder.empty();
  const std::pair<bool, const char *> Mistakes[] = {
      {!HasInput, "no file or folder to analyse; --help lists the options"},
      {Line.Fix && Line.Diff, "--fix and --diff cannot be used together"},
      {Line.UnsafeFixes && !Line.Fix && !Line.Diff,
       "--unsafe-fixes needs --fix"},
      {Line.Fix && !Line.StandardInputName.empty(),
       "--fix cannot change standard input; --diff prints the fixes"},
      {!Line.NewBaselineFile.empty() && !Line.BaselineFile.empty(),
       "--baseline and --write-baseline cannot be used together"},
      {!Line.NewBaselineFile.empty() && !Line.ChangedSince.empty(),
       "--write-baseline needs all findings, and takes no --changed-since"},
      {Line.Diff && Line.ReportFormat.Write != writeText,
       "--diff writes a patch, and takes no --format"},
      {!Line.Probes.Program.empty() && !MakesProbes,
       "--verify-program needs --verify or --verify-bundle"},
      {!Line.BundleFolder.empty() && !Line.BundleResults.empty(),
       "--verify-bundle and --verify-results cannot be used together"},
      {(MakesProbes || !Line.BundleResults.empty()) &&
           !Line.StandardInputName.empty(),
       "standard input cannot be verified; save it to a file"},
  };
  for (auto [IsMade, Message] : Mistakes)
    if (IsMade && Line.Wanted == Task::Lint)
      return llvm::createStringError(Message);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<CommandLine>
parseCommandLine(llvm::ArrayRef<const char *> Arguments) {
  OptionTable Table;
  unsigned MissingAt = 0, Missing = 0;
  InputArgList Parsed = Table.ParseArgs(Arguments, MissingAt, Missing);
  if (Missing)
    return llvm::createStringError(llvm::Twine(Arguments[MissingAt]) +
                                   " needs a value");
  CommandLine Line;
  for (const Arg *Given : Parsed)
    if (llvm::Error Failure = readOption(*Given, Line))
      return Failure;
  if (llvm::Error Failure = checkCombination(Line))
    return Failure;
  // What fails a run must be visible.
  Line.Selection.ShowNotes |= Line.FailOn == Level::Note;
  return Line;
}

void writeHelp(llvm::raw_ostream &OS) {
  OptionTable().printHelp(
      OS, "cudamem-lint [options] FILE|DIR... [-- compiler flags]",
      "Finds wasteful and faulty use of memory in CUDA source code.");
  OS << "\nExit status: 0 clean, 1 findings, 2 usage error or analysis "
        "incomplete.\n";
}

} // namespace cudamem
