#include "test/unit/tool/Samples.h"
#include "tool/fix/Diff.h"
#include "tool/fix/Proof.h"
#include "gmock/gmock.h"

namespace cudamem {
namespace {

Fix replacing(llvm::StringRef Text, llvm::StringRef Old, llvm::StringRef New) {
  return {"title", {{placeIn(Text, Old), New.str()}}};
}

Fix inserting(llvm::StringRef Text, llvm::StringRef Before,
              llvm::StringRef New) {
  Place At = placeIn(Text, Before);
  At.EndColumn = At.Column;
  return {"title", {{At, New.str()}}};
}

TEST(EditSet, KeepsEncodingAndLineEnds) {
  std::string Text = "\xEF\xBB\xBFt[32]; // \xE9\r\n  go();";
  Sources Files({{SamplePath, Text}});
  EditSet Edits;
  EXPECT_TRUE(Edits.add(inserting(Text, "go", "opt();\n  ")));
  EXPECT_TRUE(Edits.add(replacing(Text, "32", "33")));
  EXPECT_EQ(Edits.applied(Files)[SamplePath],
            "\xEF\xBB\xBFt[33]; // \xE9\r\n  opt();\r\n  go();");
}

TEST(EditSet, TakesTheSameEditOnceAndRefusesAClash) {
  std::string Text = "t[32];";
  Sources Files({{SamplePath, Text}});
  EditSet Edits;
  EXPECT_TRUE(Edits.add(inserting(Text, "]", "+1")));
  EXPECT_TRUE(Edits.add(inserting(Text, "]", "+1")));
  EXPECT_FALSE(Edits.add(inserting(Text, "]", "+2")));
  EXPECT_FALSE(Edits.add(replacing(Text, "[32]", "")));
  EXPECT_EQ(Edits.applied(Files)[SamplePath], "t[32+1];");
}

TEST(EditSet, WritesAPatch) {
  std::string Text = "a\nb\nc\nd\ne\nf\ng\nh\ni\nj";
  Sources Files({{SamplePath, Text}});
  EditSet Edits;
  Edits.add(inserting(Text, "a", "new\n"));
  Edits.add(replacing(Text, "j", "J"));
  std::string Patch;
  llvm::raw_string_ostream OS(Patch);
  writeDiff(Edits, Files, "/project", OS);
  EXPECT_EQ(Patch, "--- a/a.cu\n+++ b/a.cu\n"
                   "@@ -1,4 +1,5 @@\n+new\n a\n b\n c\n d\n"
                   "@@ -7,4 +8,4 @@\n g\n h\n i\n"
                   "-j\n\\ No newline at end of file\n"
                   "+J\n\\ No newline at end of file\n");
}

/// Proves fixes against a toy analysis that flags each `bad1` to `bad3`, and
/// loses the file at `broken`.
class Proof : public testing::Test {
protected:
  static Report analyse(const std::string &Text) {
    Report Result;
    for (const char *Fault : {"bad1", "bad2", "bad3"})
      if (Text.find(Fault) != std::string::npos)
        Result.Findings.push_back(conflictAt(placeIn(Text, Fault)));
    if (Text.find("broken") != std::string::npos)
      Result.Skips.push_back({{SamplePath}, "does not parse"});
    if (Text.find("big big") != std::string::npos)
      Result.Findings.push_back(conflictAt(placeIn(Text, "big big")));
    return Result;
  }

  /// The text once the proved fixes are applied.
  std::string fixed(const Fix &First, const Fix &Second) {
    Sources Files({{SamplePath, Text}});
    Report Before = analyse(Text);
    Before.Findings[0].Remedy = First;
    Before.Findings[1].Remedy = Second;
    Candidates = Before.Findings;
    ProvedFixes Proved =
        proveFixes(Candidates, Before, Files, [&](const Overlay &Texts) {
          ++Analyses;
          return analyse(Texts.at(SamplePath));
        });
    return Proved.Count ? Proved.Edits.applied(Files)[SamplePath] : Text;
  }

  Fix first(llvm::StringRef New) { return replacing(Text, "bad1", New); }
  Fix second(llvm::StringRef New) { return replacing(Text, "bad2", New); }

  std::string Text = "bad1 bad2 end";
  std::vector<Finding> Candidates;
  unsigned Analyses = 0;
};

TEST_F(Proof, GoodFixesTakeOneAnalysis) {
  EXPECT_EQ(fixed(first("ok"), second("ok")), "ok ok end");
  EXPECT_EQ(Analyses, 1U);
}

TEST_F(Proof, RejectsAFixThatLeavesItsFinding) {
  EXPECT_EQ(fixed(replacing(Text, "end", "x"), second("ok")), "bad1 ok end");
  EXPECT_FALSE(Candidates[0].Remedy);
  EXPECT_TRUE(Candidates[1].Remedy);
}

TEST_F(Proof, RejectsAFixThatBringsANewFinding) {
  EXPECT_EQ(fixed(first("ok"), second("bad3")), "ok bad2 end");
}

TEST_F(Proof, KeepsOneOfTwoThatHarmTogether) {
  EXPECT_EQ(fixed(first("big"), second("big")), "big bad2 end");
}

TEST_F(Proof, RejectsFixesThatLoseCode) {
  EXPECT_EQ(fixed(first("broken"), second("broken")), Text);
  EXPECT_FALSE(Candidates[0].Remedy || Candidates[1].Remedy);
}

} // namespace

} // namespace cudamem
