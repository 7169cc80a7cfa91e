#include "runtime-verify/probes/common/Record.h"

#include <cstdlib>
#include <iomanip>
#include <sstream>

namespace cudamem {

Record &Record::add(const std::string &Name, const std::string &Value) {
  Fields.emplace_back(Name, Value);
  return *this;
}

Record &Record::add(const std::string &Name, const Numbers &Values) {
  std::string Text;
  for (int64_t Value : Values)
    Text += (Text.empty() ? "" : " ") + std::to_string(Value);
  return add(Name, Text);
}

bool Record::has(const std::string &Name) const { return !all(Name).empty(); }

std::string Record::text(const std::string &Name) const {
  for (const auto &[Key, Value] : Fields)
    if (Key == Name)
      return Value;
  return "";
}

int64_t Record::number(const std::string &Name) const {
  return std::strtoll(text(Name).c_str(), nullptr, 10);
}

std::vector<std::string> Record::all(const std::string &Name) const {
  std::vector<std::string> Values;
  for (const auto &[Key, Value] : Fields)
    if (Key == Name)
      Values.push_back(Value);
  return Values;
}

std::string Record::line() const {
  std::ostringstream Out;
  Out << Tag;
  for (const auto &[Name, Value] : Fields)
    Out << ' ' << Name << '=' << std::quoted(Value);
  Out << '\n';
  return Out.str();
}

Numbers parseNumbers(const std::string &Text, size_t AtLeast) {
  std::istringstream In(Text);
  Numbers Values;
  for (int64_t Value = 0; In >> Value;)
    Values.push_back(Value);
  if (Values.size() < AtLeast)
    Values.resize(AtLeast);
  return Values;
}

std::vector<Record> parseRecords(const std::string &Text) {
  std::istringstream In(Text);
  std::vector<Record> Records;
  for (std::string Tag; In >> Tag;) {
    Record Next(Tag);
    std::string Name, Value;
    while (In.get() == ' ' && std::getline(In, Name, '=') &&
           In >> std::quoted(Value))
      Next.add(Name, Value);
    if (In)
      Records.push_back(std::move(Next));
  }
  return Records;
}

} // namespace cudamem
