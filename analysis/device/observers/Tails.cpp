// Stores by the threads past a count from which the grid was rounded up, where
// no size of a buffer tells whether they overrun it.

#include "analysis/device/observers/Faults.h"
#include "analysis/facts/Shapes.h"

namespace cudamem {

namespace {

class Tails final : public WarpObserver {
public:
  explicit Tails(const LaunchView &Launch);

  void accessed(const AccessEvent &E) override;
  void finish(Profile &Out) override { addFaults(Out, Found, Out.Tails); }

private:
  LaunchView Launch;
  /// The argument that fills the last block in part, or null.
  const Argument *Count = nullptr;
  int64_t Items = 0;
  std::map<unsigned, UnguardedTail> Found;
};

Tails::Tails(const LaunchView &Launch) : Launch(Launch) {
  const LaunchWitness &Shapes = Launch.Input.Launch;
  for (const Argument &Passed : Shapes.Arguments)
    for (const ArgumentSlot &Slot : Passed.Slots)
      if (!Count && !Slot.Assumed && !Slot.Buffer &&
          Slot.Bits > Shapes.Block[0] && Slot.Bits % Shapes.Block[0] &&
          Slot.Bits / Shapes.Block[0] + 1 == Shapes.Grid[0]) {
        Count = &Passed;
        Items = Slot.Bits;
      }
}

void Tails::accessed(const AccessEvent &E) {
  const LaunchWitness &Shapes = Launch.Input.Launch;
  if (!Count || E.Unsure || !E.Made || E.Source.Op == Operation::Load ||
      E.Path.Reasons.has(Doubt::Guess) ||
      !Launch.Objects.bufferOf(E.Made->Object) ||
      Launch.Objects.sizeOf(E.Made->Object) ||
      E.Made->By.Block[0] + 1 != Shapes.Grid[0])
    return;
  const Request &R = E.Made->Lanes;
  // One thread past the count may write a closing entry on purpose; two do not.
  for (unsigned Lane = 1; Lane + 1 < WarpSize; ++Lane) {
    int64_t Step = R.Addresses[Lane] - R.Addresses[Lane - 1];
    if (threadAt(Shapes.Block, E.Made->By.Warp, Lane)[0] ==
            Items % Shapes.Block[0] &&
        (R.Active >> (Lane - 1) & 7) == 7 && Step > 0 &&
        R.Addresses[Lane + 1] - R.Addresses[Lane] == Step &&
        // In a block with rows, the count may be of those.
        (volume(Shapes.Block) == Shapes.Block[0] ||
         R.Addresses[Lane] / Step % Items == 0))
      Found.try_emplace(E.Number,
                        UnguardedTail{faultOf(Launch, E.Source, *E.Made, Lane),
                                      Count->Name, Items});
  }
}
} // namespace

std::unique_ptr<WarpObserver> observeTails(const LaunchView &Launch) {
  return std::make_unique<Tails>(Launch);
}

} // namespace cudamem
