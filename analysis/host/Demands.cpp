#include "analysis/host/Demands.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cudamem {

namespace {

constexpr size_t MaxVariables = std::numeric_limits<InputSet>::digits - 1;

Symbol::Operand operandOf(const Value &V) { return {V.Symbol, V.Bits}; }
} // namespace

Demands::Execution *Demands::add(const Expr *Site,
                                 std::optional<unsigned> Kernel,
                                 ArrayRef<Value> Numbers) {
  SymbolSet Others;
  for (const Value &V : Numbers) {
    const Allocated *Buffer = V.Kind == ValueKind::Pointer
                                  ? Cuda.Buffers.find(objectOf(V.Bits))
                                  : nullptr;
    for (SymbolId Id : {V.Symbol, Buffer ? Buffer->Bytes.Symbol : 0})
      if (Id && V.Kind != ValueKind::Real)
        Others.insert(Id);
  }
  if (Others.empty() || H.hasFailed())
    return nullptr;
  Place Where = H.Here.placeOf(Site);
  if (++Counts[{Where, Kernel, Kernel ? 0 : H.Here.callers()}] >
      budget::MaxDemandsPerSite)
    return nullptr;
  Execution &Made = Executions.emplace_back(
      Execution{{Where, Kernel}, std::move(Others), Vetted.size()});
  for (const PathFact *Fact = H.Now.facts();
       Fact && Made.Conditions.size() < budget::MaxConditions;
       Fact = Fact->Older.get())
    if (Fact->Certain)
      Made.Conditions.push_back({Fact->Symbol, Fact->Bits});
  for (const OptionalInputs::Checks &OfInput : H.Optional.checks())
    for (auto [Checked, Bits] : OfInput)
      if (Made.Conditions.size() < budget::MaxConditions)
        Made.Conditions.push_back({Checked, Bits});
  return &Made;
}

void Demands::called(const Call &C, CallKind How) {
  if (How != CallKind::Unseen ||
      (C.Callee && (C.Callee->isDefined() || isInLibrary(C.Callee))))
    return;
  for (const Value &Argument : C.Arguments)
    if (Argument.Symbol && Argument.Kind == ValueKind::Integer)
      Vetted.push_back(Argument.Symbol);
}

void Demands::allocated(ObjectId Id, const Expr *Site) {
  const Allocated &Made = *Cuda.Buffers.find(Id);
  bool IsOnHost = isPageable(H.Now.object(Id)->Kind);
  // The host's own buffers matter only once they are copied.
  if (!IsOnHost)
    add(Site, std::nullopt, Value::pointer(addressOf(Id)));
  if (Made.Bytes.Symbol &&
      Sizes[Made.Origin].size() < budget::MaxDemandsPerSite)
    Sizes[Made.Origin].push_back({Site, Made.Bytes.Symbol, IsOnHost});
}

void Demands::copying(const CopyRequest &Request, std::optional<Direction>) {
  if (Request.IsCudaCall)
    add(Request.Site, std::nullopt,
        {Request.To, Request.From, Request.Bytes, Request.ToPitch,
         Request.FromPitch, Request.Rows.value_or(Value())});
}

void Demands::shaped(const ShapeEvent &E) {
  std::vector<Value> Numbers{E.SharedBytes};
  for (ArrayRef<Value> Part : {E.Grid, E.Block, E.Arguments})
    llvm::append_range(Numbers, Part);
  if (Execution *Made = add(E.Site, E.Kernel, Numbers)) {
    llvm::transform(E.Grid, Made->Grid.begin(), operandOf);
    llvm::transform(E.Block, Made->Block.begin(), operandOf);
    Made->SharedBytes = operandOf(E.SharedBytes);
    for (const Value &Argument : E.Arguments)
      if (Argument.Symbol && Argument.Kind == ValueKind::Integer)
        Made->Passed.push_back(Argument.Symbol);
  }
}

