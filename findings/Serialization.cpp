#include "findings/Serialization.h"

#include "llvm/ADT/StringExtras.h"

namespace json = llvm::json;

namespace cudamem {
namespace {

/// `Fields<T>::tie` gives references to the fields of a `T`. The structured
/// binding stops the build when a struct gains a field that is not listed.
template <class T> struct Fields;

#define FIELDS(Type, ...)                                                      \
  template <> struct Fields<Type> {                                            \
    static constexpr llvm::StringLiteral Names = #__VA_ARGS__;                 \
    static auto tie(auto &Item) {                                              \
      auto &[__VA_ARGS__] = Item;                                              \
      return std::tie(__VA_ARGS__);                                            \
    }                                                                          \
  }

FIELDS(Place, File, Line, Column, EndLine, EndColumn);
FIELDS(Request, Addresses, Active, Width);
FIELDS(ArgumentSlot, Offset, Size, Bits, Buffer, Assumed);
FIELDS(Argument, Name, Type, Size, Slots);
FIELDS(BufferUse, Bytes, Lowest, Highest, NumberBytes, HoldsReals);
FIELDS(LaunchWitness, Kernel, MangledName, Definition, Site, Grid, Block,
       DynamicSharedBytes, ShapesAssumed, Arguments, Buffers);
FIELDS(AccessWitness, Expression, IsAddress, InsideMacro, In, Op, Buffer,
       Variable, ObjectBytes, Lanes, BlockIndex, Warp, Remedied, Actual, Ideal,
       NeedsLargerSizes);
FIELDS(CopyWitness, Way, Bytes, Repeats, Other);
FIELDS(SharedSizeWitness, StaticBytes, DynamicBytes, LimitBytes, OptInBytes,
       Device);
FIELDS(SizeWitness, Bytes, LimitBytes);
FIELDS(PeerWitness, KernelDevice, OwnerDevice, Parameter, FromPool);
FIELDS(BarrierWitness, BlockIndex, Elsewhere);
FIELDS(WorkWitness, Where, Writes, Parameter, Offset, Begin, End);
FIELDS(OrderWitness, Earlier, Later);
FIELDS(InputWitness, CommandLine);
FIELDS(Witness, Inputs, Launch, Access, OtherAccess, Copy, SharedSize, Size,
       Peer, Barrier, Order, Allocation);
FIELDS(Note, Where, Message, IsStep);
FIELDS(Edit, Range, Text);
FIELDS(Fix, Title, Edits, IsSafe, KeepsElements, SharedGrowth);
FIELDS(Gain, Nanoseconds, Speedup, KernelSpeedup, Cause);
FIELDS(Measurement, Name, Value);
FIELDS(Verification, Result, Detail, Measurements, RefutesFix);
FIELDS(Finding, Check, Kind, Severity, Where, Message, Function, Waste, Worth,
       Notes, Remedy, Evidence, Unit, IsLinked, Verified, OtherFlags,
       OlderTargets);
FIELDS(AccessFigures, Where, Kernel, Name, In, Op, Known, Requests, Actual,
       Ideal, Example);
FIELDS(Skipped, Where, Reason, Lost);
FIELDS(Unit, File, Directory, NvccFlags, HasMain);
FIELDS(SiteCoverage, Where, Kind, Why);
FIELDS(TraceLine, Where, Text);
FIELDS(Footprint, Kernel, Digest);
FIELDS(Report, Findings, Accesses, Skips, Units, Kernels, Sites, Trace,
       Footprints);

template <class T>
concept Record = requires { Fields<T>::Names; };
template <class T>
concept Optional = requires(T Item) { Item.has_value(); };
template <class T>
concept Sequence = requires(T Item) { Item.begin(); };

/// Calls \p Visit with each field's name and value while it returns true.
template <class T> bool allFields(T &Item, auto Visit) {
  using Listed = Fields<std::remove_const_t<T>>;
  llvm::StringRef Name, Rest = Listed::Names;
  auto Next = [&](auto &Field) {
    std::tie(Name, Rest) = Rest.split(", ");
    return Visit(Name, Field);
  };
  return std::apply([&](auto &...Field) { return (Next(Field) && ...); },
                    Listed::tie(Item));
}

/// JSON holds only Unicode, so other bytes are written as `[hexadecimal]`.
json::Value write(const std::string &Text) {
  if (json::isUTF8(Text))
    return Text;
  return json::Array{llvm::toHex(Text)};
}

template <class T> json::Value write(const T &Item) {
  if constexpr (Record<T>) {
    json::Object Out;
    allFields(Item, [&](llvm::StringRef Name, const auto &Field) {
      return Out.try_emplace(Name, write(Field)).second;
    });
    return Out;
  } else if constexpr (Optional<T>) {
    return Item ? write(*Item) : nullptr;
  } else if constexpr (Sequence<T>) {
    json::Array Out;
    for (const auto &Element : Item)
      Out.push_back(write(Element));
    return Out;
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<int>(Item);
  } else {
    return Item;
  }
}

bool refuse(json::Path At, llvm::StringLiteral Why) {
  At.report(Why);
  return false;
}

bool read(const json::Value &In, std::string &Text, json::Path At) {
  const json::Array *Bytes = In.getAsArray();
  if (!Bytes || Bytes->size() != 1)
    return json::fromJSON(In, Text, At);
  std::optional<llvm::StringRef> Hex = Bytes->front().getAsString();
  return (Hex && llvm::tryGetFromHex(*Hex, Text)) ||
         refuse(At, "expected hexadecimal bytes");
}

template <class T> bool read(const json::Value &In, T &Item, json::Path At) {
  if constexpr (Record<T>) {
    const json::Object *Members = In.getAsObject();
    if (!Members)
      return refuse(At, "expected object");
    return allFields(Item, [&](llvm::StringRef Name, auto &Field) {
      const json::Value *Member = Members->get(Name);
      return Member ? read(*Member, Field, At.field(Name))
                    : refuse(At.field(Name), "missing value");
    });
  } else if constexpr (Optional<T>) {
    Item.reset();
    return In.getAsNull() || read(In, Item.emplace(), At);
  } else if constexpr (Sequence<T>) {
    const json::Array *Elements = In.getAsArray();
    if constexpr (requires { Item.resize(0); })
      Item.resize(Elements ? Elements->size() : 0);
    if (!Elements || Elements->size() != Item.size())
      return refuse(At, "expected an array of the right length");
    for (size_t I = 0; I < Item.size(); ++I)
      if (!read((*Elements)[I], Item[I], At.index(I)))
        return false;
    return true;
  } else if constexpr (std::is_enum_v<T> || std::is_same_v<T, unsigned>) {
    uint64_t Number = 0;
    bool IsNumber = json::fromJSON(In, Number, At);
    Item = static_cast<T>(Number);
    return IsNumber;
  } else {
    return json::fromJSON(In, Item, At);
  }
}

} // namespace

json::Value toJSON(const Witness &Item) { return write(Item); }
json::Value toJSON(const Finding &Item) { return write(Item); }
json::Value toJSON(const Report &Item) { return write(Item); }

bool fromJSON(const json::Value &In, Witness &Item, json::Path At) {
  return read(In, Item, At);
}
bool fromJSON(const json::Value &In, Finding &Item, json::Path At) {
  return read(In, Item, At);
}
bool fromJSON(const json::Value &In, Report &Item, json::Path At) {
  return read(In, Item, At);
}

} // namespace cudamem
