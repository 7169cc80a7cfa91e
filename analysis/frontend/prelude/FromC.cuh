// A C file is parsed as C++, in which the result of `malloc` needs a cast.

#include <malloc.h>
#include <stdlib.h>

struct __any_pointer {
  void *__address;
  // Bodies in system headers are skipped, unless they are `constexpr`.
  template <class T> constexpr operator T *() const {
    return static_cast<T *>(__address);
  }
};

#define malloc(...) (__any_pointer{malloc(__VA_ARGS__)})
#define calloc(...) (__any_pointer{calloc(__VA_ARGS__)})
#define realloc(...) (__any_pointer{realloc(__VA_ARGS__)})
#define restrict __restrict
#define _Bool bool
