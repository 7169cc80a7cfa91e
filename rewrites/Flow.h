// What the text of one function shows about its variables: where they are used
// and changed, and which are the same for all threads of a block.

#ifndef CUDAMEM_REWRITES_FLOW_H
#define CUDAMEM_REWRITES_FLOW_H

#include "rewrites/Code.h"
#include "llvm/ADT/MapVector.h"

namespace cudamem {

class Flow {
public:
  explicit Flow(const clang::FunctionDecl *Function);

  llvm::ArrayRef<Located> usesOf(const clang::VarDecl *Variable) const;
  /// Whether some use does more than read it: any, or one in \p Within.
  bool isChanged(const clang::VarDecl *Variable,
                 const clang::Stmt *Within = nullptr) const;
  bool isUniform(const clang::Stmt *E);
  bool isUniform(const clang::VarDecl *Variable);
  /// Whether all threads of a block get to \p At, and equally often.
  bool isReachedByAll(const Located &At);
  /// It has no assembly or lambda, and calls nothing that could depend on which
  /// thread is in which warp, or that waits for other threads.
  bool leavesThreadsApart() const { return !MayJoinThreads; }

private:
  bool areBranchesUniform(llvm::ArrayRef<const clang::Stmt *> Above);

  const clang::FunctionDecl *Function;
  llvm::DenseMap<const clang::VarDecl *, std::vector<Located>> Uses;
  std::vector<Located> Jumps;
  /// True for those that are still `Open`, as a counter rests on itself.
  llvm::MapVector<const clang::VarDecl *, bool> Uniform;
  llvm::DenseSet<const clang::VarDecl *> Open;
  bool MayJoinThreads = false;
};

/// Whether working it out twice, elsewhere or in another thread changes
/// nothing.
bool isPure(const clang::Stmt *E);
/// The variables that \p S names, with their uses, in order.
llvm::MapVector<const clang::VarDecl *, std::vector<const clang::DeclRefExpr *>>
variablesIn(const clang::Stmt *S);
bool holds(const clang::Stmt *Outer, const clang::Stmt *Inner);
/// 'x', 'y' or 'z' if \p S is that field of CUDA's variable \p Name, or else 0.
char axisOf(const clang::Stmt *S, llvm::StringRef Name);

/// `for (Counter = First; Counter < End; ++Counter)`.
struct CountedLoop {
  const clang::ForStmt *Statement;
  const clang::VarDecl *Counter;
  const clang::Expr *First, *End;
};
std::optional<CountedLoop> asCountedLoop(const clang::Stmt *S);

} // namespace cudamem

#endif
