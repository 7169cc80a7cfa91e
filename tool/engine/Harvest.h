#ifndef CUDAMEM_TOOL_ENGINE_HARVEST_H
#define CUDAMEM_TOOL_ENGINE_HARVEST_H

#include "tool/engine/Configurations.h"

namespace cudamem {

/// Gathers the reports of one call to `Engine::lint`.
class Harvest {
public:
  explicit Harvest(Snapshot &Now) : Now(Now) {}

  void add(const Plans &Planned);
  /// Keeps of \p Parsed what was asked about.
  void add(const UnitPlan &Plan, Variant Parsed);
  /// The files that were left to includers, none of which read them. Sorted.
  std::vector<std::string> unseenGuests() const;
  Linted finish(const Dependencies &FlagFiles) &&;

private:
  Snapshot &Now;
  Linted All;
  std::vector<Report> Parts;
  std::map<std::string, bool> WasSeen;
};

} // namespace cudamem

#endif
