#include "tool/output/LaneFigure.h"

#include "analysis/hardware/Lanes.h"
#include "tool/output/LaneMap.h"
#include "tool/output/Wording.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace cudamem {
namespace {

constexpr unsigned Left = 44, Pitch = 14, Cell = 13, LowerRow = 62;

unsigned xOf(unsigned Slot) { return Left + Slot * Pitch; }

std::string box(unsigned Slot, unsigned Y, unsigned Height = Cell) {
  return llvm::formatv("M{0} {1}h{2}v{3}h-{2}z", xOf(Slot), Y + Cell - Height,
                       Cell, Height);
}

void path(llvm::raw_ostream &OS, llvm::StringRef Class, llvm::StringRef Data) {
  if (!Data.empty())
    OS << "<path class=\"" << Class << "\" d=\"" << Data << "\"/>";
}

void writeFigure(llvm::StringRef Title, const Request &Lanes, Space In,
                 Operation Op, llvm::raw_ostream &OS) {
  LaneMap Map = mapLanes(Lanes, In, Op);
  std::map<unsigned, std::set<int64_t>> Addresses;
  std::string Active, Wires, Queued, Touched, Used;
  for (unsigned Lane : lanes(Map.Active)) {
    Addresses[Map.Slots[Lane]].insert(Lanes.Addresses[Lane]);
    Active += box(Lane, 0);
    (Map.Queued & laneBit(Lane) ? Queued : Wires) +=
        llvm::formatv("M{0} {1}L{2} {3}", xOf(Lane) + Cell / 2, Cell,
                      xOf(Map.Slots[Lane]) + Cell / 2, LowerRow);
  }
  // A sector is filled as far as the warp uses it.
  for (const auto &[Slot, Distinct] : Addresses) {
    unsigned Bytes =
        std::min<size_t>(Distinct.size() * Lanes.Width, SectorBytes);
    Touched += box(Slot, LowerRow);
    if (In == Space::Global)
      Used += box(Slot, LowerRow, llvm::divideCeil(Cell * Bytes, SectorBytes));
  }
  bool IsCostly = Map.Counted.Actual > Map.Counted.Ideal;
  std::string Cost = costText(Map.Counted.Actual, In);
  OS << llvm::formatv(
      "<figure class=\"{0}\"><figcaption>{1}: <b>{2}</b>, ideal "
      "{3}</figcaption><svg viewBox=\"0 0 {4} {5}\" role=\"img\" "
      "aria-label=\"lanes to {6}s, {2}\">",
      IsCostly ? "costly" : "ideal", Title, Cost, Map.Counted.Ideal,
      xOf(WarpSize), LowerRow + Cell, slotName(In));
  path(OS, "active", Active);
  path(OS, "touched", Touched);
  path(OS, "used", Used);
  path(OS, "wires", Wires);
  path(OS, "wires queued", Queued);
  OS << llvm::formatv("<use href=\"#cells\"/><use href=\"#{0}\" y=\"{1}\"/>"
                      "<text y=\"10\">lane</text><text y=\"{2}\">{3}</text>"
                      "</svg></figure>\n",
                      In == Space::Shared ? "cells" : "boxes", LowerRow,
                      LowerRow + 10, slotName(In));
}

} // namespace

void writeLaneFigureShapes(llvm::raw_ostream &OS) {
  OS << "<svg class=\"shapes\"><defs><g id=\"cells\"><path id=\"boxes\" d=\"";
  for (unsigned Slot = 0; Slot < WarpSize; ++Slot)
    OS << box(Slot, 0);
  OS << "\"/>";
  for (unsigned Slot = 0; Slot < WarpSize; ++Slot)
    OS << llvm::formatv("<text x=\"{0}.5\" y=\"9.5\">{1}</text>",
                        xOf(Slot) + Cell / 2, Slot);
  OS << "</g></defs></svg>\n";
}

void writeLaneFigures(const AccessWitness &Access, llvm::raw_ostream &OS) {
  OS << "<div class=\"figures\">";
  writeFigure("As written", Access.Lanes, Access.In, Access.Op, OS);
  if (Access.Remedied)
    writeFigure("After the fix", *Access.Remedied, Access.In, Access.Op, OS);
  OS << "</div>";
}

} // namespace cudamem
