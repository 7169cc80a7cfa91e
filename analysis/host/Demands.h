// Collects what the first run of an entry point shows of its inputs.

#ifndef CUDAMEM_ANALYSIS_HOST_DEMANDS_H
#define CUDAMEM_ANALYSIS_HOST_DEMANDS_H

#include "analysis/host/InputGraph.h"
#include "analysis/host/Runtime.h"

namespace cudamem {

class Demands final : public HostObserver {
public:
  explicit Demands(Runtime &Cuda) : Cuda(Cuda), H(Cuda.H) {
    H.Events.add(*this);
  }

  /// Absent when no scenario could show more. It takes the run's unknowns.
  std::optional<InputGraph> takeGraph(const clang::FunctionDecl *Entry);

private:
  struct Execution : Demand {
    /// Its other numbers, and the sizes of its buffers.
    SymbolSet Others;
    /// How many of `Vetted` came before it.
    size_t VettedBefore = 0;
    llvm::SmallVector<SymbolId> Passed;
  };

  void called(const Call &C, CallKind How) override;
  void allocated(ObjectId Id, const clang::Expr *Site) override;
  void copying(const CopyRequest &Request, std::optional<Direction>) override;
  void shaped(const ShapeEvent &E) override;

  /// Null when the site has had its share.
  Execution *add(const clang::Expr *Site, std::optional<unsigned> Kernel,
                 llvm::ArrayRef<Value> Numbers);
  /// Those that \p Id rests on, as indices into the run's inputs.
  llvm::SmallVector<unsigned> inputsBehind(SymbolId Id) const;
  InputSet variablesBehind(SymbolId Id) const;
  void addVariable(unsigned Input, bool IsSize);
  void chooseVariables();
  void addArgumentCount();
  void readComparisons();
  void findMargins();
  void describe(Execution &Site);
  void describeBuffers();

  Runtime &Cuda;
  HostCore &H;
  std::vector<Execution> Executions;
  std::map<std::tuple<Place, std::optional<unsigned>, int64_t>, unsigned>
      Counts;
  /// What the user's code out of sight has been given.
  std::vector<SymbolId> Vetted;
  struct Size {
    const clang::Expr *Site;
    SymbolId Bytes;
    bool IsOnHost;
  };
  /// By `Buffer::Origin`.
  llvm::MapVector<int64_t, llvm::SmallVector<Size, 1>> Sizes;
  InputGraph Graph;
  llvm::DenseMap<unsigned, unsigned> VariableOfInput;
};

} // namespace cudamem

#endif
