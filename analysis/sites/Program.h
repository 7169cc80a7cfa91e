// One translation unit and those that it enters, with what every run shares.

#ifndef CUDAMEM_ANALYSIS_SITES_PROGRAM_H
#define CUDAMEM_ANALYSIS_SITES_PROGRAM_H

#include "analysis/facts/KernelFacts.h"
#include "analysis/facts/Storage.h"
#include "analysis/frontend/OtherBuilds.h"
#include "analysis/interpreter/Declarations.h"
#include "analysis/interpreter/Layout.h"
#include "analysis/sites/Bodies.h"
#include "analysis/sites/Linker.h"
#include "analysis/sites/Sites.h"
#include "analysis/syntax/Marks.h"
#include "analysis/syntax/Names.h"
#include "analysis/syntax/Places.h"
#include "analysis/syntax/Walk.h"

namespace cudamem {

struct Program {
  Program(clang::ASTContext &AST, OtherBuilds &Others, Linker &Link)
      : AST(AST), Others(Others), Link(Link), Types(AST),
        Where(Link.placesFor(AST)), Code(Link),
        Found(Link.sitesOf(AST, &Code)) {}

  /// This, `Others` and `Found` are of the file's own unit. The rest serves
  /// every unit.
  clang::ASTContext &AST;
  /// About the device's parse.
  OtherBuilds &Others;
  Linker &Link;
  Layout Types;
  Declarations Decls;
  Places &Where;
  Bodies Code;
  const Sites &Found;
  /// For each subscript of a shared array that a warp ran, by its `]`: whether
  /// the index was always known, and within its dimension.
  llvm::DenseMap<clang::SourceLocation, bool> StaysInRow;

  Kernel describeKernel(const clang::FunctionDecl *Definition);
  DeviceVariable describeVariable(const clang::VarDecl *Variable);
};

/// The memory that a variable with static storage lives in.
Storage storageOf(const clang::VarDecl *Variable);

/// Whether \p Pointer is made from the name of a `__device__` or `__constant__`
/// variable. In host code that gives an address on the host.
bool isAddressOfSymbol(const clang::Expr *Pointer);

} // namespace cudamem

#endif
