// The parts of a host run that know C++ but not the CUDA runtime, in the order
// of their making.

#ifndef CUDAMEM_ANALYSIS_HOST_HOSTCORE_H
#define CUDAMEM_ANALYSIS_HOST_HOSTCORE_H

#include "analysis/facts/Budgets.h"
#include "analysis/host/HostMemory.h"
#include "analysis/host/Whereabouts.h"

namespace cudamem {

struct HostCore {
  /// \p Given is null outside a scenario.
  HostCore(Program &Source, Facts &Out, const Replay *Given)
      : Source(Source), Out(Out), Given(Given) {}

  /// Whether the path is one on which a call has failed.
  bool hasFailed() const { return Now.doubts(Doubt::FailedCall); }

  Program &Source;
  Facts &Out;
  const Replay *Given;
  State Now{budget::HostSteps};
  Observers<HostObserver> Events;
  Unknowns Names;
  OptionalInputs Optional{Now, Names};
  EntryInputs Inputs{Source, Names, Optional, Out.Options, Given};
  Texts Strings{Now};
  Sight Seen{Now};
  Threads Others;
  History Past;
  Whereabouts Here{Source, Now, Seen, Out};
  PointsTo Pointers{Now};
  HostValues Values{Now, Source.Types, Names, Pointers, Seen, Optional};
  HostMemory Store{Source.AST, Source.Types, Now,  Names,  Seen,    Pointers,
                   Values,     Others,       Past, Inputs, Strings, Events};
};

} // namespace cudamem

#endif
