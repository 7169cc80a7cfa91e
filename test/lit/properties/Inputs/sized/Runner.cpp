#include "Runner.h"

#include <map>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace emulation {
namespace {

struct Exit {};

std::map<std::string, int (*)(int, char **)> &programs() {
  static std::map<std::string, int (*)(int, char **)> Programs;
  return Programs;
}

} // namespace

dim3 gridDim, blockDim, blockIdx, threadIdx;

void exit(int) { throw Exit(); }

Registration::Registration(const char *Name, int (*Main)(int, char **)) {
  programs()[Name] = Main;
}

void runProgram(const std::string &Name, const std::string &Line) {
  std::vector<std::string> Words{Name};
  std::istringstream Stream(Line);
  for (std::string Word; std::getline(Stream, Word, '\t');)
    Words.push_back(Word);
  std::vector<char *> Arguments;
  for (std::string &Word : Words)
    Arguments.push_back(Word.data());
  Arguments.push_back(nullptr);
  optind = 0; // Makes getopt start afresh.
  auto *Main = programs().at(Name);
  try {
    Main(Words.size(), Arguments.data());
  } catch (const Exit &) {
  } catch (const std::logic_error &) { // std::stoi refused a word.
  }
}

} // namespace emulation
