#include "analysis/library/Library.h"

#include "analysis/library/Models.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudamem {
namespace {

LibraryName nameOf(const FunctionDecl *Function) {
  StringRef Name = identifierOf(Function);
  Name.consume_front("__builtin_");
  for (StringRef Suffix : {"_ptds", "_ptsz", "_v2", "_v3"})
    Name.consume_back(Suffix);
  return {Function, libraryOf(Function),
          identifierOf(dyn_cast<RecordDecl>(Function->getParent())), Name};
}

/// Remembers the first model that a list of finders gives for each function.
template <class Model> class Catalogue {
public:
  explicit Catalogue(Program &Source) : Source(Source) {}

  template <class... Finders>
  const Model *find(const FunctionDecl *Function, Finders... Find) {
    auto [Entry, IsNew] = Known.try_emplace(Function);
    // A function that the user defines is run, whatever its name.
    const FunctionDecl *Definition = Function->getDefinition();
    if (IsNew && (isInLibrary(Definition ? Definition : Function) ||
                  (Function->getBuiltinID() && !Definition))) {
      LibraryName Name = nameOf(Function);
      auto Try = [&](auto Found) {
        if (Found)
          Entry->second = std::make_unique<Model>(std::move(Found));
        return Entry->second != nullptr;
      };
      (Try(Find(Name)) || ...);
    }
    return Entry->second.get();
  }

private:
  Program &Source;
  llvm::DenseMap<const FunctionDecl *, std::unique_ptr<Model>> Known;
};

class DeviceModels final : public DeviceLibrary {
public:
  explicit DeviceModels(Program &Source) : Models(Source) {}
  const DeviceModel *find(const FunctionDecl *Function) override {
    return Models.find(Function, findIntrinsic, findCooperativeGroups,
                       findCollectives, findCute, findMath);
  }
  void runAssembly(WarpContext &W, const GCCAsmStmt *S) override {
    runInlinePtx(W, S);
  }

private:
  Catalogue<DeviceModel> Models;
};

class HostModels final : public HostLibrary {
public:
  explicit HostModels(Program &Source) : Models(Source) {}
  const HostModel *find(const FunctionDecl *Function) override {
    return Models.find(
        Function, findCudaMemory, findCudaDevices, findCudaLaunch,
        findCudaPools, findCudaStreams, findCLibrary, findMpi, findStrings,
        findOptions, findVector, findMap, findIterators, findSmartPointer,
        findCallables, findLaunchers, findTorchTensors, findTorchFactories,
        findTorchDevices, findCute, findMath);
  }

private:
  Catalogue<HostModel> Models;
};

} // namespace

std::unique_ptr<DeviceLibrary> makeDeviceLibrary(Program &Source) {
  return std::make_unique<DeviceModels>(Source);
}

std::unique_ptr<HostLibrary> makeHostLibrary(Program &Source) {
  return std::make_unique<HostModels>(Source);
}

} // namespace cudamem
