// What the host run assumes of a function whose body it does not run. The C and
// C++ libraries and NVIDIA's own do what their signatures allow. Any other code
// may do anything, to all that it was ever given and to every global.

#include "analysis/host/HostThread.h"

#include "analysis/host/Runtime.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudamem {
namespace {

enum class Vendor { C, Standard, Thrust, Nvidia, Other };

Vendor classify(const FunctionDecl *Function, Program &Source) {
  if (!Function)
    return Vendor::Other;
  if (Function->getBuiltinID())
    return Vendor::C;
  if (!Source.isInLibrary(Function))
    return Vendor::Other;
  StringRef Namespace = libraryOf(Function), Name = identifierOf(Function);
  if (Namespace == "std" || Namespace == "__gnu_cxx" || Namespace == "cuda")
    return Vendor::Standard;
  if (Namespace == "thrust" || Namespace == "cub")
    return Vendor::Thrust;
  for (StringRef Prefix : {"cu", "nccl", "npp", "nvtx", "make_", "__"})
    if (Name.starts_with(Prefix))
      return Vendor::Nvidia;
  const SourceManager &Sources = Source.AST.getSourceManager();
  StringRef Header = llvm::sys::path::stem(
      Sources.getFilename(Sources.getExpansionLoc(Function->getLocation())));
  bool IsC = llvm::is_contained(
      {"stdio", "stdlib", "string", "strings", "time", "unistd", "assert",
       "ctype", "errno", "stat", "mathcalls", "math_functions", "omp",
       "cuda_fp16", "cuda_bf16", "cuda_fp8", "cuComplex"},
      Header);
  return IsC ? Vendor::C : Vendor::Other;
}

/// What a library can do with a value of the user's.
enum class Callback { None, PlainCode, RuntimeCalls };

Callback callbackIn(QualType Type, Program &Source, unsigned Depth = 0) {
  Type = Type.getNonReferenceType();
  if (Type->isFunctionType() || Type->isFunctionPointerType() ||
      Type->isMemberFunctionPointerType()) {
    // Manipulators such as `std::endl` are the library's own.
    std::string Name = Type.getCanonicalType().getAsString();
    bool IsManipulator = StringRef(Name).contains("std::basic_") &&
                         StringRef(Name).contains("stream");
    return IsManipulator || StringRef(Name).contains("ios_base")
               ? Callback::None
               : Callback::RuntimeCalls;
  }
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  Callback Found = Callback::None;
  if (!Class || !Class->hasDefinition())
    return Found;
  if (!Source.isInLibrary(Class)) {
    if (Class->isGenericLambda())
      return Callback::RuntimeCalls;
    for (const CXXMethodDecl *Method : Class->methods()) {
      bool IsCalled = Method->getOverloadedOperator() == OO_Call ||
                      (Class->hasNonTrivialDestructor() &&
                       isa<CXXConstructorDecl, CXXDestructorDecl>(Method));
      const FunctionDecl *Definition = Method->getDefinition();
      bool IsPlain = Definition ? !Source.Code.reachesRuntime(Definition)
                                : Method->isImplicit();
      if (IsCalled)
        Found = std::max(Found, IsPlain ? Callback::PlainCode
                                        : Callback::RuntimeCalls);
    }
    return Found;
  }
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  if (Instance && Depth <= 2)
    for (const TemplateArgument &Argument :
         Instance->getTemplateArgs().asArray())
      if (Argument.getKind() == TemplateArgument::Type)
        Found = std::max(Found,
                         callbackIn(Argument.getAsType(), Source, Depth + 1));
  return Found;
}

Callback callbackOf(const FunctionDecl *Function, Program &Source) {
  Callback Found = Callback::None;
  for (const ParmVarDecl *Parameter : Function->parameters())
    Found = std::max(Found, callbackIn(Parameter->getType(), Source));
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (Method && Method->isInstance() && !Method->isConst())
    Found = std::max(
        Found, callbackIn(Method->getFunctionObjectParameterType(), Source));
  return Found;
}

/// These take a kernel, and do not run it.
bool asksAboutKernel(const FunctionDecl *Function) {
  StringRef Name = identifierOf(Function);
  return Name.starts_with("cudaFunc") || Name.starts_with("cudaOccupancy");
}

/// Whether another thread's writes may show after a call to \p Function.
bool waitsForThreads(const FunctionDecl *Function) {
  StringRef Class = identifierOf(dyn_cast<RecordDecl>(Function->getParent()));
  StringRef Name = identifierOf(Function);
  return Name.contains("sleep") || Name.contains("atomic") ||
         Name.starts_with("__sync_") || Name == "yield" ||
         llvm::any_of(std::array{"mutex", "lock_", "_lock",
                                 "condition_variable", "atomic", "future",
                                 "barrier", "latch", "semaphore", "thread"},
                      [&](StringRef Word) { return Class.contains(Word); });
}

/// Handles and streams, which hold none of the user's buffers.
bool isLibraryState(QualType Type) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  StringRef Name = identifierOf(Record);
  return Record && (!Record->getDefinition() || Name == "_IO_FILE" ||
                    Name.ends_with("stream") || Name.starts_with("basic_ios") ||
                    Name == "ios_base" || Name.ends_with("mutex"));
}

