// The one format of plans, program events and results: a tag and named values
// on a line, as in `copy bytes="4096" status="CUDA_SUCCESS"`.
//
// The files under probes/ are compiled where the GPU is, by that machine's
// nvcc. They use C++17 and the toolkit, and nothing of LLVM.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_COMMON_RECORD_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_COMMON_RECORD_H

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace cudamem {

using Numbers = std::vector<int64_t>;

struct Record {
  std::string Tag;
  /// A name may repeat.
  std::vector<std::pair<std::string, std::string>> Fields;

  explicit Record(std::string Tag = "") : Tag(std::move(Tag)) {}

  Record &add(const std::string &Name, const std::string &Value);
  Record &add(const std::string &Name, const Numbers &Values);
  template <class Integer,
            class = std::enable_if_t<std::is_integral_v<Integer>>>
  Record &add(const std::string &Name, Integer Value) {
    return add(Name, std::to_string(static_cast<int64_t>(Value)));
  }

  bool has(const std::string &Name) const;
  /// The first value of that name. A missing one is empty, or 0.
  std::string text(const std::string &Name) const;
  int64_t number(const std::string &Name) const;
  std::vector<std::string> all(const std::string &Name) const;

  /// Ends in a line feed.
  std::string line() const;
};

/// Reads numbers apart by spaces, filled up with zeros to \p AtLeast.
Numbers parseNumbers(const std::string &Text, size_t AtLeast = 0);

/// Stops at the first record that is cut short, as a killed writer leaves it.
std::vector<Record> parseRecords(const std::string &Text);

} // namespace cudamem

#endif
