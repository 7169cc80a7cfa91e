// What a project asks to be told: its checks, levels, excluded files and
// suppression comments.

#ifndef CUDAMEM_TOOL_SELECT_POLICY_H
#define CUDAMEM_TOOL_SELECT_POLICY_H

#include "files/Sources.h"
#include "findings/Report.h"
#include "tool/select/CheckList.h"
#include "tool/select/Omissions.h"
#include "tool/select/Settings.h"

namespace cudamem {

struct Policy {
  /// These override the settings.
  CheckChoices Checks;
  bool ShowNotes = false;
};

/// Drops the findings that are not wanted.
llvm::Error applyPolicy(const Policy &Wanted, SettingsFinder &Finder,
                        Sources &Files, Report &Result, Omissions &Omitted);

/// Gives those that are left the levels that the project has set.
void applyLevels(SettingsFinder &Finder, std::vector<Finding> &Findings);

} // namespace cudamem

#endif
