#include "tool/engine/LinkedUnits.h"

#include "analysis/frontend/OtherBuilds.h"
#include "tool/engine/CallerSearch.h"

namespace cudamem {

using llvm::ArrayRef;

namespace {

constexpr size_t WordsInName = 3;

void addName(std::vector<std::string> &Words, const FunctionName &Function) {
  llvm::append_values(Words, Function.Scope, Function.Name,
                      Function.IsMember ? "member" : "");
}

FunctionName nameIn(ArrayRef<std::string> Words) {
  return {Words[0], Words[1], !Words[2].empty()};
}
} // namespace

void LinkedUnits::record(std::vector<std::string> Question,
                         ArrayRef<std::string> Answer) {
  Question.push_back(cacheKey(llvm::to_vector_of<llvm::StringRef>(Answer)));
  Asked.insert(std::move(Question));
}

bool LinkedUnits::answersAsIn(const Transcript &Earlier) {
  for (ArrayRef<std::string> Question : Earlier) {
    ArrayRef<std::string> Words = Question.drop_front().drop_back();
    if (Question[0] == "definers") {
      definersOf(nameIn(Words.drop_front()), Words[0]);
    } else if (Question[0] == "callers") {
      std::vector<FunctionName> Functions;
      for (; !Words.empty(); Words = Words.drop_front(WordsInName))
        Functions.push_back(nameIn(Words));
      callersOf(Functions);
    } else if (Question[0] == "word") {
      maySpell(Words[0]);
    } else if (Question[0] == "cuda") {
      usesCuda(Words[0]);
    } else {
      setupOf(Words[0]);
    }
  }
  return std::exchange(Asked, {}) == Earlier;
}

std::vector<std::string> LinkedUnits::definersOf(const FunctionName &Function,
                                                 const std::string &Caller) {
  std::scoped_lock Lock(Shared.Around.Guard);
  std::vector<std::string> Question{"definers", Caller},
      Files = Shared.Around.Index.definersOf(Function, Caller);
  addName(Question, Function);
  record(std::move(Question), Files);
  return Files;
}

Callers LinkedUnits::callersOf(ArrayRef<FunctionName> Functions) {
  std::scoped_lock Lock(Shared.Around.Guard);
  Callers Found = findCallers(Shared.Around.Index, Work.Source.File, Functions);
  std::vector<std::string> Question{"callers"}, Answer = Found.Between;
  for (const FunctionName &Function : Functions)
    addName(Question, Function);
  llvm::append_values(Answer, Found.IsOnlyProgram ? "only" : "",
                      Found.IsSmall ? "small" : "");
  for (const Callers::Entry &Each : Found.Entries) {
    Answer.push_back(Each.File);
    addName(Answer, Each.Function);
  }
  record(std::move(Question), Answer);
  return Found;
}

bool LinkedUnits::usesCuda(const std::string &File) {
  std::scoped_lock Lock(Shared.Around.Guard);
  bool Uses = Shared.Around.Project.isCudaUnit(File);
  record({"cuda", File}, std::string(Uses ? "yes" : ""));
  return Uses;
}

bool LinkedUnits::maySpell(const std::string &Word) {
  std::scoped_lock Lock(Shared.Around.Guard);
  bool May = Shared.Around.Index.maySpell(Word, Work.Source.File);
  record({"word", Word}, std::string(May ? "yes" : ""));
  return May;
}

std::optional<ParseSetup> LinkedUnits::setupOf(const std::string &File) {
  std::scoped_lock Lock(Shared.Around.Guard);
  std::optional<ParseSetup> Setup =
      Shared.Around.Project.setupForLinking(File, Work.Arch);
  record({"flags", File}, Setup ? Setup->identity() : "");
  return Setup;
}

const ParsedUnit *LinkedUnits::open(const std::string &File) {
  std::optional<ParseSetup> Setup = setupOf(File);
  if (!Setup)
    return nullptr;
  Clock.charge(Took.Analysis);
  auto Files = llvm::makeIntrusiveRefCnt<RecordingFiles>(Shared.Now.Files,
                                                         Setup->libraryDirs());
  Opened &Made = Units.emplace_back();
  if (auto Text = llvm::expectedToOptional(readSource(*Files, File))) {
    Made.Text = std::move(*Text);
    bool IsSound = true;
    auto Prepare = [&](ParseInput &Side) {
      llvm::append_range(Made.Layers, Shared.Headers.prepare(
                                          Side, Shared.Now, Eagerness::Always));
      IsSound &= Side.Start.SkippedBytes == Side.Text.size();
      Clock.charge(Took.Precompile);
    };
    ParseInput Input{
        *Setup,  *Files,           File,           Made.Text->getBuffer(),
        {},      Shared.Cancelled, Shared.MayLeak, {},
        Prepare, /*IsLinked=*/true};
    Prepare(Input);
    if (IsSound)
      Made.Unit =
          llvm::expectedToOptional(OpenUnit::open(Input)).value_or(nullptr);
    if (!IsSound || (Made.Unit && Made.Unit->parsed().Others.haveLostCode()))
      Made.Unit.reset();
  }
  Needs.merge(Files->Seen);
  Clock.charge(Took.Parse);
  return Made.Unit ? &Made.Unit->parsed() : nullptr;
}

} // namespace cudamem
