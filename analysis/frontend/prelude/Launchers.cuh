// Stands in for the libraries that launch a user's functor with an index. Each
// macro becomes the body of a launcher, and is given the launcher's first
// template parameter and its parameters. A call that fits nothing here launches
// nothing, and its functor is listed as not analysed.

namespace __cudamem {

// These have models on the host.
long unknownStart();
long unknownCount();
cudaStream_t unknownStream();
// The first if it is known and not 0. Otherwise we only assume the second.
int orAssumed(int, int);
bool isKnown(const void *);
// Its value differs between lanes in a way that we cannot see.
__device__ long unknownIndex();

template <class T> T &&some();
template <class...> struct List {};
template <int> struct Number {};
template <bool> struct If {};
template <> struct If<true> { using Holds = void; };
// An overload with a higher number is tried first.
template <int N> struct Try : Try<N - 1> {};
template <> struct Try<0> {};

template <class R, class C, class... A> List<A...> takes(R (C::*)(A...));
template <class R, class C, class... A> List<A...> takes(R (C::*)(A...) const);
template <class F> using Parameters = decltype(takes(&F::operator()));

// What follows the indices: the results of reductions, and the flag of a scan.
template <class T> struct Extra;
template <class T> struct Extra<T &> {
  T value = T();
  __device__ T &get() { return value; }
};
template <> struct Extra<bool> {
  __device__ bool get() { return true; }
};
template <> struct Extra<const bool &> : Extra<bool> {};
template <class T>
using Given = typename If<__is_constructible(__remove_cvref(T))>::Holds;
template <class I>
using Index = typename If<__is_integral(__remove_cvref(I)) &&
                          __is_convertible(long, I)>::Holds;

template <class F, class I, class... E, class = List<Index<I>, Given<E>...>>
__device__ auto call(F &body, List<I, E...>, Number<1>, long x, long, long)
    -> decltype(void(List<decltype(Extra<E>().get())...>())) {
  body(x, Extra<E>().get()...);
}
template <class F, class I, class J, class... E,
          class = List<Index<I>, Index<J>, Given<E>...>>
__device__ auto call(F &body, List<I, J, E...>, Number<2>, long x, long y, long)
    -> decltype(void(List<decltype(Extra<E>().get())...>())) {
  body(x, y, Extra<E>().get()...);
}
template <class F, class I, class J, class K, class... E,
          class = List<Index<I>, Index<J>, Index<K>, Given<E>...>>
__device__ auto call(F &body, List<I, J, K, E...>, Number<3>, long x, long y,
                     long z)
    -> decltype(void(List<decltype(Extra<E>().get())...>())) {
  body(x, y, z, Extra<E>().get()...);
}
template <class F, int Rank>
using Callable =
    decltype(call(some<F &>(), Parameters<F>(), Number<Rank>(), 0, 0, 0));

template <class F> __global__ void line(F body, long first, long count) {
  long x = blockIdx.x * 256L + threadIdx.x;
  if (x < count)
    call(body, Parameters<F>(), Number<1>(), first + x, 0, 0);
}

// With `LastIsFastest`, neighbouring threads differ in the last index.
template <int Rank, bool LastIsFastest, class F>
__global__ void box(F body, long first, long count, bool hasOwnTiles) {
  long x = blockIdx.x * 32L + threadIdx.x, y = blockIdx.y * 8L + threadIdx.y,
       z = blockIdx.z;
  if (x >= count || y >= count || z >= count)
    return;
  x = hasOwnTiles ? unknownIndex() : first + x;
  y = hasOwnTiles ? unknownIndex() : first + y;
  z = hasOwnTiles ? unknownIndex() : first + z;
  if (!LastIsFastest)
    call(body, Parameters<F>(), Number<Rank>(), x, y, z);
  else if (Rank == 2)
    call(body, Parameters<F>(), Number<Rank>(), y, x, z);
  else
    call(body, Parameters<F>(), Number<Rank>(), z, y, x);
}

// Kokkos's own class gives the threads their places, as in its kernel.
template <class Member, class F, class M, class... E, class = List<Given<E>...>,
          class = typename If<__is_same(Member, __remove_cvref(M))>::Holds>
__device__ auto join(F &body, List<M, E...>)
    -> decltype(void(List<decltype(Extra<E>().get())...>())) {
  extern __shared__ double scratch[];
  // Reductions use the start: a word for each thread, and two more.
  Member member(scratch, 1026 * sizeof(double), 1 << 20, nullptr, 0, blockIdx.x,
                gridDim.x);
  body(member, Extra<E>().get()...);
}
template <class Member, class F> __global__ void teams(F body) {
  join<Member>(body, Parameters<F>());
}

template <class F, class = Callable<F, 1>>
void launch(const F &body, long first, long count) {
  if (count > 0)
    line<<<(count + 255) / 256, 256, 0, unknownStream()>>>(body, first, count);
}
template <class F, class = Callable<F, 1>> void launch(const F &body) {
  launch(body, unknownStart(), unknownCount());
}

// Tries `Library::start` on each argument and the one after it.
template <class Library, class... A> void search(Try<0>, const A &...) {}
template <class Library, class R, class F, class... A>
void search(Try<1>, const R &, const F &next, const A &...rest);
template <class Library, class R, class F, class... A>
auto search(Try<2>, const R &range, const F &body, const A &...)
    -> decltype(Library::start(Try<2>(), range, body)) {
  Library::start(Try<2>(), range, body);
}
template <class Library, class R, class F, class... A>
void search(Try<1>, const R &, const F &next, const A &...rest) {
  search<Library>(Try<2>(), next, rest...);
}

struct Cub {
  template <class N, class F, class = List<Index<N>, Callable<F, 1>>>
  static void start(Try<0>, const N &count, const F &body) {
    launch(body, 0, count);
  }
};

template <class Space> using OnGpu = decltype(some<Space>().cuda_stream());
template <class Default, class F>
typename F::execution_space spaceOf(Try<1>, const F &);
template <class Default, class F> Default spaceOf(Try<0>, const F &);

template <class Default> struct Kokkos {
  template <class N, class F,
            class = List<Index<N>, Callable<F, 1>,
                         OnGpu<decltype(spaceOf<Default>(Try<1>(), some<F>()))>>>
  static void start(Try<0>, const N &count, const F &body) {
    launch(body, 0, count);
  }
  template <class P, class F, class Member = __remove_cvref(typename P::member_type),
            class = List<decltype(join<Member>(some<F &>(), Parameters<F>())),
                         OnGpu<typename P::execution_space>>>
  static auto start(Try<2>, const P &policy, const F &body)
      -> decltype(void(policy.team_size())) {
    // With a whole warp for each member, no use of the members looks strided.
    int lanes = orAssumed(policy.impl_vector_length(), 32);
    int members = orAssumed(policy.team_size(), 128 / lanes);
    // An assumed block keeps the search for faults out of Kokkos's reductions.
    teams<Member><<<unknownCount(), dim3(lanes, orAssumed(0, members)),
                    unknownCount(), unknownStream()>>>(body);
  }
  template <class P, class F,
            class = List<Callable<F, 1>, OnGpu<typename P::execution_space>>>
  static void start(Try<1>, const P &, const F &body) {
    launch(body);
  }
  template <
      class P, class F,
      class = List<Callable<F, P::rank>, OnGpu<typename P::execution_space>,
                   decltype(P::m_tile), decltype(P::inner_direction)>>
  static void start(Try<2>, const P &policy, const F &body) {
    using Direction = __remove_cvref(decltype(P::inner_direction));
    long count = unknownCount();
    box<P::rank, P::inner_direction == Direction::Right>
        <<<dim3((count + 31) / 32, (count + 7) / 8, P::rank > 2 ? count : 1),
           dim3(32, 8), 0, unknownStream()>>>(body, unknownStart(), count,
                                              isKnown(&policy.m_tile));
  }
};

template <class Policy> struct Raja {
  // A range makes its indices, where a list refers to them.
  template <class R, class F, class P = __remove_cvref(Policy),
            class Platform = __remove_cvref(decltype(P::platform)),
            class = List<Callable<F, 1>,
                         typename If<P::platform == Platform::cuda>::Holds,
                         typename If<__is_integral(
                             decltype(*some<const R &>().begin()))>::Holds>>
  static void start(Try<0>, const R &, const F &body) {
    launch(body);
  }
};

template <class I> using Counts = Index<decltype(some<I>().base())>;
template <class T> auto isForGpu(Try<3>, const T &policy)
    -> decltype(void(derived_cast(policy)), Number<0>());
template <class T> auto isForGpu(Try<4>, const T &policy)
    -> decltype(void(get_stream(
                    some<__remove_cvref(decltype(derived_cast(policy))) &>())),
                Number<2>());
template <class T> auto isForGpu(Try<2>, const T &iterator)
    -> decltype(void((&*iterator).get()), Number<1>());
template <class T, class = Counts<T>> Number<1> isForGpu(Try<1>, const T &);
template <class T>
Number<__is_integral(T)> isForGpu(Try<0>, const T &);
template <int N> constexpr int valueOf(Number<N> *) { return N; }
// 2 for a policy that names the GPU, 1 for what the default device can use.
template <class T> constexpr int gpuFit() {
  return valueOf((decltype(isForGpu(Try<4>(), some<T>())) *)nullptr);
}

template <class F> auto launchIf(Number<1>, const F &body) -> decltype(launch(body)) {
  launch(body);
}
template <class... A> void launchIf(const A &...) {}
template <class T, class = Counts<T>> constexpr bool counts(Try<1>) {
  return true;
}
template <class T> constexpr bool counts(Try<0>) { return false; }

// `Tabulates` gives the functor positions, whatever the iterators hold.
template <bool DeviceIsGpu, bool Tabulates, class A, class B, class... C>
void thrust(const A &, const B &, const C &...rest) {
  using F = __type_pack_element<sizeof...(C) - 1, C...>;
  constexpr bool namesGpu = gpuFit<A>() == 2;
  constexpr int fit = gpuFit<A>() + (gpuFit<B>() + ... + gpuFit<C>());
  constexpr bool runs =
      namesGpu ? Tabulates || counts<B>(Try<1>())
               : DeviceIsGpu && fit == sizeof...(C) + 1 &&
                     (Tabulates || counts<A>(Try<1>()));
  const void *all[] = {&rest...};
  launchIf(Number<runs>(), *(const F *)all[sizeof...(C) - 1]);
}

} // namespace __cudamem

#define __CUDAMEM_SEARCH(library, ...)                                         \
  ::__cudamem::search<::__cudamem::library>(::__cudamem::Try<2>(), __VA_ARGS__);
#define __CUDAMEM_CUB(first, ...) __CUDAMEM_SEARCH(Cub, __VA_ARGS__)
#define __CUDAMEM_KOKKOS(first, ...)                                           \
  __CUDAMEM_SEARCH(Kokkos<DefaultExecutionSpace>, __VA_ARGS__)
#define __CUDAMEM_RAJA(first, ...) __CUDAMEM_SEARCH(Raja<first>, __VA_ARGS__)
#define __CUDAMEM_ON_GPU THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
#define __CUDAMEM_THRUST(first, ...)                                           \
  ::__cudamem::thrust<__CUDAMEM_ON_GPU, false>(__VA_ARGS__);
#define __CUDAMEM_TABULATE(first, ...)                                         \
  ::__cudamem::thrust<__CUDAMEM_ON_GPU, true>(__VA_ARGS__);
