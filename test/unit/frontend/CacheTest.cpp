#include "findings/Serialization.h"
#include "tool/cache/Store.h"
#include "tool/engine/Workers.h"

#include "gmock/gmock.h"

#include <csignal>

namespace cudamem {
namespace {

TEST(CacheEntry, ReadsBackWhatItHoldsAndNothingDamaged) {
  Dependencies Needs = {{"/a\n\xE9.h", fingerprintOf("text")},
                        {"/b.h", Missing}};
  std::string Bytes =
      CacheEntry::make("payload", Needs).Bytes->getBuffer().str();
  auto Read = [](llvm::StringRef Text) {
    return CacheEntry::read(llvm::MemoryBuffer::getMemBufferCopy(Text));
  };
  ASSERT_TRUE(Read(Bytes));
  EXPECT_EQ(Read(Bytes)->Payload, "payload");
  EXPECT_EQ(Read(Bytes)->Needs, Needs);
  for (size_t I = 0; I < Bytes.size(); ++I) {
    std::string Flipped = Bytes;
    Flipped[I] ^= 1;
    EXPECT_FALSE(Read(Flipped)) << I;
    EXPECT_FALSE(Read(Bytes.substr(0, I))) << I;
  }
}

TEST(CacheKey, KeepsPartsApart) {
  EXPECT_NE(cacheKey({"ab", "c"}), cacheKey({"a", "bc"}));
}

TEST(Serialization, LosesNothing) {
  Finding Found{.Check = "check",
                .Severity = Level::Error,
                .Where = {"/caf\xE9.cu", 1, 2, 3, 4},
                .Waste = 0.1 + 0.2};
  Found.Evidence.Access.emplace().Lanes.Addresses[31] = INT64_MIN;
  Found.Evidence.Copy.emplace().Bytes = UINT64_MAX;
  std::string Text = llvm::formatv("{0}", toJSON(Report{{Found}}));
  Report Back = llvm::cantFail(llvm::json::parse<Report>(Text));
  ASSERT_EQ(Back.Findings.size(), 1U);
  const Finding &Same = Back.Findings.front();
  EXPECT_EQ(Same.Where, Found.Where);
  EXPECT_EQ(Same.Severity, Level::Error);
  EXPECT_EQ(Same.Waste, Found.Waste);
  EXPECT_EQ(Same.Evidence.Access->Lanes.Addresses[31], INT64_MIN);
  EXPECT_EQ(Same.Evidence.Copy->Bytes, UINT64_MAX);
  EXPECT_FALSE(Same.Evidence.Launch);
}

TEST(Serialization, NamesWhatIsMissing) {
  EXPECT_THAT(
      toString(llvm::json::parse<Report>(R"({"Findings": [{}]})").takeError()),
      testing::HasSubstr("Findings[0].Check"));
}

// NOLINTNEXTLINE(misc-no-recursion)
unsigned overflowStack(unsigned Depth) {
  volatile char Frame[4096] = {1};
  return Depth ? overflowStack(Depth + 1) + Frame[0] : 0;
}

TEST(Workers, FinishTheRestAfterACrash) {
  std::vector<std::string> Ends(4);
  runInParallel(
      Ends.size(), 2,
      [&](size_t I) {
        if (I == 0)
          std::raise(SIGABRT);
        if (I == 2)
          overflowStack(1);
        Ends[I] = "done";
      },
      [&](size_t I, llvm::StringRef) { Ends[I] = "crashed"; });
  EXPECT_THAT(Ends, testing::ElementsAre("crashed", "done", "crashed", "done"));
}

} // namespace

} // namespace cudamem