llvm::SmallVector<unsigned> Demands::inputsBehind(SymbolId Id) const {
  llvm::SmallVector<unsigned> Found;
  for (SymbolId Ancestor : H.Names.ancestors(Id))
    if (std::optional<unsigned> Input = H.Inputs.indexOf(Ancestor))
      Found.push_back(*Input);
  return Found;
}

InputSet Demands::variablesBehind(SymbolId Id) const {
  InputSet Found = 0;
  for (SymbolId Ancestor : H.Names.ancestors(Id))
    if (auto Known = Graph.IndexOf.find(Ancestor); Known != Graph.IndexOf.end())
      Found |= InputSet(1) << Known->second;
  return Found;
}

void Demands::addVariable(unsigned Input, bool IsSize) {
  if (Graph.Variables.size() == MaxVariables ||
      !VariableOfInput.try_emplace(Input, Graph.Variables.size()).second)
    return;
  const FoundInput &Found = H.Inputs.all()[Input];
  const InputRange *Range = H.Inputs.rangeOf(Found);
  Variable &Made = Graph.Variables.emplace_back(Variable{Found, IsSize});
  bool IsWide =
      Found.Type.Kind == ValueKind::Integer && Found.Type.Bits > IntType.Bits;
  bool CountsGpus = !Range && H.Names.has(Role::CountsGpus, Found.Symbol);
  InputSource From = CountsGpus ? InputSource::Machine : Found.From;
  Made.CountsSteps = !IsSize && H.Names.has(Role::CountsSteps, Found.Symbol);
  if (CountsGpus)
    Made.Range = {UsualGpus, UsualGpus};
  else if (From == InputSource::Machine)
    Made.Range = {Found.StandIn, Found.StandIn};
  else
    Made.Range = Range ? *Range : InputRange{0, IsWide ? INT64_MAX : INT32_MAX};
  Graph.Asked.Ranged |= InputSet(Range != nullptr) << Graph.Asked.Inputs.size();
  std::string Name = H.Inputs.nameOf(Found);
  if (Name.empty())
    Name = Found.Position ? "argv[" + std::to_string(Found.Position) + "]"
                          : Found.Option;
  Graph.Asked.Inputs.push_back({Name, From, IsWide});
}

void Demands::chooseVariables() {
  std::set<unsigned> Used;
  bool ChoosesBlock = false;
  for (const Execution &Site : Executions) {
    for (SymbolId Id : Site.Others)
      for (unsigned Input : inputsBehind(Id))
        Used.insert(Input);
    ChoosesBlock |= Site.Block[0].Id || Site.SharedBytes.Id;
  }
  for (unsigned Input : Used)
    addVariable(Input, true);
  // A command line needs all its words, and a branch on any number that the
  // entry point is told may choose a block.
  for (auto [Input, Found] : llvm::enumerate(H.Inputs.all()))
    if (Found.Position || H.Inputs.rangeOf(Found) ||
        (ChoosesBlock && Found.From <= InputSource::Parameter))
      addVariable(Input, false);
  // With these known too, a scenario takes one path and runs its loops whole.
  for (auto [Input, Found] : llvm::enumerate(H.Inputs.all()))
    if (!Used.empty() && (Found.From == InputSource::Machine ||
                          H.Names.has(Role::CountsGpus, Found.Symbol) ||
                          H.Names.has(Role::CountsSteps, Found.Symbol)))
      addVariable(Input, false);
  for (SymbolId Id = 1; Id < H.Names.size(); ++Id)
    if (auto Input = H.Inputs.indexOf(Id);
        Input && VariableOfInput.contains(*Input))
      Graph.IndexOf[Id] = VariableOfInput[*Input];
}

