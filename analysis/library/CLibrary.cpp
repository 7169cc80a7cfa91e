// The C library's memory functions, clocks and `typeid`.

#include "analysis/library/Models.h"

using namespace clang;

namespace cudamem {
namespace {

Value allocate(HostContext &H, const Call &C, const Value &Bytes) {
  return H.Buffers.allocate(Storage::Heap, Bytes, C.Site,
                            identifierOf(C.Callee));
}

std::optional<Value> compareTypes(HostContext &H, Call &C) {
  bool IsEqual = C.Callee->getOverloadedOperator() == OO_EqualEqual;
  return H.apply(IsEqual ? Operator::Equal : Operator::NotEqual, *C.This,
                 C.Arguments[0], PointerType);
}

const ModelRow<HostStep> Table[] = {

    {"malloc alloca valloc", 1,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       return allocate(H, C, C.Arguments[0]);
     }},
    {"aligned_alloc memalign", 2,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       return allocate(H, C, C.Arguments[1]);
     }},
    {"posix_memalign", 3,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       giveBack(H, C, 0, allocate(H, C, C.Arguments[2]), H.AST.VoidPtrTy);
       return Value();
     }},
    {"calloc", 2,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       Value Bytes = H.apply(Operator::Multiply, C.Arguments[0], C.Arguments[1],
                             LongType);
       Value Pointer = allocate(H, C, Bytes);
       H.fill(Pointer, Bytes, C.Site, Side::Host, true);
       return Pointer;
     }},
    {"free", 1,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       H.Buffers.release(C.Arguments[0], Storage::Heap, C.Site, "free");
       return Value();
     }},
    {"memcpy memmove", 3,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       const auto &A = C.Arguments;
       H.Transfers.copy({C.Site, A[0], A[1], A[2], Direction::HostToHost});
       return A[0];
     }},
    {"memset", 3,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       const auto &A = C.Arguments;
       H.emit(&HostObserver::hostUsed, A[0], C.Site);
       H.fill(A[0], A[2], C.Site, Side::Host, A[1].isConstant() && !A[1].Bits);
       return A[0];
     }},
    {"clock clock_gettime gettimeofday timespec_get now omp_get_wtime "
     "MPI_Wtime "
     "cudaEventElapsedTime cuEventElapsedTime",
     0,
     [](HostContext &H, Call &) -> std::optional<Value> {
       H.emit(&HostObserver::markedTime, TimeMark::Clock);
       return std::nullopt;
     }},
    {"omp_get_thread_num", 0,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       return H.Members.threadNumber(C.Site);
     }},
    {"fread fwrite", 1,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       H.emit(&HostObserver::hostUsed, C.Arguments[0], C.Site);
       return std::nullopt;
     }},
};

} // namespace

HostModel findCLibrary(const LibraryName &F) {
  if (F.Class == "type_info" && F.Function->isOverloadedOperator())
    return compareTypes;
  bool IsStandard = F.Namespace == "std" && F.Name == "now";
  return (F.Namespace.empty() && F.Class.empty()) || IsStandard
             ? lookUp(Table, F)
             : nullptr;
}

} // namespace cudamem
