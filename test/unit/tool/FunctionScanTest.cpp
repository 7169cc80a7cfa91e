#include "tool/engine/FunctionScan.h"

#include "gmock/gmock.h"

namespace cudamem {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> definedIn(llvm::StringRef Text) {
  std::vector<std::string> Names;
  FunctionScan Scan(Text);
  Names.reserve(Scan.Functions.size());
  for (const ScannedFunction &F : Scan.Functions)
    Names.push_back((F.IsStatic ? "static " : "") + F.Name.Scope +
                    (F.Name.IsMember ? "::" : ":") + F.Name.Name);
  return Names;
}

TEST(FunctionScan, LeavesOutDeclarationsCallsAndComments) {
  EXPECT_THAT(definedIn("void a(); int b = c(1); // void d() {}\n"), IsEmpty());
  EXPECT_THAT(definedIn("void a() { if (b()) { c(); } }"), ElementsAre(":a"));
}

TEST(FunctionScan, KnowsScopesAndLinkage) {
  EXPECT_THAT(definedIn("namespace n { static void a() {} "
                        "struct S : B<int> { static void b() {} }; }"
                        "extern \"C\" { void c() {} }"),
              ElementsAre("static n:a", "S::b", ":c"));
}

TEST(FunctionScan, NamesSpecialMembers) {
  EXPECT_THAT(definedIn("S::S(int n) : a{n}, b(n) {} S::~S() {} "
                        "template <class T> void V<T>::operator+=(T) {}"),
              ElementsAre("S::S", "S::S", "V::operator"));
}

TEST(FunctionScan, SurvivesBranchesThatEachOpenABlock) {
  EXPECT_THAT(definedIn("void a() {\n#if X\nif (p) {\n#else\nif (q) {\n#endif\n"
                        "} }\nvoid b() {}"),
              ElementsAre(":a", ":b"));
}

TEST(FunctionScan, SpellsOnlyWholeWords) {
  EXPECT_TRUE(spellsWord("step2(step)", "step"));
  EXPECT_FALSE(spellsWord("steps my_step", "step"));
}

} // namespace
} // namespace cudamem
