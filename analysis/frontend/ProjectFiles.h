// What the analysis of one file may ask about the rest of its project. All but
// `open` is answered from the files' text, and is a guess that a parse
// confirms.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_PROJECTFILES_H
#define CUDAMEM_ANALYSIS_FRONTEND_PROJECTFILES_H

#include "analysis/frontend/Parse.h"

namespace cudamem {

struct FunctionName {
  /// The innermost class or namespace around it, or "".
  std::string Scope;
  /// That of the class for a constructor or destructor, and "operator" for any
  /// operator.
  std::string Name;
  bool IsMember = false;

  auto operator<=>(const FunctionName &) const = default;
};

/// Functions of other files from which a run may reach the file's own.
struct Callers {
  struct Entry {
    std::string File;
    FunctionName Function;
  };
  /// The nearest `main`, or else a few that launch or allocate.
  std::vector<Entry> Entries;
  /// The files between those and the file's own.
  std::vector<std::string> Between;
  /// The entry is a `main`, and no other leads here.
  bool IsOnlyProgram = false;
  /// The folders of `main` and of the file hold no more sources than a run can
  /// follow.
  bool IsSmall = true;
};

class ProjectFiles {
public:
  virtual ~ProjectFiles() = default;

  /// The source files of the same program as \p Caller that may define
  /// \p Function.
  virtual std::vector<std::string> definersOf(const FunctionName &Function,
                                              const std::string &Caller) = 0;
  virtual Callers callersOf(llvm::ArrayRef<FunctionName> Functions) = 0;
  /// Whether \p File holds device code or calls the runtime.
  virtual bool usesCuda(const std::string &File) = 0;
  /// Whether some file of the project has \p Word, or there are too many to
  /// tell.
  virtual bool maySpell(const std::string &Word) = 0;
  /// Null if it has an error. The unit lasts as long as this object.
  virtual const ParsedUnit *open(const std::string &File) = 0;
};

} // namespace cudamem

#endif
