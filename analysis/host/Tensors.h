// What a run knows of PyTorch's tensors. A tensor's variable holds a handle,
// and its shape stays here, where no call can make the run forget it.

#ifndef CUDAMEM_ANALYSIS_HOST_TENSORS_H
#define CUDAMEM_ANALYSIS_HOST_TENSORS_H

#include "analysis/host/Allocations.h"
#include "analysis/host/Copier.h"

namespace cudamem {

/// Filled as the program asks for its parts. Tensors may share one.
struct TensorShape {
  std::optional<Value> Rank, Count;
  /// By dimension, which stays negative while the rank is unknown.
  std::map<int64_t, Value> Sizes;
};

struct Tensor {
  std::shared_ptr<TensorShape> Shape = std::make_shared<TensorShape>();
  std::optional<Value> IsContiguous, Data;
  std::map<int64_t, Value> Strides;
  /// The call that allocated it for just its elements, or null.
  const clang::Expr *Made = nullptr;
  /// The call that gave it, if that may have made a buffer that no other has.
  const clang::Expr *Source = nullptr;
  std::string Maker;
  Storage Kind = Storage::Foreign;
  int64_t ElementBytes = 0;
  /// The number of its GPU, if we know it.
  std::optional<Value> Gpu;
  /// Stands for its size in a copy.
  std::optional<Value> CopiedBytes;
  /// It is on the device of a parameter of the entry point.
  bool IsCallers = false;
  /// Other code may use its elements at any time.
  bool IsLent = false;
  /// Its buffer is freed with the temporary that holds it.
  bool IsTemporary = false;
  /// Its maker copies only if it has to, so its buffer may be of any size.
  bool MayBeOriginal = false;
};

class Tensors final : public HostObserver {
public:
  Tensors(HostCore &H, Allocations &Buffers, Copier &Transfers)
      : H(H), Buffers(Buffers), Transfers(Transfers) {
    H.Events.add(*this);
  }

  /// The tensor in the variable at \p Address.
  Tensor &at(const Value &Address) { return All[handleAt(Address)]; }
  void put(const Value &Address, Tensor Made);
  /// Both variables then hold one tensor.
  void share(const Value &To, const Value &From);
  /// It may have been resized or restrided in place.
  void forget(Tensor &T);
  void lend(Tensor &T);
  /// The variable at \p Address is at its end.
  void destroy(const Value &Address);
  void upload(Tensor &To, Tensor &From, const clang::Expr *FromSource);
  /// Whether \p Buffer is that of a tensor that `IsCallers`.
  bool isCallers(ObjectId Buffer) const { return OfCaller.contains(Buffer); }

  Value rank(TensorShape &S);
  /// The path goes on only if \p S has this rank.
  void requireRank(TensorShape &S, int64_t Rank);
  /// A size that is new becomes an input, which \p Site stands for.
  Value size(TensorShape &S, int64_t Dimension, const clang::Expr *Site,
             bool IsNamedBySite);
  Value count(TensorShape &S, const clang::Expr *Site);
  Value isContiguous(Tensor &T);
  Value stride(Tensor &T, int64_t Dimension, const clang::Expr *Site);
  /// \p ElementBytes is 0 for a `void *`.
  Value data(Tensor &T, int64_t ElementBytes);

  /// A new array of the sizes, by which `shapeListedAt` knows them again.
  Value listSizes(const std::shared_ptr<TensorShape> &S,
                  const clang::Expr *Site);
  Value listStrides(Tensor &T, const clang::Expr *Site);
  /// The shape that \p Rank sizes at \p First make.
  std::shared_ptr<TensorShape> shapeListedAt(const Value &First,
                                             const Value &Rank);

private:
  /// Unseen code may keep a view of each tensor that it is given.
  void called(const Call &C, CallKind How) override;
  /// Null unless the variable at \p Address holds one that we know.
  Tensor *find(const Value &Address);
  /// As `data`, but the program does not get the pointer.
  Value buffer(Tensor &T, int64_t ElementBytes);
  ObjectId handleAt(const Value &Address);
  void storeHandle(const Value &Address, ObjectId Handle);
  std::optional<int64_t> knownRank(const TensorShape &S) const;
  Value input(const clang::Expr *Site, int64_t Part, bool IsNamedBySite);
  Value productFrom(TensorShape &S, int64_t Dimension, const clang::Expr *Site);
  Value list(const TensorShape &S, llvm::function_ref<Value(int64_t)> Element);

  HostCore &H;
  Allocations &Buffers;
  Copier &Transfers;
  std::map<ObjectId, Tensor> All;
  llvm::DenseSet<ObjectId> OfCaller;
  llvm::DenseMap<ObjectId, std::shared_ptr<TensorShape>> Listed;
};

} // namespace cudamem

#endif
