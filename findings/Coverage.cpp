#include "findings/Coverage.h"

namespace cudamem {
namespace {

struct GapText {
  llvm::StringLiteral Name, Reason;
};

constexpr GapText Gaps[] = {
    {"skipped-iterations", "a loop was too long to run whole"},
    {"unknown-ordering",
     "threads wait for each other in a way that is not followed"},
    {"data-dependent", "an address or a branch depends on data"},
    {"unknown-buffer-size", "the size of a buffer is not known"},
    {"run-time-size", "a size or an index is known only at run time"},
    {"after-failure", "it runs after a call has failed"},
    {"contended",
     "a thread, graph, library or running kernel may use its buffer"},
    {"unknown-buffer", "a pointer's buffer is not known"},
    {"one-warp", "only one warp was run, as the kernel has many launches or "
                 "instantiations"},
    {"run-time-shape", "the block or grid is known only at run time"},
    {"deep-recursion", "recursion is followed for only two levels"},
    {"lost-path", "the host code has paths that were not followed"},
    {"inputs-untried", "the search for inputs that break it ran out of steps"},
    {"over-budget", "the file has too many distinct launches to run them all"},
    {"no-model", "the call has no model"},
    {"compiled-out",
     "the kernel's work is in a branch of #if that is not taken"},
    {"kernel-elsewhere", "the kernel's definition was not found"},
    {"not-reached", "no run reached it"},
};
static_assert(std::size(Gaps) == size_t(Gap::NotReached) + 1);

} // namespace

llvm::StringRef nameOf(Gap Why) { return Gaps[size_t(Why)].Name; }

llvm::StringRef reasonFor(Gap Why) { return Gaps[size_t(Why)].Reason; }

llvm::StringRef nameOf(SiteKind Kind) {
  constexpr llvm::StringLiteral Names[] = {"launch", "copy", "barrier"};
  return Names[size_t(Kind)];
}

} // namespace cudamem
