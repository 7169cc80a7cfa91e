// The files that a translation unit needs, to compile it on another machine.

#ifndef CUDAMEM_RUNTIME_VERIFY_SOURCETREE_H
#define CUDAMEM_RUNTIME_VERIFY_SOURCETREE_H

#include "findings/Report.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <set>

namespace cudamem {

struct SourceTree {
  /// By absolute path, as the `#include` lines reach them.
  std::map<std::string, std::string> Files;
  /// Those included by a flag, then the unit's own.
  std::vector<std::string> Roots;
  std::vector<std::string> Includes, SystemIncludes;
  /// The flags that name no path and no macro.
  std::vector<std::string> Flags;
  /// The macros of the flags, as directives.
  std::string Macros;
  /// Those with features that their plain target lacks, such as "sm_90a".
  std::vector<std::string> SpecificTargets;
  /// For the toolkit's libraries whose headers it includes.
  std::set<std::string> LinkFlags;
};

/// Follows every `#include` line, whatever conditions it stands under, since
/// nvcc's passes may take other branches than the analysis did. The headers of
/// the system and of the toolkit are left out.
SourceTree collectSources(const Unit &U);

/// Nothing when an edit lies outside the tree.
std::optional<SourceTree> applyFix(SourceTree Tree, const Fix &Remedy);

/// The first and last line of \p Where, then of the statement around it.
std::vector<int64_t> linesOf(const SourceTree &Tree, const Place &Where);

} // namespace cudamem

#endif
