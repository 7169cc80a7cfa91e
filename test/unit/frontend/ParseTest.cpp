#include "analysis/frontend/Parse.h"

#include "analysis/frontend/HostHeaders.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "gmock/gmock.h"

namespace cudamem {
namespace {

/// Names the variables and statements that the analysis looks for.
struct Describer : clang::DynamicRecursiveASTVisitor {
  std::vector<std::string> Seen;

  bool VisitVarDecl(clang::VarDecl *Variable) override {
    if (Variable->hasAttr<clang::CUDASharedAttr>() &&
        Variable->hasGlobalStorage())
      Seen.push_back("shared " + Variable->getNameAsString());
    else if (auto *Mark = Variable->getAttr<clang::AnnotateAttr>();
             Mark && Variable->hasAttr<clang::CUDADeviceAttr>())
      Seen.push_back(Mark->getAnnotation().str() + " " +
                     Variable->getNameAsString());
    return true;
  }

  bool VisitFunctionDecl(clang::FunctionDecl *Function) override {
    for (const auto *Mark : Function->specific_attrs<clang::AnnotateAttr>()) {
      Seen.push_back(Mark->getAnnotation().str());
      for (const clang::Expr *Argument : Mark->args())
        Seen.back() += " " + llvm::toString(Argument->EvaluateKnownConstInt(
                                                Function->getASTContext()),
                                            10);
    }
    return true;
  }

  bool VisitStmt(clang::Stmt *S) override {
    if (llvm::StringRef Kind = S->getStmtClassName();
        Kind.starts_with("OMP") || Kind.starts_with("CUDA"))
      Seen.push_back(Kind.str());
    return true;
  }
};

TEST(Parse, GivesTheAstThatTheAnalysisExpects) {
  std::map<std::string, std::string> Unsaved = {{"/a.cu", R"(
    struct Counter { __device__ Counter() { n = 0; } int n; };
    __managed__ int total;
    template <class T> __global__ void kernel() {
      __shared__ T counter;
      extern __shared__ float rest[];
      [] { __shared__ int inner; }();
    }
    __global__ void __block_size__((64, 2, 1)) block() {}
    __global__ void __block_size__((32, 1, 1), (2, 1, 1)) both() {}
    __global__ void __cluster_dims__(2, 2) cluster() {}
    __global__ void __cluster_dims__() anyCluster() {}
    int main() {
    #pragma omp parallel for
      for (int i = 0; i < 2; ++i)
        kernel<Counter><<<1, 1>>>();
    })"}};
  ParseSetup Setup({.OpenMP = true}, DefaultTarget,
                   llvm::cantFail(findToolkit("")),
                   llvm::cantFail(findHostHeaders()));
  auto Files = llvm::makeIntrusiveRefCnt<RecordingFiles>(sourceFiles(Unsaved),
                                                         Setup.libraryDirs());
  Describer Nodes;
  Nodes.ShouldVisitTemplateInstantiations = true;
  Report Result =
      llvm::cantFail(parse({Setup, *Files, "/a.cu", Unsaved["/a.cu"]},
                           [&](const ParsedUnit &Parsed) {
                             EXPECT_EQ(Parsed.Lost, HostLoss::None);
                             Nodes.TraverseAST(Parsed.Device);
                             return Report();
                           }));
  EXPECT_TRUE(Result.isComplete());
  EXPECT_THAT(Nodes.Seen,
              testing::ElementsAre(
                  "managed total", "shared counter", "shared rest",
                  "shared inner", "block_size 64 2 1",
                  "block_size 32 1 1 2 1 1", "cluster_dims 2 2", "cluster_dims",
                  "OMPParallelForDirective", "CUDAKernelCallExpr"));
}

} // namespace

} // namespace cudamem
