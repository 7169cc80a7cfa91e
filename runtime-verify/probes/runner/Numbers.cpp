#include "runtime-verify/probes/runner/Numbers.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

namespace cudamem {
namespace {

template <class Real>
constexpr Real Tolerance = sizeof(Real) == sizeof(float) ? 1e-3 : 1e-9;

/// All are positive, so that no sum cancels.
template <class Real>
void fillWithReals(std::vector<char> &Bytes, std::mt19937 &Random) {
  std::uniform_real_distribution<Real> Between(0.25, 1);
  for (size_t At = 0; At < Bytes.size(); At += sizeof(Real)) {
    Real Number = Between(Random);
    std::memcpy(&Bytes[At], &Number, sizeof Number);
  }
}

template <class Real>
bool areClose(const std::vector<char> &A, const std::vector<char> &B) {
  for (size_t At = 0; At + sizeof(Real) <= A.size(); At += sizeof(Real)) {
    Real X, Y;
    std::memcpy(&X, &A[At], sizeof X);
    std::memcpy(&Y, &B[At], sizeof Y);
    if (X != Y && !(std::isnan(X) && std::isnan(Y)) &&
        !(std::abs(X - Y) <=
          Tolerance<Real> * std::min(std::abs(X), std::abs(Y))))
      return false;
  }
  return true;
}
} // namespace

std::vector<char> randomNumbers(NumberKind Kind, size_t Count, unsigned Seed) {
  std::vector<char> Bytes(Count * std::max<int64_t>(Kind.Bytes, 1));
  std::mt19937 Random(Seed);
  if (Kind.IsReal && Kind.Bytes == sizeof(float))
    fillWithReals<float>(Bytes, Random);
  else if (Kind.IsReal && Kind.Bytes == sizeof(double))
    fillWithReals<double>(Bytes, Random);
  else if (Kind.Bytes)
    for (size_t At = 0; At < Bytes.size(); At += Kind.Bytes)
      Bytes[At] = char(Random() % 2);
  return Bytes;
}

bool areAlike(NumberKind Kind, const std::vector<char> &A,
              const std::vector<char> &B) {
  return A == B ||
         (Kind.IsReal && A.size() == B.size() &&
          (Kind.Bytes == sizeof(float)
               ? areClose<float>(A, B)
               : Kind.Bytes == sizeof(double) && areClose<double>(A, B)));
}

} // namespace cudamem
