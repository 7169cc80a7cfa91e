#include "analysis/syntax/Ptx.h"

#include "gmock/gmock.h"

#include <random>

namespace cudamem {
namespace {

using testing::ElementsAre;

TEST(Ptx, SplitsOpcodesAndOperands) {
  auto Code = parsePtx("{ .reg .pred p;\n setp.ne.b32 p, %3, 0;\n"
                       " @p ld.shared::cta.v2.f32 {%0, %1}, [%2 + 8]; }");
  ASSERT_EQ(Code.size(), 2U);
  EXPECT_EQ(Code[0].Guard, "");
  EXPECT_EQ(Code[1].Guard, "p");
  EXPECT_TRUE(Code[1].has("shared"));
  EXPECT_EQ(Code[1].bytes(), 8U);
  EXPECT_THAT(Code[1].Operands, ElementsAre("{%0, %1}", "[%2 + 8]"));
}

TEST(Ptx, SkipsLabels) {
  auto Code = parsePtx("WAIT: bar.sync 0;");
  ASSERT_EQ(Code.size(), 1U);
  EXPECT_THAT(Code[0].Parts, ElementsAre("bar", "sync"));
}

TEST(Ptx, SkipsComments) {
  auto Code = parsePtx("// first; then\n bar.sync 0; /* a; b */ ld.u32 %0, "
                       "/* from */ [%1]; // st.u32 [%1], 0;");
  ASSERT_EQ(Code.size(), 2U);
  EXPECT_THAT(Code[0].Operands, ElementsAre("0"));
  EXPECT_THAT(Code[1].Operands, ElementsAre("%0", "[%1]"));
}

TEST(Ptx, FindsTheTypeAmongOtherParts) {
  EXPECT_EQ(parsePtx("red.global.v2.f32.add [%0], {%1, %2};")[0].bytes(), 8U);
  EXPECT_EQ(parsePtx("ld.global.nc.L2::128B.b64 %0, [%1];")[0].bytes(), 8U);
  EXPECT_EQ(parsePtx("atom.sys.add.noftz.bf16x2 %0, [%1], %2;")[0].bytes(), 4U);
}

TEST(Ptx, TellsWritesFromReads) {
  EXPECT_TRUE(parsePtx("sust.b.1d.b32.trap [%0, {%1}], {%2};")[0].mayWrite());
  EXPECT_TRUE(parsePtx("multimem.st.f32 [%0], %1;")[0].mayWrite());
  EXPECT_FALSE(parsePtx("ld.shared.u32 %0, [%1];")[0].mayWrite());
  EXPECT_FALSE(parsePtx("rcp.approx.f32 %0, %1;")[0].mayWrite());
}

TEST(Ptx, GivesPartsOfTheTextForAnyText) {
  constexpr llvm::StringLiteral Alphabet = "{}[];,.:@% \nv2ld3/*b";
  // NOLINTNEXTLINE(bugprone-random-generator-seed): failures have to repeat.
  std::mt19937 Random(1);
  for (int Trial = 0; Trial < 5000; ++Trial) {
    std::string Text(Random() % 40, ' ');
    for (char &C : Text)
      C = Alphabet[Random() % Alphabet.size()];
    for (const PtxInstruction &I : parsePtx(Text)) {
      ASSERT_FALSE(I.Parts.empty()) << Text;
      ASSERT_LE(I.bytes(), 512U) << Text;
      for (llvm::StringRef Operand : I.Operands)
        ASSERT_NE(Text.find(Operand), std::string::npos) << Text;
    }
  }
}

} // namespace
} // namespace cudamem
