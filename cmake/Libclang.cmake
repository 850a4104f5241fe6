# Finds libclang and defines the target `libclang`, with LIBCLANG_LIBRARY and LIBCLANG_INCLUDE_DIR.
# The major version must match exactly, because analyzer/frontend/lower/node.c reads that release's node layout.
set(libclang_required 22)

find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h PATH_SUFFIXES include
  HINTS ${LIBCLANG_ROOT} /usr/lib/llvm-${libclang_required} /usr/lib64/llvm${libclang_required})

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

if(NOT libclang_major EQUAL libclang_required)
  unset(LIBCLANG_INCLUDE_DIR CACHE)
  unset(LIBCLANG_LIBRARY CACHE)
  message(FATAL_ERROR "allocmatch needs libclang ${libclang_required}, neither older nor newer. Install Debian's "
    "libclang-${libclang_required}-dev (apt.llvm.org has it for other releases and for Ubuntu), "
    "or name the prefix of an LLVM installation with -DLIBCLANG_ROOT=DIR.")
endif()

add_library(libclang SHARED IMPORTED)
set_target_properties(libclang PROPERTIES
  IMPORTED_LOCATION ${LIBCLANG_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${LIBCLANG_INCLUDE_DIR})
