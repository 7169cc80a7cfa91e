#ifndef CUDAMEM_TOOL_ENGINE_ATTRIBUTION_H
#define CUDAMEM_TOOL_ENGINE_ATTRIBUTION_H

#include "tool/engine/Configurations.h"

namespace cudamem {

/// Has each finding and skip that only some of a unit's variants have say
/// which.
void nameConfigurations(llvm::MutableArrayRef<Variant> Variants);

} // namespace cudamem

#endif
