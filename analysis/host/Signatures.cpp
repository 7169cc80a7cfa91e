#include "analysis/host/Signatures.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudamem {

namespace {

bool derivesFromStandard(const CXXRecordDecl *Class, StringRef Name) {
  auto IsOther = [&](const CXXRecordDecl *Part) {
    return identifierOf(Part) != Name || libraryOf(Part) != "std";
  };
  return Class && (!IsOther(Class) ||
                   (Class->hasDefinition() && !Class->forallBases(IsOther)));
}

/// Such as `std::endl`, which is the library's own.
bool isManipulator(QualType Type) {
  const auto *Signature =
      (Type->isFunctionType() ? Type : Type->getPointeeType())
          ->getAs<FunctionProtoType>();
  return Signature && Signature->getNumParams() == 1 &&
         derivesFromStandard(Signature->getParamType(0)
                                 .getNonReferenceType()
                                 ->getAsCXXRecordDecl(),
                             "ios_base");
}

Callback callbackIn(QualType Type, Program &Source, unsigned Depth = 0) {
  Type = Type.getNonReferenceType();
  if (Type->isFunctionType() || Type->isFunctionPointerType() ||
      Type->isMemberFunctionPointerType()) {
    return isManipulator(Type) ? Callback::None : Callback::RuntimeCalls;
  }
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  Callback Found = Callback::None;
  if (!Class || !Class->hasDefinition())
    return Found;
  if (!isInLibrary(Class)) {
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

bool isDeclaredInC(const FunctionDecl *Function) {
  return Function->isExternC() && !Function->isDefined();
}

/// Those of MPI's calls that are done with their buffers when they return.
bool isBlockingMpi(const FunctionDecl *Function) {
  StringRef Name = identifierOf(Function);
  return Name.consume_front("MPI_") && isDeclaredInC(Function) &&
         llvm::is_contained({"Send",       "Ssend",   "Recv",      "Sendrecv",
                             "Bcast",      "Reduce",  "Allreduce", "Scan",
                             "Exscan",     "Gather",  "Gatherv",   "Allgather",
                             "Allgatherv", "Scatter", "Scatterv",  "Alltoall",
                             "Alltoallv",  "Barrier", "Comm_rank", "Comm_size",
                             "Wtime"},
                            Name);
}

/// HDF5's files, groups, datasets, spaces, types and attributes.
bool isBlockingHdf5(const FunctionDecl *Function) {
  StringRef Name = identifierOf(Function);
  return Name.consume_front("H5") &&
         (Name.find_first_of("FGDSTA") == 0 || Name == "open" ||
          Name == "check_version") &&
         !Name.ends_with("_async") && isDeclaredInC(Function);
}

} // namespace

Vendor classify(const FunctionDecl *Function) {
  if (!Function)
    return Vendor::Other;
  if (Function->getBuiltinID() || isBlockingMpi(Function) ||
      isBlockingHdf5(Function))
    return Vendor::C;
  if (!isInLibrary(Function))
    return Vendor::Other;
  StringRef Namespace = libraryOf(Function), Name = identifierOf(Function);
  if (Namespace == "std" || Namespace == "__gnu_cxx" || Namespace == "cuda")
    return Vendor::Standard;
  if (Namespace == "thrust" || Namespace == "cub")
    return Vendor::Thrust;
  if (isTorchNamespace(Namespace))
    return Vendor::Torch;
  for (StringRef Prefix : {"cu", "nccl", "npp", "nvtx", "make_", "__"})
    if (Name.starts_with(Prefix))
      return Vendor::Nvidia;
  const SourceManager &Sources = Function->getASTContext().getSourceManager();
  StringRef Header = llvm::sys::path::stem(
      Sources.getFilename(Sources.getExpansionLoc(Function->getLocation())));
  bool IsC = llvm::is_contained(
      {"stdio",          "stdlib", "string",    "strings",   "time",
       "unistd",         "assert", "ctype",     "fcntl",     "times",
       "resource",       "dirent", "errno",     "stat",      "mathcalls",
       "math_functions", "omp",    "cuda_fp16", "cuda_bf16", "cuda_fp8",
       "cuComplex"},
      Header);
  return IsC ? Vendor::C : Vendor::Other;
}

Callback callbackOf(const FunctionDecl *Function, Program &Source) {
  // These take a kernel, and do not run it.
  if (StringRef Name = identifierOf(Function);
      Name.starts_with("cudaFunc") || Name.starts_with("cudaOccupancy"))
    return Callback::None;
  Callback Found = Callback::None;
  for (const ParmVarDecl *Parameter : Function->parameters())
    Found = std::max(Found, callbackIn(Parameter->getType(), Source));
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (Method && Method->isInstance() && !Method->isConst())
    Found = std::max(
        Found, callbackIn(Method->getFunctionObjectParameterType(), Source));
  return Found;
}

bool waitsForThreads(const FunctionDecl *Function) {
  return isBlockingMpi(Function) ||
         hasWord(identifierOf(Function),
                 {"sleep", "usleep", "nanosleep", "yield", "atomic"}) ||
         (Function->getBuiltinID() &&
          hasWord(identifierOf(Function), {"sync"})) ||
         hasWord(identifierOf(dyn_cast<RecordDecl>(Function->getParent())),
                 {"mutex", "lock", "condition", "atomic", "future", "barrier",
                  "latch", "semaphore", "thread", "jthread"});
}

bool takesOnlyNumbers(const FunctionDecl *Function) {
  return llvm::all_of(Function->parameters(), [](const ParmVarDecl *P) {
    return P->getType().getNonReferenceType()->isArithmeticType();
  });
}

bool onlyCalculates(const FunctionDecl *Function) {
  return llvm::is_contained({Vendor::C, Vendor::Standard},
                            classify(Function)) &&
         !isa<CXXMethodDecl>(Function) && !Function->param_empty() &&
         takesOnlyNumbers(Function);
}

bool bringsNothingNew(const FunctionDecl *Function) {
  StringRef Name = identifierOf(Function);
  if (classify(Function) != Vendor::Standard)
    return Function && Function->getBuiltinID() && Name.starts_with("__");
  auto IsStream = [](QualType Type) {
    return derivesFromStandard(Type.getNonReferenceType()->getAsCXXRecordDecl(),
                               "ios_base");
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  return !(Method && Method->isInstance() &&
           IsStream(Method->getFunctionObjectParameterType())) &&
         llvm::none_of(
             Function->parameters(),
             [&](const ParmVarDecl *P) { return IsStream(P->getType()); }) &&
         !llvm::is_contained({"stoi", "stol", "stoll", "stoul", "stoull",
                              "from_chars", "file_size"},
                             Name);
}

bool retains(const FunctionDecl *Function, Vendor Kind) {
  StringRef Name = identifierOf(Function);
  if (Kind == Vendor::Torch)
    return Name == "from_blob";
  if (Kind == Vendor::Nvidia)
    return llvm::any_of(Function->parameters(), isDescriptorOutput) ||
           hasWord(Name, {"nccl", "Create", "Set", "Setup", "Setv", "Address",
                          "Register", "Bind", "Add", "Ipc", "Init",
                          "Initialize", "Wait", "Batch", "Batched", "Update"});
  const auto *Class = isa<CXXConstructorDecl>(Function)
                          ? cast<CXXMethodDecl>(Function)->getParent()
                          : nullptr;
  QualType First = Function->getNumParams() > 1
                       ? Function->getParamDecl(0)->getType()
                       : QualType();
  bool MakesStream = !First.isNull() && First->isPointerType() &&
                     !First->getPointeeType().isConstQualified() &&
                     (derivesFromStandard(Class, "ios_base") ||
                      derivesFromStandard(Class, "basic_streambuf"));
  return MakesStream ||
         llvm::is_contained({"fmemopen", "open_memstream", "open_wmemstream",
                             "fopencookie", "setbuf", "setbuffer", "setvbuf",
                             "pubsetbuf", "setg", "setp", "putenv", "initstate",
                             "setstate", "strtok"},
                            Name);
}

bool onlyReads(const FunctionDecl *Function, Vendor Kind, unsigned Index) {
  if (Index >= Function->getNumParams()) {
    const auto *Format = Function->getAttr<FormatAttr>();
    return Format && Format->getType()->isStr("printf");
  }
  return Kind != Vendor::Nvidia && libraryOf(Function) != "cub" &&
         llvm::is_contained({"accumulate", "reduce", "equal", "count",
                             "distance", "inner_product", "max_element",
                             "min_element"},
                            identifierOf(Function));
}

bool returnsStatus(const FunctionDecl *Function) {
  const auto *Enum = Function->getReturnType()->getAsEnumDecl();
  // A query's "not yet" is no failure.
  return Enum && Enum->isCompleteDefinition() && !Enum->enumerators().empty() &&
         Enum->enumerator_begin()->getInitVal() == 0 &&
         hasWord(Enum->enumerator_begin()->getName(), {"Success", "SUCCESS"}) &&
         !hasWord(identifierOf(Function), {"Query"});
}

bool isLibraryState(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  StringRef Name = identifierOf(Class);
  return Class && (!Class->getDefinition() || Name == "_IO_FILE" ||
                   derivesFromStandard(Class, "ios_base") ||
                   (libraryOf(Class) == "std" && hasWord(Name, {"mutex"})));
}

} // namespace cudamem
