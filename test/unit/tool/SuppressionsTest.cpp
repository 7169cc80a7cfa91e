#include "tool/select/Suppressions.h"
#include "llvm/ADT/StringExtras.h"
#include "gmock/gmock.h"

#include <random>

namespace cudamem {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// `@` stands for the marker, on which clang-tidy would act here.
Suppressions scan(llvm::StringRef Text) {
  return Suppressions(SourceFile(llvm::join(llvm::split(Text, '@'), "NO"
                                                                    "LINT")));
}

std::vector<unsigned> coveredLines(llvm::StringRef Text) {
  Suppressions Found = scan(Text);
  std::vector<unsigned> Lines;
  for (unsigned Line = 1; Line <= Text.count('\n') + 2; ++Line)
    if (Found.covers("bank-conflict", Line))
      Lines.push_back(Line);
  return Lines;
}

TEST(Suppressions, CoverTheirOwnOrTheNextLine) {
  EXPECT_THAT(coveredLines("a\nb // @\nc"), ElementsAre(2));
  EXPECT_THAT(coveredLines("// @NEXTLINE: why\r\nb\r\nc"), ElementsAre(2));
  EXPECT_THAT(coveredLines("// @NEXTLINE @\nb\nc"), ElementsAre(1, 2));
}

TEST(Suppressions, NameChecksByGlob) {
  EXPECT_THAT(coveredLines("// @(other, bank-*)"), ElementsAre(1));
  EXPECT_THAT(coveredLines("// @(peer-access)"), IsEmpty());
  EXPECT_THAT(coveredLines("// @()"), IsEmpty());
  EXPECT_THAT(coveredLines("// @ED"), IsEmpty());
}

TEST(Suppressions, BlocksNest) {
  EXPECT_THAT(coveredLines("a\n@BEGIN\n@BEGIN\n@END\nb\n@END\nc"),
              ElementsAre(2, 3, 4, 5, 6));
}

TEST(Suppressions, HalfABlockCoversNothing) {
  llvm::StringRef Text = "@BEGIN(bank-conflict)\na\n@END";
  EXPECT_THAT(coveredLines(Text), IsEmpty());
  EXPECT_THAT(scan(Text).unpaired(), testing::UnorderedElementsAre(1, 3));
  EXPECT_THAT(scan("@BEGIN(readability-*)").unpaired(), IsEmpty());
}

TEST(Suppressions, AgreeWithALineByLineModel) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Trial = 0; Trial < 300; ++Trial) {
    std::string Text;
    std::set<unsigned> Expected;
    std::vector<unsigned> Open;
    for (unsigned Line = 1; Line <= 20; ++Line, Text += '\n') {
      for (int Marker = 0; Marker < 2; ++Marker) {
        unsigned Kind = Random() % 16;
        if (Kind < 2) {
          Text += Kind ? " @NEXTLINE" : " @";
          Expected.insert(Line + Kind);
        } else if (Kind == 2) {
          Text += " @BEGIN";
          Open.push_back(Line);
        } else if (Kind == 3 && !Open.empty()) {
          Text += " @END";
          for (unsigned Inside = Open.back(); Inside <= Line; ++Inside)
            Expected.insert(Inside);
          Open.pop_back();
        }
      }
    }
    ASSERT_THAT(coveredLines(Text), testing::ElementsAreArray(Expected))
        << Text;
  }
}

} // namespace

} // namespace cudamem
