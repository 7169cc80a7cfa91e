#include "analysis/frontend/CompileFlags.h"

#include "gmock/gmock.h"

#include <random>

using testing::ElementsAre;
using testing::HasSubstr;

namespace cudamem {
namespace {

class Flags : public testing::Test {
protected:
  void write(llvm::StringRef Path, llvm::StringRef Text) {
    Files->addFile(Path, 0, llvm::MemoryBuffer::getMemBufferCopy(Text));
  }

  CompileFlags read(llvm::StringRef Command) {
    CompileFlags Read;
    EXPECT_EQ(toString(Read.add(splitCommand(Command), "/build", *Files)), "");
    return Read;
  }

  std::string failure(llvm::StringRef Command) {
    return toString(
        CompileFlags().add(splitCommand(Command), "/build", *Files));
  }

  llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> Files =
      llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
};

TEST_F(Flags, ReadsWhatCMakeWrites) {
  write("/build/dir/includes.rsp",
        "-I\"/my project/include\" -isystem=/opt/lib\r\n");
  CompileFlags Read = read(
      R"(ccache /cuda/bin/nvcc -forward-unknown-to-host-compiler -DN=4 --options-file dir/includes.rsp )"
      R"("--generate-code=arch=compute_90a,code=[compute_90a,sm_90a]" -gencode arch=compute_86,code=sm_86 )"
      R"(-Xcompiler "-Wall -fopenmp" -Xcompiler=-fPIC,-DHOST -compress-mode=size --threads=0 -std=c++20 -x cu -c a.cpp -o a.o)");
  EXPECT_THAT(Read.IncludeDirs, ElementsAre("/my project/include"));
  EXPECT_THAT(Read.SystemDirs, ElementsAre("/opt/lib"));
  EXPECT_THAT(Read.Macros,
              ElementsAre(MacroFlag{"N", "4"}, MacroFlag{"HOST", "1"}));
  EXPECT_THAT(Read.Targets, ElementsAre(Target{86}, Target{90, 'a'}));
  EXPECT_EQ(Read.Standard, 20U);
  EXPECT_TRUE(Read.OpenMP && Read.IsCuda);
}

TEST_F(Flags, SpellingsAgree) {
  EXPECT_EQ(read("-Ia -Ib -DX -UY -std=c++14 -arch=sm_80"),
            read("--include-path a,b --define-macro=X --undefine-macro Y --std "
                 "gnu++1y --cuda-gpu-arch=sm_80"));
}

TEST_F(Flags, SplitsOnlyListsAtCommas) {
  write("/build/a,b/x.h", "");
  CompileFlags Read = read("-DA=1,B -DLIST=1,2 -DF(x,y)=x -DEMPTY= -Ia,b");
  EXPECT_THAT(Read.Macros,
              ElementsAre(MacroFlag{"A", "1"}, MacroFlag{"B", "1"},
                          MacroFlag{"LIST", "1,2"}, MacroFlag{"F(x,y)", "x"},
                          MacroFlag{"EMPTY", ""}));
  EXPECT_THAT(Read.IncludeDirs, ElementsAre("/build/a,b"));
}

TEST_F(Flags, MapsRetiredTargetsAndKeepsUnknownOnes) {
  CompileFlags Read = read("-arch=sm_35 -arch=native -code=sm_999");
  EXPECT_THAT(Read.Targets, ElementsAre(knownTargets().front()));
  EXPECT_THAT(Read.UnknownTargets, ElementsAre("sm_999"));
}

TEST_F(Flags, LaterTargetsReplaceEarlierOnes) {
  CompileFlags Read = read("-arch=sm_90");
  llvm::cantFail(Read.add({"-DX"}, "/", *Files));
  EXPECT_THAT(Read.Targets, ElementsAre(Target{90}));
  llvm::cantFail(Read.add({"-arch=sm_75"}, "/", *Files));
  EXPECT_THAT(Read.Targets, ElementsAre(Target{75}));
}

TEST_F(Flags, IgnoresWhatLoadsOrWrites) {
  EXPECT_EQ(
      read("-fplugin=x.so -Xclang -load -Xclang x.so -Xclang -include -MD -MF "
           "x.d -o x -save-temps -ccbin x --config=x -Xptxas -Dx"),
      CompileFlags());
}

TEST_F(Flags, RefusesBadResponseFiles) {
  write("/build/self", "-optf=other");
  write("/build/other", "@self");
  EXPECT_THAT(failure("@self"), HasSubstr("recursive"));
  EXPECT_THAT(failure("--options-file gone"), HasSubstr("'gone' not found"));
  for (int I = 0; I < 40; ++I)
    write(llvm::formatv("/build/{0}", I).str(),
          llvm::formatv("@{0} @{0}", I + 1).str());
  write("/build/40", "-DX");
  EXPECT_THAT(failure("@0"), HasSubstr("too long"));
}

TEST_F(Flags, RandomCommandsSurviveTheTripThroughNvccSpelling) {
  const std::vector<std::string> Words = {"-I",
                                          "-Ia",
                                          "b c",
                                          "-isystem",
                                          "-D",
                                          "-DA=1,B",
                                          "X=1,2",
                                          "F(a,b)=a",
                                          "-UA",
                                          "-include",
                                          "-Xcompiler",
                                          "-fopenmp",
                                          "-funsigned-char",
                                          "-std=c++14",
                                          "--extended-lambda",
                                          "-o",
                                          "d\\,e",
                                          "-O3",
                                          "-dc"};
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Round = 0; Round < 2000; ++Round) {
    std::vector<std::string> Command(Random() % 10);
    for (std::string &Word : Command)
      Word = Words[Random() % Words.size()];
    CompileFlags First, Second;
    llvm::cantFail(First.add(Command, "/build", *Files));
    llvm::cantFail(Second.add(First.forNvcc(), "/build", *Files));
    ASSERT_EQ(First, Second) << llvm::join(Command, " ");
  }
}

} // namespace

} // namespace cudamem