void Demands::addArgumentCount() {
  const ProgramArguments::Usage &Usage = Cuda.Arguments.usage();
  if (!Usage.Count)
    return;
  int64_t Count = Usage.Positions + 1;
  for (const Variable &V : Graph.Variables)
    Count += V.Option.empty() ? 0 : 2;
  Graph.Count = Graph.IndexOf[Usage.Count] = Graph.Variables.size();
  Graph.Variables.push_back(
      {.Range = {Count, Count + budget::MaxProgramArguments}});
  Graph.Asked.Inputs.emplace_back();
  for (const Execution &Site : Executions)
    for (const Condition &Holds : Site.Conditions)
      if (auto Match = Usage.Matches.find(Holds.Symbol);
          Match != Usage.Matches.end() && !Holds.Bits)
        Graph.FixedWords.insert(Match->second);
}

/// What the formulas tell of the variables that they take as they are.
void Demands::readComparisons() {
  auto VariableAt = [&](SymbolId Id) -> std::optional<unsigned> {
    while (H.Names[Id].IsChoice)
      Id = H.Names[Id].Left.Id ? H.Names[Id].Left.Id : H.Names[Id].Right.Id;
    auto Known = Graph.IndexOf.find(Id);
    return Known == Graph.IndexOf.end() ? std::nullopt
                                        : std::optional(Known->second);
  };
  for (SymbolId Id = 1; Id < H.Names.size(); ++Id) {
    const Symbol &S = H.Names[Id];
    if (H.Names.has(Role::Widened, Id))
      if (std::optional<unsigned> Index = VariableAt(Id))
        Graph.Asked.Inputs[*Index].IsWide = true;
    if (S.Op == Operator::ShiftLeft && !S.Left.Id)
      if (std::optional<unsigned> Index = VariableAt(S.Right.Id))
        Graph.Variables[*Index].IsExponent = true;
    if (!S.Op || !isComparison(*S.Op) || (S.Left.Id && S.Right.Id) ||
        S.Type.Kind != ValueKind::Integer)
      continue;
    SymbolId Open = S.Left.Id | S.Right.Id;
    int64_t Constant = S.Left.Id ? S.Right.Bits : S.Left.Bits;
    if (isOrdering(*S.Op) && Constant >= INT32_MAX &&
        Constant <= int64_t(UINT32_MAX) + 1) {
      InputSet Compared = variablesBehind(Open);
      Graph.Asked.TestsForHugeSizes |= Compared != 0;
      if (H.Names[Open].Op == Operator::Multiply)
        Graph.Asked.InHugeProducts |= Compared;
    }
    if (std::optional<unsigned> Index = VariableAt(Open);
        Index && Constant >= 0) {
      Variable &Tested = Graph.Variables[*Index];
      (isOrdering(*S.Op) ? Tested.Bounds : Tested.Cases).insert(Constant);
    }
  }
}

void Demands::findMargins() {
  std::vector<InputSet> AddedTo(Graph.Variables.size());
  SymbolSet InSizes;
  for (const auto &OfOrigin : llvm::make_second_range(Sizes))
    for (auto [Site, Bytes, IsOnHost] : OfOrigin)
      InSizes.insert_range(H.Names.ancestors(Bytes));
  for (SymbolId Id : InSizes) {
    const Symbol &S = H.Names[Id];
    if ((S.Op != Operator::Add && S.Op != Operator::Subtract) || !S.Left.Id ||
        !S.Right.Id)
      continue;
    InputSet Left = variablesBehind(S.Left.Id),
             Right = variablesBehind(S.Right.Id);
    if (Left == Right || !std::has_single_bit(Left) ||
        !std::has_single_bit(Right))
      continue;
    AddedTo[std::countr_zero(Left)] |= Right;
    AddedTo[std::countr_zero(Right)] |= Left;
  }
  for (auto [V, Others] : llvm::zip(Graph.Variables, AddedTo))
    V.IsMargin = std::popcount(Others) > 1 &&
                 llvm::all_of(indicesOf(Others), [&](size_t Index) {
                   return std::popcount(AddedTo[Index]) < std::popcount(Others);
                 });
}

