// What MPI tells a process of its place. A scenario is the first of two.

#include "analysis/library/Models.h"

using namespace clang;

namespace cudamem {
namespace {

template <int64_t Usual> std::optional<Value> tell(HostContext &H, Call &C) {
  giveBack(H, C, 1, H.machineProperty(C.Site, Usual, 0), H.AST.IntTy);
  return H.success();
}

const ModelRow<HostStep> Table[] = {
    // These may take MPI's own options, but leave those of the program.
    {"MPI_Init", 2,
     [](HostContext &H, Call &) -> std::optional<Value> {
       return H.success();
     }},
    {"MPI_Init_thread", 4,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       H.forget(C.Arguments[3], IntType.Bytes);
       return H.success();
     }},
    {"MPI_Comm_rank", 2, tell<0>},
    {"MPI_Comm_size", 2, tell<2>},
};

} // namespace

HostModel findMpi(const LibraryName &F) {
  return F.Namespace.empty() ? lookUp(Table, F) : nullptr;
}

} // namespace cudamem