/// Whether \p Parameter receives a handle or descriptor.
bool isDescriptorOutput(const ParmVarDecl *Parameter) {
  QualType Target = Parameter->getType()->getPointeeType();
  if (Target.isNull() || Target.isConstQualified())
    return false;
  if (Target->isPointerType())
    return Target->getPointeeType()->isRecordType();
  // Vectors and complex numbers are data.
  constexpr int64_t LargestNumber = 32;
  return Target->isRecordType() && !Target->isIncompleteType() &&
         Parameter->getASTContext().getTypeSizeInChars(Target).getQuantity() >
             LargestNumber;
}

/// Whether a library's function may keep a pointer for later use.
bool retains(const FunctionDecl *Function, Vendor Kind) {
  StringRef Name = identifierOf(Function);
  if (Kind == Vendor::Nvidia)
    return llvm::any_of(Function->parameters(), isDescriptorOutput) ||
           Name.starts_with("nccl") ||
           llvm::any_of(std::array{"Create", "Set", "Register", "Bind", "Add",
                                   "Ipc", "Init", "Wait", "Batch", "Update"},
                        [&](StringRef Word) { return Name.contains(Word); });
  bool MakesStream = isa<CXXConstructorDecl>(Function) &&
                     identifierOf(cast<CXXMethodDecl>(Function)->getParent())
                         .contains("str") &&
                     Function->getNumParams() > 1 &&
                     Function->getParamDecl(0)->getType()->isPointerType() &&
                     !Function->getParamDecl(0)
                          ->getType()
                          ->getPointeeType()
                          .isConstQualified();
  return MakesStream ||
         llvm::is_contained({"fmemopen", "open_memstream", "open_wmemstream",
                             "fopencookie", "setbuf", "setbuffer", "setvbuf",
                             "pubsetbuf", "setg", "setp", "putenv", "initstate",
                             "setstate", "strtok"},
                            Name);
}

/// Algorithms whose iterators need not be const for them to only read.
bool onlyReads(StringRef Name) {
  return llvm::is_contained({"accumulate", "reduce", "equal", "count",
                             "distance", "inner_product", "max_element",
                             "min_element"},
                            Name);
}

bool isStatus(QualType Type) {
  const auto *Enum = Type->getAsEnumDecl();
  return Enum && Enum->isCompleteDefinition() && !Enum->enumerators().empty() &&
         Enum->enumerator_begin()->getInitVal() == 0 &&
         Enum->enumerator_begin()->getName().contains_insensitive("success");
}

} // namespace

void HostThread::callOwnCode(Call &C) {
  Coverage.Unmodelled.insert(C.Site);
  if (C.This)
    dropped(*C.This);
  ObjectSet Given;
  for (const Value &Argument : C.Arguments) {
    dropped(Argument);
    if (Argument.Kind == ValueKind::Pointer)
      addTargets(Argument, Given);
  }
  // It may throw, and a handler may then read anything.
  if (Handler && Cuda.hasCopies())
    Objects.forEach([&](ObjectId Id, Object &) { markRead(Id); });
  readEscaped();
  writeEscaped(Side::Either);
  if (Cuda.Work.caresForUsesIn(Value::pointer(0)))
    Cuda.Work.startElsewhere(escapedObjects().getArrayRef());
  // What is passed by address is probably an output, so its old value is no
  // guide.
  for (ObjectId Id : Given)
    if (const Object *O = Objects.find(Id);
        O && O->Bytes <= 8 && Id != External)
      markWritten(Id, Side::Either);
}

