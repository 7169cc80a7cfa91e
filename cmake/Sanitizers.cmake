# What CUDAMEM_SANITIZE and CUDAMEM_FUZZ add to every target.

if(CUDAMEM_SANITIZE)
  add_compile_options(-fsanitize=${CUDAMEM_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g1 -O1)
  # Assertions in every build type. LLVM's libraries may lack theirs: what
  # changes its layouts is set by abi-breaking.h, not by NDEBUG.
  add_compile_options(-UNDEBUG -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${CUDAMEM_SANITIZE})
  # LLVM's libraries are not instrumented, so they would never unpoison what the
  # allocators in its headers poison. The program leaves its AST to the exit.
  set(defaults ${PROJECT_BINARY_DIR}/SanitizerDefaults.c)
  file(CONFIGURE OUTPUT ${defaults} CONTENT [[
const char *__asan_default_options(void) {
  return "allow_user_poisoning=0:detect_leaks=0";
}
]])
  add_library(cudamem-sanitizer-defaults OBJECT ${defaults})
  link_libraries(cudamem-sanitizer-defaults)
endif()

if(CUDAMEM_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
