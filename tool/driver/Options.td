include "llvm/Option/OptParser.td"

class Section<string title> : OptionGroup<title>, HelpText<title>;
// --help sorts sections by title.
def analysis : Section<"Analysis">;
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

class Short<string name, string value, Section section, string help>
    : JoinedOrSeparate<["-"], name>, MetaVarName<value>, Group<section>,
      HelpText<help>;

def compiler_flags : Option<["--"], "", KIND_REMAINING_ARGS>;

def build_dir : Short<"p", "BUILD_DIR", analysis,
  "Take each file's flags from BUILD_DIR/compile_commands.json">;
defm arch : Valued<"arch", "LIST", analysis,
  "GPU targets, such as sm_80,sm_90">;
defm cuda_path : Valued<"cuda-path", "DIR", analysis,
  "The CUDA Toolkit whose headers to use">;
def jobs : Short<"j", "N", analysis,
  "Analyse N files at a time (default: one per core)">;
def no_cache : Switch<"no-cache", analysis, "Neither read nor write the cache">;
defm cache_dir : Valued<"cache-dir", "DIR", analysis, "Keep the cache in DIR">;
defm stdin_filename : Valued<"stdin-filename", "FILE", analysis,
  "Read the text of FILE from standard input">;

defm format : Valued<"format", "FORMAT", report,
  "text (default), json, sarif, github, gitlab or html">;
def output : Short<"o", "FILE", report,
  "Write the report to FILE, and text to standard output">;
def all : Switch<"all", report, "Show notes too">;
def accesses : Switch<"accesses", report, "List the figures of every access">;
defm checks : Valued<"checks", "LIST", report,
  "Only these checks, or with a leading '-' all but these">;
defm fail_on : Valued<"fail-on", "LEVEL", report,
  "Exit with 1 from error, warning (default) or note up; or never">;
defm color : Valued<"color", "WHEN", report, "auto (default), always or never">;

def timings : Flag<["--"], "timings">, Flags<[HelpHidden]>;

def list_checks : Switch<"list-checks", usage, "List the checks">;
defm explain : Valued<"explain", "CHECK", usage, "Print the manual of a check">;
def help : Switch<"help", usage, "Print this help">;
def : Flag<["-"], "h">, Alias<help>;
def version : Switch<"version", usage, "Print the version">;
