// The rest of the project, as one job sees it. Each question is kept with its
// answer, since a cached report holds only while they would all be the same.

#ifndef CUDAMEM_TOOL_ENGINE_LINKEDUNITS_H
#define CUDAMEM_TOOL_ENGINE_LINKEDUNITS_H

#include "tool/engine/Stopwatch.h"
#include "tool/engine/UnitLinter.h"

namespace cudamem {

/// For each question, its words and then a hash of the answer.
using Transcript = std::set<std::vector<std::string>>;

class LinkedUnits final : public ProjectFiles {
public:
  LinkedUnits(const Job &Work, const Run &Shared, Stopwatch &Clock,
              Timings &Took)
      : Work(Work), Shared(Shared), Clock(Clock), Took(Took) {}

  std::vector<std::string> definersOf(const FunctionName &Function,
                                      const std::string &Caller) override;
  Callers callersOf(llvm::ArrayRef<FunctionName> Functions) override;
  bool usesCuda(const std::string &File) override;
  bool maySpell(const std::string &Word) override;
  const ParsedUnit *open(const std::string &File) override;

  /// Asks again, and parses nothing.
  bool answersAsIn(const Transcript &Earlier);

  Transcript Asked;
  /// The files that the opened units rest on.
  Dependencies Needs;

private:
  struct Opened {
    std::unique_ptr<llvm::MemoryBuffer> Text;
    std::vector<HeaderCache::Layer> Layers;
    std::unique_ptr<OpenUnit> Unit;
  };

  std::optional<ParseSetup> setupOf(const std::string &File);
  void record(std::vector<std::string> Question,
              llvm::ArrayRef<std::string> Answer);

  const Job &Work;
  const Run &Shared;
  Stopwatch &Clock;
  Timings &Took;
  std::vector<Opened> Units;
};

} // namespace cudamem

#endif
