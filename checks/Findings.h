// What a check writes to, and the phrases that several checks share.

#ifndef CUDAMEM_CHECKS_FINDINGS_H
#define CUDAMEM_CHECKS_FINDINGS_H

#include "analysis/facts/Facts.h"
#include "findings/Words.h"
#include "rewrites/Change.h"
#include "llvm/Support/FormatVariadic.h"

#include <deque>

namespace cudamem {

/// Adds to a finding that is being reported.
class Draft {
public:
  Draft(Finding &Made, std::optional<Change> &Asked)
      : Made(Made), Asked(Asked) {}
  Finding *operator->() { return &Made; }

  template <class... Values>
  Draft &note(const Place &Where, const char *Format, Values &&...Parts) {
    Made.Notes.push_back({Where, llvm::formatv(Format, Parts...)});
    return *this;
  }
  /// A note on the way by which the host code gets here, if there is a place.
  template <class... Values>
  Draft &step(const std::optional<Place> &Where, const char *Format,
              Values &&...Parts) {
    if (Where)
      Made.Notes.push_back({*Where, llvm::formatv(Format, Parts...), true});
    return *this;
  }
  /// The calls that lead to the last step of \p Chain.
  Draft &calls(llvm::ArrayRef<CallStep> Chain);
  /// The launch that shows it, as a note and as the witness.
  Draft &launch(const Facts &All, const Profile &Run);
  /// Likewise, with the access and where its object comes from.
  Draft &fault(const Facts &All, const Profile &Run, const AccessFault &Fault);

  /// It becomes the finding's fix, if the code allows and this is no note.
  Draft &ask(Change Wanted) {
    Asked = std::move(Wanted);
    return *this;
  }

private:
  Finding &Made;
  std::optional<Change> &Asked;
};

class Findings {
public:
  /// The name of the running check.
  llvm::StringRef Check;
  std::deque<Finding> All;
  /// One for each of those.
  std::deque<std::optional<Change>> Changes;

  template <class... Values>
  Draft report(Level Severity, llvm::StringRef Kind, const CallStep &At,
               const char *Format, Values &&...Parts) {
    All.push_back(Finding{Check.str(), Kind.str(), Severity, At.Where,
                          llvm::formatv(Format, Parts...), At.Function});
    Changes.emplace_back();
    return latest();
  }
  Draft latest() { return {All.back(), Changes.back()}; }
};

inline CallStep siteOf(const Access &A) { return {A.Where, A.Function}; }

inline CallStep siteOf(const AccessFault &F) { return {F.Where, F.Function}; }

/// Such as "thread 1 of block 4 writes".
std::string deedText(const Profile &Run, const AccessFault &Fault);
/// Such as "(32, 8)" or "256".
std::string shapeText(const Shape &S);
/// Such as "(3, 0)" or "3", with as many axes as \p Extent has.
std::string indexText(const Shape &Index, const Shape &Extent);
/// Such as "0-15, 31".
std::string lanesText(LaneMask Lanes);
/// The name in quotes, or \p Otherwise when there is none.
std::string quoted(llvm::StringRef Name, llvm::StringRef Otherwise);
/// "reading", "writing" or "updating".
llvm::StringRef gerundOf(Operation Op);
/// Such as "1", "'gpu'" or "of unknown number".
std::string deviceText(const DeviceChoice &Device);
/// Such as "device memory" or "memory from 'malloc'".
std::string memoryText(const Buffer &B);

} // namespace cudamem

#endif
