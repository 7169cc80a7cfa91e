#include "tool/select/Baseline.h"
#include "test/unit/tool/Samples.h"
#include "gmock/gmock.h"

namespace cudamem {
namespace {

using testing::HasSubstr;

/// A finding at each `t[`, up to its `]`.
struct Version {
  Report Result;
  Sources Files;

  explicit Version(const std::string &Text) : Files({{SamplePath, Text}}) {
    for (size_t At = 0; (At = Text.find("t[", At)) != std::string::npos; ++At)
      Result.Findings.push_back(conflictAt(
          placeIn(Text, Text.substr(At, Text.find(']', At) + 1 - At), At)));
  }
};

size_t newFindings(const std::string &Before, const std::string &After) {
  Version Old(Before), New(After);
  Baseline Written("/project/base.json"), Read("/project/base.json");
  Written.update(Old.Result, {}, {}, Old.Files);
  llvm::cantFail(Read.parse(Written.print()));
  Read.removeAccepted(New.Result.Findings, New.Files);
  return New.Result.Findings.size();
}

std::string complaint(llvm::StringRef Text) {
  return llvm::toString(Baseline("base.json").parse(Text));
}

TEST(Baseline, SurvivesMovesAndReformatting) {
  EXPECT_EQ(newFindings("t[i*2]; t[j];",
                        "\r\n\tt[ j ];\r\nt[i /* row */ * // why\r\n 2];"),
            0U);
}

TEST(Baseline, AcceptsOnlyAsManyAsThereWere) {
  EXPECT_EQ(newFindings("t[i]; t[i];", "t[i]; t[i]; t[i];"), 1U);
  EXPECT_EQ(newFindings("t[i];", "t[j];"), 1U);
}

TEST(Baseline, ANoteDoesNotUseUpAWarningsEntry) {
  Version Old("t[i];"), New("t[i]; t[i];");
  Baseline Accepted("/project/base.json");
  Accepted.update(Old.Result, {}, {}, Old.Files);
  New.Result.Findings[0].Severity = Level::Note;
  EXPECT_EQ(Accepted.removeAccepted(New.Result.Findings, New.Files), 1U);
  EXPECT_EQ(New.Result.Findings[0].Severity, Level::Note);
}

TEST(Baseline, GradesAnOldEntryOfAFileThatItOnlyAddsTo) {
  Version Code("t[i];");
  Baseline Graded("/base.json"), Old("/base.json");
  // Entries are kept only for files that exist.
  Code.Result.Findings[0].Where.File = "/dev/null";
  Graded.update(Code.Result, {}, {}, Code.Files);
  std::string Text = Graded.print(), Field = R"("level":"warning",)";
  llvm::cantFail(Old.parse(Text.erase(Text.find(Field), Field.size())));
  Old.update(Code.Result, {}, {}, Code.Files);
  EXPECT_EQ(Old.print(), Graded.print());
}

TEST(Baseline, SaysWhatIsWrongWithAFile) {
  EXPECT_EQ(complaint("\xEF\xBB\xBF{\"version\": 1,\r\n\"findings\": []}"), "");
  EXPECT_THAT(complaint(R"({"version": 3})"), HasSubstr("format version 3"));
  EXPECT_THAT(complaint(R"({"version": 1, "findings": [{}]})"),
              HasSubstr("findings[0].file"));
  EXPECT_THAT(complaint("{\n<<<<<<<"), HasSubstr("[2:"));
  EXPECT_THAT(complaint("[]"), HasSubstr("expected object"));
  EXPECT_THAT(complaint("\xFF\xFE{"), HasSubstr("UTF-16"));
  EXPECT_THAT(complaint(std::string(1000000, '[')), HasSubstr("too deeply"));
}

} // namespace

} // namespace cudamem
