#include "tool/engine/HostCode.h"

#include "analysis/frontend/Tokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace cudamem {
namespace {

bool isRuntimeName(StringRef Token) {
  return Token.consume_front("cuda") && !Token.empty() &&
         llvm::isUpper(Token.front());
}

} // namespace

bool usesCuda(StringRef Text) {
  return hasTokens(Text, {"__global__"}) || hasTokens(Text, {"__device__"}) ||
         callsRuntime(Text);
}

bool callsRuntime(StringRef Text) {
  if (!Text.contains("cuda"))
    return false;
  std::vector<StringRef> Tokens = tokenize(Text);
  return std::ranges::adjacent_find(Tokens, [](StringRef Name, StringRef Next) {
           return Next == "(" && isRuntimeName(Name);
         }) != Tokens.end();
}

bool testsForCudaCompiler(StringRef Text) {
  return hasTokens(Text, {"__CUDACC__"}) || hasTokens(Text, {"__NVCC__"});
}

void keepHostResults(Report &Result, const std::string &File) {
  // The kernels of its headers belong to the CUDA files, which launch them.
  llvm::erase_if(Result.Findings, [&](const Finding &F) {
    return F.Where.File != File && F.Evidence.Launch &&
           !F.Evidence.Launch->Site;
  });
  llvm::erase_if(Result.Accesses,
                 [&](const AccessFigures &A) { return A.Where.File != File; });
  llvm::erase_if(Result.Kernels,
                 [&](const Place &Where) { return Where.File != File; });

  llvm::erase_if(Result.Sites, [&](const SiteCoverage &S) {
    return S.Kind == SiteKind::Barrier && S.Where.File != File;
  });

  std::optional<Skipped> Loss;
  if (auto First =
          llvm::find_if(Result.Skips, [](const Skipped &S) { return S.Lost; });
      First != Result.Skips.end())
    Loss = *First;
  llvm::erase_if(Result.Skips, [&](const Skipped &S) {
    return S.Lost || S.Where.File != File;
  });
  if (!Loss)
    return;
  std::string Where = Loss->Where.Line
                          ? (llvm::sys::path::filename(Loss->Where.File) + ":" +
                             llvm::Twine(Loss->Where.Line) + ": ")
                                .str()
                          : "";
  Result.Skips.push_back({{File},
                          "this host file uses CUDA, but was not analysed in "
                          "full: " +
                              Where + Loss->Reason,
                          /*Lost=*/false});
}

} // namespace cudamem