void HostThread::passToLibrary(const Value &Argument, QualType Type,
                               bool IsReference, bool ReadsOnly,
                               const Call &C) {
  bool IsCopy = !IsReference && Layout::isAggregate(Type);
  if (!IsReference && !IsCopy && !Type->isPointerType())
    return;
  QualType Target = IsReference || IsCopy ? Type : Type->getPointeeType();
  if (isLibraryState(Target))
    return;
  Vendor Kind = classify(C.Callee, Source);
  Side By =
      Kind == Vendor::C || Kind == Vendor::Standard ? Side::Host : Side::Either;
  ObjectSet Reached;
  addTargets(Argument, Reached);
  size_t Direct = Reached.size();
  closeOver(Reached);
  bool IsConst = ReadsOnly || Target.isConstant(AST);
  StringRef Class = identifierOf(Target->getAsRecordDecl());
  bool IsDeeplyConst =
      ReadsOnly || (IsConst &&
                    (Class.contains("vector") || Target->isScalarType() ||
                     Target->isVoidType()) &&
                    !Target->isPointerType());
  QualType Returned = C.Callee->getReturnType();
  bool MayHandBack = !Returned->isArithmeticType() && !Returned->isVoidType() &&
                     !Returned->isEnumeralType() &&
                     !isLibraryState(Returned.getNonReferenceType());
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  bool IsStored =
      Kind == Vendor::Standard && C.This &&
      !(Method && isLibraryState(Method->getFunctionObjectParameterType()));
  for (auto [Index, Id] : llvm::enumerate(Reached)) {
    bool IsDirect = Index < Direct;
    if (Id == External && Target->isCharType())
      continue;
    markRead(Id);
    Object *O = Objects.find(Id);
    if (!O)
      continue;
    O->Escaped |= !(IsDirect && IsCopy) &&
                  (MayHandBack || (IsStored && (!IsDirect || !IsReference)));
    // A struct of parameters is copied; what it points to is kept.
    bool IsDescription = IsDirect && IsConst && Target->isRecordType();
    if (!(IsDirect && IsCopy) && !IsDescription && retains(C.Callee, Kind))
      retain(Id);
    if (By == Side::Either && !isPageable(O->Kind))
      Cuda.Work.startElsewhere({Id});
    if (IsDirect ? !IsConst && !IsCopy : !IsDeeplyConst)
      markWritten(Id, By);
  }
}

Value HostThread::callUnseen(Call &C) {
  if (!Now.Active)
    return {};
  Vendor Kind = classify(C.Callee, Source);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  Callback CallsBack = Kind == Vendor::Other ? Callback::RuntimeCalls
                       : asksAboutKernel(C.Callee)
                           ? Callback::None
                           : callbackOf(C.Callee, Source);
  if (Kind == Vendor::Other)
    Cuda.Timing.mayReadClock();
  if (Kind == Vendor::Thrust ||
      (Kind == Vendor::Nvidia && !identifierOf(C.Callee).starts_with("cuda") &&
       llvm::any_of(C.Arguments, [&](const Value &V) {
         const Object *O = objectAt(V);
         return O && isOnDevice(O->Kind);
       })))
    Cuda.Timing.noteWork();
  if (CallsBack != Callback::None) {
    HasLentCode |= llvm::any_of(
        C.Arguments, [&](const Value &V) { return functionAt(V) != nullptr; });
    callOwnCode(C);
    // Another vendor's library, or a functor that thrust runs, has no reason to
    // pick a device.
    bool MayUseRuntime =
        CallsBack == Callback::RuntimeCalls && Kind != Vendor::Thrust &&
        (Kind != Vendor::Other || !C.Callee || !C.Callee->isExternC() ||
         !Source.isInLibrary(C.Callee));
    if (MayUseRuntime)
      loseSight();
    return unknownResult(C);
  }

  Coverage.Unmodelled.insert(C.Site);
  if (waitsForThreads(C.Callee))
    meetOtherThreads();
  StringRef Name = identifierOf(C.Callee);
  bool Destroys = isa<CXXDestructorDecl>(C.Callee);
  if (Method && Method->isInstance() && C.This && !Destroys)
    passToLibrary(*C.This, Method->getFunctionObjectParameterType(), true,
                  false, C);
  for (auto [Index, Argument] : llvm::enumerate(C.Arguments)) {
    bool IsExtra = Index >= C.Callee->getNumParams();
    if (IsExtra && Index >= C.Sources.size())
      break;
    QualType Type = IsExtra ? C.Sources[Index]->getType()
                            : C.Callee->getParamDecl(Index)->getType();
    passToLibrary(Argument, Type.getNonReferenceType(), Type->isReferenceType(),
                  IsExtra ? Name.contains("printf")
                          : Kind != Vendor::Nvidia && onlyReads(Name) &&
                                libraryOf(C.Callee) != "cub",
                  C);
  }
  // A query's "not yet" is no failure.
  if (Kind == Vendor::Nvidia && isStatus(C.Callee->getReturnType()) &&
      !Name.contains("Query"))
    return success();
  return unknownResult(C);
}

} // namespace cudamem
