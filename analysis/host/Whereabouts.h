// Where and when an event happens: its call chain and loops.

#ifndef CUDAMEM_ANALYSIS_HOST_WHEREABOUTS_H
#define CUDAMEM_ANALYSIS_HOST_WHEREABOUTS_H

#include "analysis/facts/Facts.h"
#include "analysis/host/Sight.h"
#include "analysis/interpreter/Interpreter.h"
#include "analysis/sites/Program.h"

namespace cudamem {

struct ActiveLoop {
  const clang::Stmt *Statement;
  /// How many copies, objects and steps came before it.
  size_t CopiesBefore;
  uint32_t ObjectsBefore;
  uint64_t StepsBefore;
  /// An index into `Facts::Loops`, once there has been an event in it.
  std::optional<unsigned> Visit;
  std::optional<uint64_t> Trips;
  /// The iteration being run stands for many.
  bool IsAbstract = false;
  unsigned Iteration = 0;
};

class Whereabouts {
public:
  Whereabouts(Program &Source, const State &Now, const Sight &Seen, Facts &Out)
      : Source(Source), Now(Now), Seen(Seen), Out(Out) {}
  /// Names the interpreter whose calls lead to the events.
  void attach(const Interpreter &New) { Runner = &New; }

  const Frame *frame() const { return Runner->frame(); }
  /// Outermost first.
  llvm::ArrayRef<ActiveLoop> loops() const { return Loops; }
  /// The innermost line of the user's that leads to \p Site.
  Place placeOf(const clang::Expr *Site) const;
  /// The same in each run for the same chain of calls to \p Site.
  int64_t callers(const clang::Expr *Site = nullptr) const;
  /// The calls and loops around \p Site.
  Event eventAt(const clang::Expr *Site);
  /// For the runtime's parts: loops and calls with events in them are followed
  /// further than others.
  void noteEvent() { ++Events; }
  uint64_t events() const { return Events; }

  void enterLoop(const clang::Stmt *Loop);
  ActiveLoop &innermost() { return Loops.back(); }
  void leaveLoop();

private:
  Program &Source;
  const State &Now;
  const Sight &Seen;
  Facts &Out;
  const Interpreter *Runner = nullptr;
  std::vector<ActiveLoop> Loops;
  uint64_t Events = 0;
};

} // namespace cudamem

#endif
