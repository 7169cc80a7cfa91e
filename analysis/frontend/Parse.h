// The parse of a CUDA file. The device side keeps host bodies and launches, so
// one AST serves both, unless host code depends on `__CUDA_ARCH__`.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_PARSE_H
#define CUDAMEM_ANALYSIS_FRONTEND_PARSE_H

#include "analysis/frontend/ParseSetup.h"
#include "analysis/frontend/SourceFiles.h"
#include "findings/Report.h"

#include "analysis/facts/HostLoss.h"
#include <atomic>

namespace clang {
class ASTContext;
} // namespace clang

namespace cudamem {

class OtherBuilds;

/// Precompiled headers that save a parse from reading its first part.
struct Precompiled {
  /// Each builds on those before. The first is the prelude, and the second
  /// starts with the rest of the flags.
  std::vector<llvm::StringRef> Layers;
  /// How much of the file the layers stand for.
  size_t SkippedBytes = 0;
};

struct ParseInput {
  const ParseSetup &Setup;
  RecordingFiles &Files;
  std::string Path;
  /// As read through `Files`, and followed by a null byte.
  llvm::StringRef Text;
  Precompiled Start;
  const std::atomic<bool> *Cancelled = nullptr;
  /// The process is about to end, so freeing the AST would be wasted time.
  bool MayLeak = false;
  /// Globs for headers that only host code needs.
  llvm::ArrayRef<std::string> OptionalHeaders;
  /// Fills `Start`, if the host's side turns out to need a parse.
  llvm::function_ref<void(ParseInput &)> PrepareHostSide = nullptr;
  /// Another file's run has entered it.
  bool IsLinked = false;
};

struct ParsedUnit {
  /// Mostly one and the same. Otherwise the host's lacks device code.
  clang::ASTContext &Device, &Host;
  HostLoss Lost;
  OtherBuilds &Others;
};

/// A parse that lasts. The text and layers of its input must outlive it.
class OpenUnit {
public:
  static llvm::Expected<std::unique_ptr<OpenUnit>>
  open(const ParseInput &Input);
  ~OpenUnit();

  /// With the user's declarations as its traversal scope.
  const ParsedUnit &parsed() const { return *Parsed; }
  /// Lists what parse errors took, and drops findings in code that had one.
  void amend(Report &Result) const;

private:
  class Side;
  OpenUnit();

  std::unique_ptr<Side> Device, Host;
  std::optional<ParsedUnit> Parsed;
};

using Analyser = llvm::function_ref<Report(const ParsedUnit &)>;

/// Opens the input, and amends the report that \p Analyse makes of it.
llvm::Expected<Report> parse(const ParseInput &Input, Analyser Analyse);

/// Makes the next layer from the input. Empty if an error there could matter
/// later, or with \p NeedsGuards if the text includes a header without a guard.
llvm::SmallVector<char, 0> precompile(const ParseInput &Input,
                                      bool NeedsGuards);

} // namespace cudamem

#endif
