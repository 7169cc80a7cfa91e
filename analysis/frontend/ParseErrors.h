// Collects the errors of a parse that can have cost the program some code.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_PARSEERRORS_H
#define CUDAMEM_ANALYSIS_FRONTEND_PARSEERRORS_H

#include "clang/Basic/Diagnostic.h"
#include "clang/Lex/PPCallbacks.h"

namespace cudamem {

struct ParseError {
  enum Kind { Ordinary, MissingHeader, Fatal } Is = Ordinary;
  /// In the user's code: the error's own place, or the place that led into a
  /// library where it arose. Invalid if there is none.
  clang::SourceLocation Where;
  std::string Message;
  /// The name of the missing header.
  std::string Header;
};

class ParseErrors : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  /// Lets the parse go on past a missing header, which is noted here.
  std::unique_ptr<clang::PPCallbacks> watchIncludes(clang::Preprocessor &PP);

  /// In the order they arose, without those confined to libraries.
  std::vector<ParseError> all() const;

private:
  std::vector<ParseError> Errors;
  /// Notes still to come belong to the last of `Errors`.
  bool TakesNotes = false;
};

} // namespace cudamem

#endif