/// Whether it is like `(n + 63) / 64` or `(n + 64 - 1) / 64`.
static bool isRoundedUp(const Unknowns &Names, SymbolId Id) {
  const Symbol &Quotient = Names[Id];
  if (Quotient.Op != Operator::Divide || Quotient.Right.Id)
    return false;
  int64_t Added = 0;
  for (const Symbol *Sum = &Names[Quotient.Left.Id];
       (Sum->Op == Operator::Add || Sum->Op == Operator::Subtract) &&
       !Sum->Right.Id;
       Sum = &Names[Sum->Left.Id])
    Added += Sum->Op == Operator::Add ? Sum->Right.Bits : -Sum->Right.Bits;
  return Added > 0 && Added == Quotient.Right.Bits - 1;
}

void Demands::describe(Execution &Site) {
  SiteInputs &Inputs = Graph.Asked.Sites[Site.Where];
  for (SymbolId Id : Site.Others)
    Inputs.All |= variablesBehind(Id);
  for (auto [Set, Blocks, Threads] :
       llvm::zip(Inputs.Grid, Site.Grid, Site.Block)) {
    Set |= variablesBehind(Blocks.Id);
    Inputs.Block |= variablesBehind(Threads.Id);
    Inputs.ChoosesBlock |= Threads.Id != 0;
  }

  for (auto [Axis, Blocks] : llvm::enumerate(Site.Grid))
    Inputs.RoundedUpAxes |= unsigned(isRoundedUp(H.Names, Blocks.Id)) << Axis;
  for (SymbolId Id : Site.Passed)
    Inputs.Passed |= variablesBehind(Id);
  Inputs.SharedBytes |= variablesBehind(Site.SharedBytes.Id);
  for (SymbolId Id : ArrayRef(Vetted)
                         .take_front(Site.VettedBefore)
                         .take_back(budget::MaxConditions))
    Inputs.Vetted |= variablesBehind(Id);
  for (auto [Index, V] : llvm::enumerate(Graph.Variables)) {
    Inputs.Vetted |= InputSet(V.MayBeWorkedOut) << Index;
    V.SetsBlock |= isIn(Inputs.Block & Inputs.grid(), Index) &&
                   (Inputs.grid() & ~Inputs.Block);
  }
  for (Condition &Holds : Site.Conditions)
    Holds.Inputs = variablesBehind(Holds.Symbol);
  llvm::erase_if(Site.Conditions, [](const Condition &C) { return !C.Inputs; });
  Graph.Demands.push_back(std::move(Site));
}

void Demands::describeBuffers() {
  for (const auto &[Origin, OfOrigin] : Sizes)
    for (auto [Site, Bytes, IsOnHost] : OfOrigin) {
      InputSet Inputs = variablesBehind(Bytes);
      if (IsOnHost && Site)
        Graph.Asked.Sites[H.Source.Where.of(Site)].All |= Inputs;
      Graph.Asked.Sizes[Origin] |= Inputs;
      for (size_t Index : indicesOf(Inputs))
        Graph.Variables[Index].SizesBuffer |= !IsOnHost;
    }
}

std::optional<InputGraph> Demands::takeGraph(const FunctionDecl *Entry) {
  if (Executions.empty())
    return std::nullopt;
  chooseVariables();
  addArgumentCount();
  if (Graph.Variables.empty())
    return std::nullopt;
  readComparisons();
  findMargins();
  llvm::for_each(Executions, [&](Execution &Site) { describe(Site); });
  describeBuffers();
  // Its callers are in this file, and no run has followed them.
  if (isLambdaCallOperator(Entry) ||
      (H.Out.HasMain && Entry->isReferenced() && !Entry->isMain()))
    for (SiteInputs &Site : llvm::make_second_range(Graph.Asked.Sites))
      Site.Vetted = Site.All;
  Graph.Entry = Entry;
  Graph.Asked.Entry = H.Source.Where.of(Entry);
  Graph.WidensLate = H.Values.widensLate();
  Graph.Names = std::move(H.Names);
  return std::move(Graph);
}

} // namespace cudamem
