#include "tool/engine/Sensitivity.h"
#include "test/unit/tool/Samples.h"
#include "gmock/gmock.h"

namespace cudamem {
namespace {

/// Asks \p Question about a parse that read only \p Text.
bool ask(const std::string &Text,
         llvm::function_ref<bool(Sensitivity &)> Question) {
  Overlay Texts{{SamplePath, Text}};
  auto Files = sourceFiles(Texts);
  Dependencies Read{{SamplePath, fingerprintOf(SamplePath, Text)}};
  Sensitivity Code(Read, {}, {}, *Files);
  return Question(Code);
}

bool needsTwoParses(const std::string &Text, unsigned A, unsigned B) {
  return ask(Text, [&](Sensitivity &Code) {
    return Code.tellsApart(Target{A}, Target{B});
  });
}

TEST(Sensitivity, TargetsShareAParseUnlessATestPartsThem) {
  EXPECT_FALSE(needsTwoParses("// __CUDA_ARCH__ >= 800", 75, 90));
  EXPECT_FALSE(needsTwoParses(
      "#ifdef __CUDA_ARCH__\n#elif defined(__CUDA_ARCH__)", 75, 90));
  for (const char *Text :
       {"#if __CUDA_ARCH__ >= 800\nint x;", "#if (__CUDA_ARCH__ < 800)",
        "#define NEW 800 // Ampere\n#if __CUDA_ARCH__ >= NEW && X"}) {
    EXPECT_TRUE(needsTwoParses(Text, 75, 80)) << Text;
    EXPECT_FALSE(needsTwoParses(Text, 80, 90)) << Text;
  }
}

TEST(Sensitivity, AnyOtherUseOfTheTargetPartsAll) {
  for (const char *Text :
       {"#if __CUDA_ARCH__ >= 800 + 100", "#if 2 * __CUDA_ARCH__ > 800",
        "#define A __CUDA_ARCH__", "#if __CUDA_ARCH__ >= UNKNOWN",
        "#define N 800 + 100\n#if __CUDA_ARCH__ >= N",
        "#ifdef __CUDA_ARCH_FEAT_SM90_ALL",
        "NV_IF_TARGET(NV_PROVIDES_SM_90, ())"})
    EXPECT_TRUE(needsTwoParses(Text, 80, 90)) << Text;
}

TEST(Sensitivity, AMacroCountsOnlyWhenTheCodeNamesIt) {
  auto Differs = [](const CompileFlags &Other) {
    return ask("int rows[PAD];", [&](Sensitivity &Code) {
      return Code.tellsApart(CompileFlags(), Other);
    });
  };
  EXPECT_FALSE(Differs({.Macros = {{"shared_EXPORTS", "1"}}}));
  EXPECT_TRUE(Differs({.Macros = {{"PAD", "1"}}}));
  EXPECT_TRUE(Differs({.IncludeDirs = {"/other"}}));
}

} // namespace
} // namespace cudamem
