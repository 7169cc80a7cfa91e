#ifndef CUDAMEM_CHECKS_ANALYSE_H
#define CUDAMEM_CHECKS_ANALYSE_H

#include "analysis/facts/Facts.h"
#include "findings/Report.h"

namespace cudamem {

struct ParsedUnit;
class ProjectFiles;
class Rewriter;

/// Runs every check. The report has one unit, of which only `File` and
/// `HasMain` are filled. The changes that checks ask for need \p Editor.
Report judge(Facts All, Rewriter *Editor = nullptr);

/// Gathers the facts of a parse, and judges them.
Report analyse(const ParsedUnit &Parsed, const AnalysisOptions &Options,
               ProjectFiles *Project);

} // namespace cudamem

#endif
