#include "tool/select/Settings.h"
#include "gmock/gmock.h"

namespace cudamem {
namespace {

using testing::ElementsAre;

Settings parsed(llvm::StringRef Text) {
  return llvm::cantFail(parseSettings(Text, "s.yaml"));
}

std::string complaint(llvm::StringRef Text) {
  return llvm::toString(parseSettings(Text, "s.yaml").takeError());
}

bool excludes(llvm::StringRef Pattern, llvm::StringRef Path) {
  PathPatterns Patterns;
  llvm::cantFail(Patterns.add(Pattern));
  return Patterns.matches(Path);
}

TEST(Settings, ReadsEveryKey) {
  Settings Read = parsed("\xEF\xBB\xBF# caf\xE9\r\n"
                         "checks:\r\n  '*': off\r\n  bank-conflict: error\r\n"
                         "targets: sm_80\r\n"
                         "flags: [-DA=1, '-Imy dir']\r\n"
                         "device-memory: 1.5 GiB\r\n"
                         "kernels:\r\n  - name: k\r\n    block: [32, 8]\r\n"
                         "    arguments: {n: -3}");
  EXPECT_FALSE(Read.Checks["peer-access"].IsOn);
  EXPECT_TRUE(Read.Checks["bank-conflict"].IsOn);
  EXPECT_EQ(Read.Checks["bank-conflict"].Severity, Level::Error);
  EXPECT_THAT(Read.Analysis.Targets, ElementsAre(Target{80}));
  EXPECT_THAT(Read.Flags, ElementsAre("-DA=1", "-Imy dir"));
  EXPECT_EQ(Read.Analysis.DeviceMemoryBudget, 3ULL << 29);
  ASSERT_EQ(Read.Analysis.Hints.size(), 1U);
  EXPECT_EQ(Read.Analysis.Hints[0].Block, (Shape{32, 8, 1}));
  EXPECT_EQ(Read.Analysis.Hints[0].Arguments["n"], -3);
}

TEST(Settings, MayBeEmpty) {
  for (const char *Text :
       {"", "# nothing\n", "---\n", "flags:\nchecks:\n...\n"})
    EXPECT_EQ(complaint(Text), "") << Text;
}

TEST(Settings, ErrorsNameTheirPlace) {
  const std::pair<std::string, const char *> Cases[] = {
      {"flags: []\nchekcs: {}", "s.yaml:2:1: unknown key 'chekcs'"},
      {"checks:\n  bank: off", "s.yaml:2:3: unknown check 'bank'"},
      {"checks: {peer-access: loud}", "s.yaml:1:23: expected on, off"},
      {"targets: [sm_80, sm_1]", "s.yaml:1:18: unknown target 'sm_1'"},
      {"flags: a\nflags: b", "s.yaml:2:1: key 'flags' is given twice"},
      {"kernels:\n- name: k\n  blok: 1", "s.yaml:3:3: unknown key 'blok'"},
      {"kernels: {name: k, block: [0]}", "s.yaml:1:28: 0 is not between"},
      {"kernels: {name: k, block: [64, 64]}", "s.yaml:1:"},
      {"kernels: {block: 32}", "s.yaml:1:"},
      {"exclude: *.cu", "s.yaml:1:"},
      {"device-memory: lots", "s.yaml:1:16: expected a size"},
      {"flags: [a", "s.yaml:1:"},
      {"flags: a\n---\nflags: b", "s.yaml:3:"},
      {"flags: " + std::string(100000, '['), "s.yaml:1:"},
      {"\xFF\xFE", "s.yaml: the file is saved as UTF-16"},
  };
  for (const auto &[Text, Start] : Cases)
    EXPECT_THAT(complaint(Text), testing::StartsWith(Start))
        << Text.substr(0, 50);
}

TEST(PathPatterns, ABareNameMatchesAtAnyDepth) {
  EXPECT_TRUE(excludes("vendor", "a/vendor/b/c.cu"));
  EXPECT_TRUE(excludes("vendor/", "vendor/c.cu"));
  EXPECT_TRUE(excludes("*.gen.cu", "a/b.gen.cu"));
  EXPECT_FALSE(excludes("vendor", "myvendor/c.cu"));
}

TEST(PathPatterns, ASlashAnchors) {
  EXPECT_TRUE(excludes("a/b", "a/b/c.cu"));
  EXPECT_TRUE(excludes("./a.cu", "a.cu"));
  EXPECT_FALSE(excludes("/a.cu", "b/a.cu"));
  EXPECT_TRUE(excludes("**/gen/*.cu", "gen/a.cu"));
  EXPECT_TRUE(excludes("a/**/c.cu", "a/c.cu"));
  EXPECT_TRUE(excludes("a/**", "a/b/c.cu"));
}

} // namespace

} // namespace cudamem
