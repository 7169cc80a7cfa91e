#include "analysis/frontend/InactiveCode.h"

#include "analysis/frontend/Tokens.h"

using namespace clang;

namespace cudamem {

namespace {

class InactiveCodeWatcher : public PPCallbacks {
public:
  InactiveCodeWatcher(const SourceManager &Sources, std::string MainFile,
                      std::vector<Skipped> &Notes)
      : Sources(Sources), MainFile(std::move(MainFile)), Notes(Notes) {}

  void Endif(SourceLocation End, SourceLocation If) override {
    Closed = {End, If};
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation End) override {
    if (!Sources.isWrittenInMainFile(Range.getBegin()))
      return;
    const char *Begin = Sources.getCharacterData(Range.getBegin());
    StringRef Text(Begin, Sources.getCharacterData(Range.getEnd()) - Begin);
    // A skipped `#else` has its condition further up.
    StringRef Condition =
        StringRef(Sources.getCharacterData(
                      End == Closed.first ? Closed.second : Range.getBegin()))
            .split('\n')
            .first;
    if (hasTokens(Condition, {"if", "0"}))
      return;
    const char *Reason = nullptr;
    if (hasTokens(Text, {"__global__"}))
      Reason = "this branch holds a kernel, but is not taken with these macros "
               "and this target";
    else if (Condition.contains("__CUDA_ARCH__") &&
             (hasTokens(Text, {"<<", "<"}) || Text.contains("cudaMem")))
      Reason = "host code that a test of __CUDA_ARCH__ keeps from the device "
               "side is not seen";
    if (Reason)
      Notes.push_back(
          {{MainFile, Sources.getSpellingLineNumber(Range.getBegin())},
           Reason,
           /*Lost=*/false});
  }

private:
  const SourceManager &Sources;
  std::string MainFile;
  std::vector<Skipped> &Notes;
  /// The latest `#endif`, and its `#if`.
  std::pair<SourceLocation, SourceLocation> Closed;
};

} // namespace

void noteInactiveCode(Preprocessor &PP, const std::string &MainFile,
                      std::vector<Skipped> &Notes) {
  PP.addPPCallbacks(std::make_unique<InactiveCodeWatcher>(PP.getSourceManager(),
                                                          MainFile, Notes));
}

} // namespace cudamem
