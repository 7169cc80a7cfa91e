// One finder for each family of models. Each gives an empty function for a name
// that is not its own.

#ifndef CUDAMEM_ANALYSIS_LIBRARY_MODELS_H
#define CUDAMEM_ANALYSIS_LIBRARY_MODELS_H

#include "analysis/device/WarpContext.h"
#include "analysis/host/HostContext.h"

namespace cudamem {

struct LibraryName {
  const clang::FunctionDecl *Function;
  /// The outermost namespace and the class, or "".
  llvm::StringRef Namespace, Class;
  /// Without `__builtin_`, and without suffixes such as `_v2` and `_ptsz`.
  llvm::StringRef Name;
};

/// For functions that mean the same on both sides.
using PureModel = std::function<Value(Machine &, Call &)>;

PureModel findMath(const LibraryName &F);
DeviceModel findIntrinsic(const LibraryName &F);
DeviceModel findCooperativeGroups(const LibraryName &F);
DeviceModel findCollectives(const LibraryName &F);
PureModel findCute(const LibraryName &F);
void runInlinePtx(WarpContext &W, const clang::GCCAsmStmt *S);

HostModel findCudaMemory(const LibraryName &F);
HostModel findCudaDevices(const LibraryName &F);
HostModel findCudaLaunch(const LibraryName &F);
HostModel findCudaPools(const LibraryName &F);
HostModel findCudaStreams(const LibraryName &F);
HostModel findCLibrary(const LibraryName &F);
HostModel findMpi(const LibraryName &F);
HostModel findStrings(const LibraryName &F);
HostModel findOptions(const LibraryName &F);
HostModel findVector(const LibraryName &F);
HostModel findMap(const LibraryName &F);
HostModel findIterators(const LibraryName &F);
HostModel findSmartPointer(const LibraryName &F);
HostModel findCallables(const LibraryName &F);
HostModel findLaunchers(const LibraryName &F);
HostModel findTorchTensors(const LibraryName &F);
HostModel findTorchFactories(const LibraryName &F);
HostModel findTorchDevices(const LibraryName &F);

/// A row of a table: the names, separated by spaces, and their model.
template <class Model> struct ModelRow {
  llvm::StringRef Names;
  /// Calls with fewer arguments are to something else of the same name.
  unsigned Arguments;
  Model Run;
};

template <class Model, size_t Rows>
Model lookUp(const ModelRow<Model> (&Table)[Rows], const LibraryName &F) {
  for (const ModelRow<Model> &Row : Table)
    if (F.Function->getNumParams() >= Row.Arguments &&
        llvm::is_contained(llvm::split(Row.Names, ' '), F.Name))
      return Row.Run;
  return nullptr;
}

using HostStep = std::optional<Value> (*)(HostContext &, Call &);

/// Whether thrust's device is a GPU, and not one of its host back ends.
bool thrustUsesGpu(const clang::ASTContext &AST);

/// Whether it is `at::Tensor`, or a reference to one.
bool isTensor(clang::QualType Type);

// These make the requests of a collective, and say whether they could.
bool moveBlockTile(WarpContext &W, const Call &C);
bool loadFragment(WarpContext &W, const Call &C);

/// Stores \p Result where pointer argument \p Index points.
void giveBack(HostContext &H, const Call &C, unsigned Index,
              const Value &Result, clang::QualType Type);
/// Allocates, and gives the pointer back through the first argument too.
Value giveMemory(HostContext &H, const Call &C, Storage Kind,
                 const Value &Bytes, std::optional<Value> Device = {});
/// The value of argument \p Index, also when it is passed by reference.
Value scalarArgument(Machine &On, const Call &C, unsigned Index);
/// The characters of argument \p Index, a pointer or a string that we follow.
std::optional<Value> textArgument(HostContext &H, const Call &C,
                                  unsigned Index);
/// The address of a named field of the struct at \p Base.
std::optional<Value> fieldOf(Machine &On, const Value &Base,
                             clang::QualType Record, llvm::StringRef Name);
/// The bytes that \p Count of \p Element take.
Value bytesOf(HostContext &H, const Value &Count, clang::QualType Element);
/// The first template argument of a class, or a null type.
clang::QualType firstTypeArgument(clang::QualType Class);
/// The type of the object that a method is called on, as the caller sees it.
clang::QualType receiverType(const Call &C);

/// The pointer within an iterator, `device_ptr` or plain pointer argument.
struct Cursor {
  Value Pointer;
  clang::QualType Element;
  bool IsOnDevice = false;
};
std::optional<Cursor> cursorArgument(HostContext &H, const Call &C,
                                     unsigned Index);
Value elementsBetween(HostContext &H, const Cursor &From, const Cursor &To);
/// Copies \p Count elements, between whichever sides the cursors are on.
void copyElements(HostContext &H, const Call &C, const Cursor &To,
                  const Cursor &From, const Value &Count);
/// Returns \p Pointer as the call's result, wrapped if that is a class.
Value returnPointer(HostContext &H, const Call &C, const Value &Pointer);
/// Constructs a \p Type from the arguments of \p C, if just one constructor
/// can.
bool constructAt(HostContext &H, Call C, const Value &Address,
                 clang::QualType Type);
/// Calls a function pointer, or an object of \p Type with a call operator.
std::optional<Value> callObject(HostContext &H, const Value &Callable,
                                clang::QualType Type, Call C);
/// Makes a call whose arguments a library took by reference to pass on.
std::optional<Value> forwardCall(HostContext &H, Call C);
/// Starts the thread that a `std::thread` with these arguments would.
std::optional<Value> startThread(HostContext &H, Call C);

} // namespace cudamem

#endif
