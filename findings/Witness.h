// The concrete run that shows a finding: enough to draw it, and to repeat it on
// a GPU.

#ifndef CUDAMEM_FINDINGS_WITNESS_H
#define CUDAMEM_FINDINGS_WITNESS_H

#include "analysis/hardware/Transactions.h"
#include "findings/Place.h"

#include <optional>
#include <vector>

namespace cudamem {

/// The x, y and z of a grid or block.
using Shape = std::array<unsigned, 3>;

/// One scalar within a kernel argument. Bytes that no slot covers are zero.
struct ArgumentSlot {
  unsigned Offset = 0, Size = 0;
  /// The value's bytes as an integer, or a pointer's offset into its buffer.
  int64_t Bits = 0;
  /// For a pointer, an index into `LaunchWitness::Buffers`.
  std::optional<unsigned> Buffer;
  /// The value is a stand-in, not one that the host code passes.
  bool Assumed = false;
};

struct Argument {
  std::string Name, Type;
  unsigned Size = 0;
  std::vector<ArgumentSlot> Slots;
};

struct BufferUse {
  /// The size of the allocation, when the host code shows it.
  std::optional<uint64_t> Bytes;
  /// The offsets that the sampled warps touched. Others may reach further.
  int64_t Lowest = 0, Highest = 0;
  /// The size of the numbers that all accesses take it to hold, or 0.
  unsigned NumberBytes = 0;
  bool HoldsReals = false;
};

struct LaunchWitness {
  /// Qualified, with template arguments: `ns::scale<float, 4>`.
  std::string Kernel;
  /// As Clang mangles it; nvcc differs for lambdas and internal linkage.
  std::string MangledName;
  /// The whole definition of the kernel.
  Place Definition;
  /// Absent when no launch is in sight and the shapes are assumed.
  std::optional<Place> Site;
  Shape Grid{1, 1, 1}, Block{1, 1, 1};
  uint64_t DynamicSharedBytes = 0;
  /// The grid, the block or the dynamic shared size rests on a stand-in.
  bool ShapesAssumed = false;
  std::vector<Argument> Arguments;
  std::vector<BufferUse> Buffers;
};

struct AccessWitness {
  /// The lvalue, or with `IsAddress` the pointer operand of an atomic,
  /// intrinsic or `asm`. It may lie in a helper that the finding's line calls.
  Place Expression;
  bool IsAddress = false;
  /// `Expression` is a macro use that holds more than the access.
  bool InsideMacro = false;
  Space In = Space::Global;
  Operation Op = Operation::Load;
  /// What is accessed: an index into `LaunchWitness::Buffers`, or else the
  /// unqualified name of a shared, constant or device variable.
  std::optional<unsigned> Buffer;
  std::string Variable;
  /// The size of that object, when known.
  std::optional<uint64_t> ObjectBytes;
  /// The costliest request, and who made it.
  Request Lanes;
  Shape BlockIndex{0, 0, 0};
  unsigned Warp = 0;
  /// The same request after the suggested remedy.
  std::optional<Request> Remedied;
  /// Sums over the requests counted.
  uint64_t Actual = 0, Ideal = 0;
  /// The figures are for sizes larger than the launch's assumed ones.
  bool NeedsLargerSizes = false;
};

enum class Direction { HostToDevice, DeviceToHost, DeviceToDevice, HostToHost };

struct CopyWitness {
  Direction Way = Direction::HostToDevice;
  std::optional<uint64_t> Bytes, Repeats;
  /// The copy that makes this one needless.
  std::optional<Place> Other;
};

struct SharedSizeWitness {
  uint64_t StaticBytes = 0, DynamicBytes = 0, LimitBytes = 0;
  /// What the program opted in to.
  std::optional<uint64_t> OptInBytes;
  /// The device of the launch or opt-in.
  unsigned Device = 0;
};

/// A size and what it is held against: a copy and the room in its buffer, live
/// allocations and their budget, or a per-thread array, which has no limit.
struct SizeWitness {
  uint64_t Bytes = 0, LimitBytes = 0;
};

struct PeerWitness {
  /// Device numbers; 0 and 1 stand for two that only differ.
  unsigned KernelDevice = 0, OwnerDevice = 0;
  /// The kernel parameter that leads to the memory.
  unsigned Parameter = 0;
  bool FromPool = false;
};

/// A barrier or warp intrinsic that some threads miss.
struct BarrierWitness {
  Shape BlockIndex{0, 0, 0};
  /// Where such a thread is next seen.
  std::optional<Place> Elsewhere;
};

/// What a launch, copy or fill does to a buffer.
struct WorkWitness {
  Place Where;
  bool Writes = false;
  /// For a launch: the argument and the offset in it of the buffer's pointer,
  /// and bytes that the kernel uses, counted from that pointer.
  std::optional<unsigned> Parameter;
  unsigned Offset = 0;
  int64_t Begin = 0, End = 0;
};

/// Two uses of a buffer that nothing orders.
struct OrderWitness {
  WorkWitness Earlier, Later;
};

/// The inputs for which a finding holds, when the source does not fix them.
struct InputWitness {
  /// The arguments that make `main` fail, if nothing else has to be chosen.
  std::optional<std::vector<std::string>> CommandLine;
};

/// Holds the parts that the finding's check has.
struct Witness {
  std::optional<InputWitness> Inputs;
  std::optional<LaunchWitness> Launch;
  std::optional<AccessWitness> Access;
  /// The other half of a race.
  std::optional<AccessWitness> OtherAccess;
  std::optional<CopyWitness> Copy;
  std::optional<SharedSizeWitness> SharedSize;
  std::optional<SizeWitness> Size;
  std::optional<PeerWitness> Peer;
  std::optional<BarrierWitness> Barrier;
  std::optional<OrderWitness> Order;
  /// The call that allocates a lost buffer.
  std::optional<Place> Allocation;
};

} // namespace cudamem

#endif
