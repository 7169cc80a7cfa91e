// Host files with no CUDA in their own text, which call code that has some.

#ifndef CUDAMEM_TOOL_ENGINE_CUDAREACH_H
#define CUDAMEM_TOOL_ENGINE_CUDAREACH_H

#include "tool/engine/ProjectIndex.h"

namespace cudamem {

class CudaReach {
public:
  CudaReach(Planner &Project, ProjectIndex &Index)
      : Project(Project), Index(Index) {}

  /// Whether \p File includes a header that calls the runtime, or calls a CUDA
  /// unit through at most \p Between other host files.
  bool holdsFor(const std::string &File, unsigned Between);

private:
  /// The functions of the project's CUDA units or of all its sources, by name.
  const llvm::StringMap<std::set<FunctionName>> &
  functionsAround(const std::string &File, bool AlsoHost);

  Planner &Project;
  ProjectIndex &Index;
  std::map<std::pair<const std::string *, bool>,
           llvm::StringMap<std::set<FunctionName>>>
      Functions;
  std::map<std::pair<std::string, unsigned>, bool> Known;
};

} // namespace cudamem

#endif
