# Defines the target `sanitizers`. The flags are not global because the runtime replaces malloc, as ASan does.
add_library(sanitizers INTERFACE)

if(ALLOCMATCH_FUZZ)
  if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "ALLOCMATCH_FUZZ needs Clang: add -DCMAKE_C_COMPILER=clang-22.")
  endif()
  set(ALLOCMATCH_SANITIZE ON)
  target_compile_options(sanitizers INTERFACE -fsanitize=fuzzer-no-link)
endif()

if(ALLOCMATCH_SANITIZE)
  target_compile_options(sanitizers INTERFACE
    -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -UNDEBUG)
  target_link_options(sanitizers INTERFACE -fsanitize=address,undefined)
endif()
