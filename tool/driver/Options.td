include "llvm/Option/OptParser.td"

class Section<string title> : OptionGroup<title>, HelpText<title>;
// --help sorts sections by title.
def analysis : Section<"Analysis">;
def gate : Section<"Choice of findings">;
def fixes : Section<"Fixes">;
def report : Section<"Report">;
def usage : Section<"Usage">;

class Switch<string name, Section section, string help>
    : Flag<["--"], name>, Group<section>, HelpText<help>;

// Takes --name=VALUE and --name VALUE.
multiclass Valued<string name, string value, Section section, string help> {
  def NAME : Joined<["--"], name # "=">, MetaVarName<value>, Group<section>,
             HelpText<help>;
  def : Separate<["--"], name>, Alias<!cast<Joined>(NAME)>;
}

// Takes -x VALUE and -x=VALUE, but not -xVALUE: -pthread is no build folder.
multiclass Short<string name, string value, Section section, string help> {
  def NAME : Separate<["-"], name>, MetaVarName<value>, Group<section>,
             HelpText<help>;
  def : Joined<["-"], name # "=">, Alias<!cast<Separate>(NAME)>;
}

def compiler_flags : Option<["--"], "", KIND_REMAINING_ARGS>;

defm build_dir : Short<"p", "BUILD_DIR", analysis,
  "Take each file's flags from BUILD_DIR/compile_commands.json">;
defm arch : Valued<"arch", "LIST", analysis,
  "GPU targets, such as sm_80,sm_90">;
defm cuda_path : Valued<"cuda-path", "DIR", analysis,
  "The CUDA Toolkit whose headers to use">;
defm config : Valued<"config", "FILE", analysis,
  "Use FILE instead of the nearest .cudamem-lint.yaml">;
def affected : Switch<"affected", analysis,
  "Analyse the CUDA files that are or include the named files">;
defm shard : Valued<"shard", "I/N", analysis,
  "Analyse only part I of N of the files">;
defm jobs : Short<"j", "N", analysis,
  "Analyse N files at a time (default: one per core)">;
def : Joined<["-"], "j">, Alias<jobs>;
def no_cache : Switch<"no-cache", analysis, "Neither read nor write the cache">;
defm cache_dir : Valued<"cache-dir", "DIR", analysis, "Keep the cache in DIR">;
defm stdin_filename : Valued<"stdin-filename", "FILE", analysis,
  "Read the text of FILE from standard input">;

def all : Switch<"all", gate, "Show notes too">;
defm checks : Valued<"checks", "LIST", gate,
  "Only these checks, or with a leading '-' all but these">;
defm baseline : Valued<"baseline", "FILE", gate,
  "Leave out the findings that FILE accepts">;
defm write_baseline : Valued<"write-baseline", "FILE", gate,
  "Accept the present findings in FILE">;
defm changed_since : Valued<"changed-since", "REV", gate,
  "Only findings that are new or much worse since git revision REV">;
defm fail_on : Valued<"fail-on", "LEVEL", gate,
  "The least level that fails: error, warning, note or never">;

def fix : Switch<"fix", fixes, "Apply the fixes that keep behaviour">;
def unsafe_fixes : Switch<"unsafe-fixes", fixes, "With --fix, also those that are right for all that was analysed">;
def diff : Switch<"diff", fixes, "Print the fixes of both kinds as a patch">;

defm format : Valued<"format", "FORMAT", report,
  "The report's format: text, json, sarif, github, gitlab or html">;
defm output : Short<"o", "FILE", report,
  "Write the report to FILE, and text to standard output">;
defm log_format : Valued<"log-format", "FORMAT", report,
  "With -o, another format than text for standard output">;
def by_place : Switch<"by-place", report, "In text, give each finding on its own, in the order of the source">;
def accesses : Switch<"accesses", report, "List the figures of every access">;
def coverage : Switch<"coverage", report,
  "List the launches, copies and barriers that were not judged, and why">;
def trace : Switch<"trace", report,
  "Print on standard error how each access and copy was judged">;
def timings : Switch<"timings", report, "Print each file's time on standard error">;
defm color : Valued<"color", "WHEN", report,
  "When to colour text: auto, always or never">;

#ifdef CUDAMEM_VERIFY
def gpu : Section<"Verification on a GPU">;
def verify : Switch<"verify", gpu,
  "Run your code to confirm or refute each finding">;
defm verify_program : Valued<"verify-program", "COMMAND", gpu,
  "Observe COMMAND instead of building each file's main">;
defm verify_timeout : Valued<"verify-timeout", "SECONDS", gpu,
  "The time limit of each probe and program (default: 30)">;
defm verify_bundle : Valued<"verify-bundle", "DIR", gpu,
  "Write the probes to DIR, to run them on another machine">;
defm verify_results : Valued<"verify-results", "DIR", gpu,
  "Take the verdicts from a bundle that has been run">;
#endif


def lsp : Switch<"lsp", usage, "Serve an editor on standard input and output">;
def list_checks : Switch<"list-checks", usage, "List the checks">;
defm explain : Valued<"explain", "CHECK", usage, "Print the manual of a check">;
def help : Switch<"help", usage, "Print this help">;
def : Flag<["-"], "h">, Alias<help>;
def version : Switch<"version", usage, "Print the version">;
