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
  void checkLanes(const AccessEvent &E);
  void checkRows(const AccessEvent &E);
  void add(const AccessEvent &E, unsigned Lane) {
    Found.try_emplace(E.Number,
                      UnguardedTail{faultOf(Launch, E.Source, *E.Made, Lane),
                                    Count->Name, Items});
  }

  LaunchView Launch;
  /// The argument that fills the last block in part, or null.
  const Argument *Count = nullptr;
  int64_t Items = 0;
  /// 1 if each item has a row of the block, and 0 if it has a thread.
  unsigned Axis = 0;
  /// Where each access first goes for the first item.
  std::map<unsigned, int64_t> Origins;
  std::map<unsigned, UnguardedTail> Found;
};

Tails::Tails(const LaunchView &Launch) : Launch(Launch) {
  const LaunchWitness &Shapes = Launch.Input.Launch;
  for (unsigned Along : {0, 1})
    for (const Argument &Passed : Shapes.Arguments)
      for (const ArgumentSlot &Slot : Passed.Slots)
        if (unsigned Side = Shapes.Block[Along];
            !Count && !Slot.Assumed && !Slot.Buffer && Side &&
            Slot.Bits > Side && Slot.Bits % Side &&
            Slot.Bits / Side + 1 == Shapes.Grid[0]) {
          Count = &Passed;
          Items = Slot.Bits;
          Axis = Along;
        }
}

void Tails::accessed(const AccessEvent &E) {
  if (!Count || E.Unsure || !E.Made || E.Source.Op == Operation::Load ||
      E.Path.Reasons.has(Doubt::Guess) ||
      !Launch.Objects.bufferOf(E.Made->Object) ||
      Launch.Objects.sizeOf(E.Made->Object))
    return;
  Axis ? checkRows(E) : checkLanes(E);
}

/// A store is to the row's own item if it lies as many whole rows on.
void Tails::checkRows(const AccessEvent &E) {
  const LaunchWitness &Shapes = Launch.Input.Launch;
  const WarpPosition &By = E.Made->By;
  for (unsigned Lane : lanes(E.Made->Lanes.Active)) {
    Shape Thread = threadAt(Shapes.Block, By.Warp, Lane);
    int64_t Item = int64_t(By.Block[0]) * Shapes.Block[1] + Thread[1];
    if (Thread[0] || Thread[2] || By.Block[1] || By.Block[2])
      continue;
    int64_t Address = E.Made->Lanes.Addresses[Lane];
    if (!Item)
      Origins.try_emplace(E.Number, Address);
    else if (auto Origin = Origins.find(E.Number);
             Item > Items && Origin != Origins.end() &&
             Address > Origin->second &&
             (Address - Origin->second) % (Item * E.Source.Width) == 0)
      add(E, Lane);
  }
}

void Tails::checkLanes(const AccessEvent &E) {
  const LaunchWitness &Shapes = Launch.Input.Launch;
  if (E.Made->By.Block[0] + 1 != Shapes.Grid[0])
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
      add(E, Lane);
  }
}
} // namespace

std::unique_ptr<WarpObserver> observeTails(const LaunchView &Launch) {
  return std::make_unique<Tails>(Launch);
}

} // namespace cudamem
