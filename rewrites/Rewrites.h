#ifndef CUDAMEM_REWRITES_REWRITES_H
#define CUDAMEM_REWRITES_REWRITES_H

#include "rewrites/Change.h"
#include "rewrites/Code.h"

namespace cudamem {

// Each is absent when the code does not have a form that it is right for.

std::optional<Fix> rewrite(Code &In, const Reindex &Asked);
std::optional<Fix> rewrite(Code &In, const ShareRows &Asked);
std::optional<Fix> rewrite(Code &In, const SwapAxes &Asked);
std::optional<Fix> rewrite(Code &In, const StageThroughTile &Asked);
std::optional<Fix> rewrite(Code &In, const AlignRecord &Asked);
std::optional<Fix> rewrite(Code &In, const AddBarrier &Asked);
std::optional<Fix> rewrite(Code &In, const GuardTail &Asked);
std::optional<Fix> rewrite(Code &In, const WidenIndex &Asked);
std::optional<Fix> rewrite(Code &In, const DropCopy &Asked);
std::optional<Fix> rewrite(Code &In, const HoistCopy &Asked);

} // namespace cudamem

#endif
