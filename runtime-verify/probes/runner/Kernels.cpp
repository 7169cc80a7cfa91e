#include "runtime-verify/probes/runner/Kernels.h"

#include <algorithm>
#include <cstdlib>
#include <cxxabi.h>

namespace cudamem {
namespace {

/// `ns::scale<float>` of `void ns::scale<float>(float*)`.
std::string withoutSignature(const std::string &Name) {
  size_t End = Name.size();
  int Depth = 0;
  for (size_t At = Name.size(); At-- > 0;) {
    char C = Name[At];
    Depth += (C == ')' || C == '>') - (C == '(' || C == '<');
    if (!Depth && C == '(' && End == Name.size())
      End = At;
    if (!Depth && C == ' ')
      return Name.substr(At + 1, End - At - 1);
  }
  return Name.substr(0, End);
}

std::string withoutLambdaNumbers(std::string Name) {
  for (size_t At = Name.find('#'); At < Name.size(); At = Name.find('#'))
    Name.erase(At, Name.find('}', At) - At);
  return Name;
}

} // namespace

std::string demangle(const std::string &Symbol) {
  if (Symbol.rfind("_Z", 0) != 0)
    return Symbol;
  char *Text = abi::__cxa_demangle(Symbol.c_str(), nullptr, nullptr, nullptr);
  std::string Name = Text ? Text : Symbol;
  std::free(Text);
  // nvcc puts static functions in a namespace named after the file.
  for (size_t At = Name.find("_INTERNAL_"); At < Name.size();
       At = Name.find("_INTERNAL_"))
    Name.erase(At, std::min(Name.find("::", At), Name.size()) + 2 - At);
  // The demangler then prints its address as `&f`, and otherwise `&(f(int))`.
  for (size_t At = Name.rfind("&("); At < Name.size(); At = Name.rfind("&(")) {
    size_t End = At + 2;
    for (int Depth = 1; Depth && End < Name.size(); ++End)
      Depth += (Name[End] == '(') - (Name[End] == ')');
    Name.replace(At + 1, End - At - 1,
                 withoutSignature(Name.substr(At + 2, End - At - 3)));
  }
  return Name;
}

std::vector<const PtxFunction *> findKernels(const PtxModule &Module,
                                             const std::string &Symbol) {
  std::string Wanted = withoutLambdaNumbers(demangle(Symbol));
  std::vector<const PtxFunction *> Same, SameName;
  for (const PtxFunction &F : Module.functions()) {
    if (!F.IsKernel)
      continue;
    std::string Name = withoutLambdaNumbers(demangle(F.Name));
    if (Name == Wanted)
      Same.push_back(&F);
    else if (withoutSignature(Name) == withoutSignature(Wanted))
      SameName.push_back(&F);
  }
  return Same.empty() ? SameName : Same;
}

} // namespace cudamem
