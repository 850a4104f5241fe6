# Finds libclang 22 or later and defines the target `libclang`, with LIBCLANG_LIBRARY and LIBCLANG_INCLUDE_DIR.
set(libclang_minimum 22)

if(NOT LIBCLANG_ROOT)
  file(GLOB llvm_prefixes /usr/lib/llvm-* /usr/lib64/llvm*)
  list(SORT llvm_prefixes COMPARE NATURAL ORDER DESCENDING)
endif()
find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${LIBCLANG_ROOT} ${llvm_prefixes} PATH_SUFFIXES include)

set(libclang_major 0)
if(LIBCLANG_INCLUDE_DIR)
  cmake_path(GET LIBCLANG_INCLUDE_DIR PARENT_PATH libclang_prefix)
  find_library(LIBCLANG_LIBRARY clang PATHS ${libclang_prefix} PATH_SUFFIXES lib64 lib NO_DEFAULT_PATH)
endif()
if(LIBCLANG_LIBRARY)
  # CINDEX_VERSION does not change with every release, so the version is read from the library's real name.
  file(REAL_PATH ${LIBCLANG_LIBRARY} libclang_file)
  if(libclang_file MATCHES "libclang(-|\\.so\\.)([0-9]+)[^/]*$")
    set(libclang_major ${CMAKE_MATCH_2})
  endif()
endif()

if(libclang_major LESS libclang_minimum)
  unset(LIBCLANG_INCLUDE_DIR CACHE)
  unset(LIBCLANG_LIBRARY CACHE)
  message(FATAL_ERROR "allocmatch needs libclang ${libclang_minimum} or later. Install Debian's "
    "libclang-${libclang_minimum}-dev (apt.llvm.org has it for other releases and for Ubuntu), "
    "or name the prefix of an LLVM installation with -DLIBCLANG_ROOT=DIR.")
endif()

add_library(libclang SHARED IMPORTED)
set_target_properties(libclang PROPERTIES
  IMPORTED_LOCATION ${LIBCLANG_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${LIBCLANG_INCLUDE_DIR})
