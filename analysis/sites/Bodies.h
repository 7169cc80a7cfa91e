// What a function's text refers to, whether or not a run would reach it.

#ifndef CUDAMEM_ANALYSIS_SITES_BODIES_H
#define CUDAMEM_ANALYSIS_SITES_BODIES_H

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <map>

namespace cudamem {

/// Calls \p Visit with each statement that can run under \p Root, and with its
/// ancestors, innermost last. The bodies of lambdas are functions of their own.
void walk(const clang::Stmt *Root,
          llvm::function_ref<void(const clang::Stmt *,
                                  llvm::ArrayRef<const clang::Stmt *>)>
              Visit);

/// Walks the body and, for a constructor, the initialisers.
void walkFunction(const clang::FunctionDecl *Definition,
                  llvm::function_ref<void(const clang::Stmt *,
                                          llvm::ArrayRef<const clang::Stmt *>)>
                      Visit);

struct Body {
  /// Called or mentioned; the definition, where there is one.
  llvm::SmallSetVector<const clang::FunctionDecl *, 8> Callees;
  llvm::SmallSetVector<const clang::VarDecl *, 2> SharedVariables;
  /// Shared arrays with a use other than reading or writing one element.
  llvm::SmallPtrSet<const clang::VarDecl *, 2> LayoutDependent;
  /// Bit 0, 1 or 2: it reads the x, y or z of `threadIdx`.
  unsigned ThreadAxes = 0, BlockAxes = 0;
  /// It launches a kernel or calls the CUDA runtime.
  bool UsesRuntime = false;
  bool HasLoop = false;
  /// The host runs other text than we parsed, or parts of it side by side.
  bool DiffersOnHost = false;
  unsigned Statements = 0;
};

class Bodies {
public:
  const Body &of(const clang::FunctionDecl *Function);
  /// \p Function and all that it may call, each once. Other kernels are left
  /// out.
  const std::vector<const clang::FunctionDecl *> &
  reachableFrom(const clang::FunctionDecl *Function);
  bool reachesRuntime(const clang::FunctionDecl *Function);

private:
  std::map<const clang::FunctionDecl *, Body> Known;
  std::map<const clang::FunctionDecl *,
           std::vector<const clang::FunctionDecl *>>
      Reachable;
  llvm::DenseMap<const clang::FunctionDecl *, bool> ReachesRuntime;
};

/// Whether \p Variable is CUDA's own, such as `threadIdx`, and has this name.
bool isBuiltinVariable(const clang::ValueDecl *Variable, llvm::StringRef Name);

/// The name, or "" for an operator, constructor or the like.
inline llvm::StringRef identifierOf(const clang::NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

/// The front end marks every function for both sides, as nvcc has one set of
/// them. Only what was written tells where something runs.
template <class Attribute> bool isMarked(const clang::Decl *D) {
  for (const clang::Decl *Version : D->redecls())
    for (const auto *Mark : Version->specific_attrs<Attribute>())
      if (!Mark->isImplicit())
        return true;
  return false;
}

/// The outermost namespace around \p D, or "".
llvm::StringRef libraryOf(const clang::Decl *D);

} // namespace cudamem

#endif
