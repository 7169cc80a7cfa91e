// The units that the runs of one file have entered, and which declarations of
// theirs are one and the same. Their ASTs stay apart, as their macros differ.

#ifndef CUDAMEM_ANALYSIS_SITES_LINKER_H
#define CUDAMEM_ANALYSIS_SITES_LINKER_H

#include "analysis/frontend/ProjectFiles.h"
#include "analysis/sites/Sites.h"
#include "analysis/syntax/Places.h"
#include "llvm/ADT/StringMap.h"

#include "analysis/sites/Bodies.h"
#include <map>
#include <set>

namespace cudamem {

FunctionName functionNameOf(const clang::FunctionDecl *Function);

class Linker {
public:
  /// \p Project is null for a file that is analysed alone.
  Linker(const ParsedUnit &Own, ProjectFiles *Project);

  /// Which of a unit's two parses.
  enum View { Device, Host };
  /// Which files are worth opening.
  enum Scope { CudaFiles, AllFiles };

  /// The one definition in the program of what a unit only declares, or null.
  const clang::FunctionDecl *definitionOf(const clang::FunctionDecl *Declared,
                                          View Side, Scope Among);
  /// Whether a file that uses CUDA seems to define it. It opens none.
  bool isInCudaFile(const clang::FunctionDecl *Declared);
  /// The definition for the device of a kernel of any parse, or null. It is the
  /// file's own where that has one.
  const clang::FunctionDecl *kernelFor(const clang::FunctionDecl *Kernel);
  /// One declaration for all, in any unit, of the same function or variable.
  template <class Declaration>
  const Declaration *identityOf(const Declaration *D) {
    return llvm::cast<Declaration>(
        firstOfName(llvm::cast<clang::NamedDecl>(D->getCanonicalDecl())));
  }

  struct Entries {
    std::vector<const clang::FunctionDecl *> Functions;
    /// As in `Callers`.
    bool IsOnlyProgram = false;
  };
  /// Host functions of other files from which a run may reach \p Functions.
  Entries callersOf(llvm::ArrayRef<const clang::FunctionDecl *> Functions);

  /// Whether the budget has kept a file shut.
  bool isSpent() const { return HasRefused; }
  /// Allows the files that the runs of its own functions may open.
  void renewBudget();

  bool isOwn(const clang::Decl *D) const { return &unitOf(D) == &Own; }
  bool hasOtherUnits() const { return Units.size() > 1; }
  const ParsedUnit &unitOf(const clang::Decl *D) const;
  /// With \p Code, they include the libraries' kernels that run the user's
  /// code.
  const Sites &sitesOf(clang::ASTContext &AST, Bodies *Code = nullptr);
  /// Made for a parse of the file's own, they take the nodes of every unit.
  Places &placesFor(const clang::ASTContext &AST);

private:
  const clang::NamedDecl *firstOfName(const clang::NamedDecl *D);
  const std::vector<std::string> &
  definersOf(const clang::FunctionDecl *Declared);
  /// Null if it has errors, is another program's, or is past the budget.
  const ParsedUnit *open(const std::string &File);
  const ParsedUnit *unitDefining(const clang::FunctionDecl *Declared, View Side,
                                 Scope Among);

  const ParsedUnit &Own;
  ProjectFiles *Project;
  std::vector<const ParsedUnit *> Units;
  std::map<std::string, const ParsedUnit *> ByFile;
  /// They lead from the callers to the file, so no budget may stop them.
  std::set<std::string> Reserved;
  size_t MostFiles = 0;
  bool HasMain = false, HasRefused = false;
  std::map<const clang::ASTContext *, Sites> SitesByParse;
  std::map<const clang::ASTContext *, Places> OwnPlaces;
  std::map<const clang::FunctionDecl *, std::vector<std::string>> Definers;
  llvm::DenseMap<std::tuple<const clang::FunctionDecl *, unsigned, unsigned>,
                 const clang::FunctionDecl *>
      Definitions;
  /// By link name. The first choice holds for every caller.
  llvm::StringMap<const ParsedUnit *> Chosen;
  llvm::StringMap<const clang::NamedDecl *> FirstByName;
  llvm::DenseMap<const clang::NamedDecl *, const clang::NamedDecl *> Identities;
};

} // namespace cudamem

#endif
