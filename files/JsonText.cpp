#include "files/JsonText.h"

#include "files/Text.h"

namespace cudamem {

bool nestsTooDeeply(llvm::StringRef Json) {
  constexpr int Limit = 200;
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Json.size() && Depth <= Limit; ++I) {
    char C = Json[I];
    if (C == '"')
      InString = !InString;
    else if (InString)
      I += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > Limit;
}

llvm::Expected<llvm::json::Value> parseSavedJson(llvm::StringRef Bytes) {
  auto Text = savedText(Bytes);
  if (!Text)
    return Text.takeError();
  if (nestsTooDeeply(*Text))
    return llvm::createStringError("it is nested too deeply");
  return llvm::json::parse(*Text);
}

} // namespace cudamem
