// Describes one lane's part in a request that goes wrong.

#ifndef CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_FAULTS_H
#define CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_FAULTS_H

#include "analysis/device/observers/LaunchView.h"

namespace cudamem {

/// Has no place or name until `nameFault` is called.
AccessFault faultOf(const LaunchView &Launch, const AccessSource &From,
                    const Sample &Made, unsigned Lane);

/// With its place and name.
AccessFault faultOf(const LaunchView &Launch, const SpanEvent &E,
                    const WarpPosition &By, unsigned Lane);

/// For `WarpObserver::finish`, when the profile has its accesses.
void nameFault(const Access &Of, AccessFault &Fault);

/// Adds the first fault of each access, by its number, to \p List.
template <class Fault>
void addFaults(const Profile &Run, std::map<unsigned, Fault> &Found,
               std::vector<Fault> &List) {
  for (auto &[Number, Each] : Found) {
    nameFault(Run.Accesses[Number], Each);
    List.push_back(std::move(Each));
  }
}

} // namespace cudamem

#endif
