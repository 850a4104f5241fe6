# Tests are found by their file names; CONTRIBUTING.md describes each kind.
pkg_check_modules(CUNIT REQUIRED IMPORTED_TARGET cunit)
# The system's interpreter comes first, because it is the one that sees the distribution's Python packages.
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(test_environment ALLOCMATCH=${PROJECT_BINARY_DIR}/allocmatch G_DEBUG=fatal-criticals PYTHONDONTWRITEBYTECODE=1)
if(ALLOCMATCH_SANITIZE)
  find_program(ADDR2LINE addr2line REQUIRED) # Clang's own symbolizer is a large package
  # Exit 1 means findings, so a sanitizer's report needs another code.
  list(APPEND test_environment ALLOCMATCH_SANITIZED=1 G_SLICE=always-malloc
    ASAN_OPTIONS=exitcode=86:external_symbolizer_path=${ADDR2LINE} UBSAN_OPTIONS=exitcode=86:print_stacktrace=1)
endif()

function(add_project_test kind name)
  add_test(NAME ${kind}/${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${kind}/${name} PROPERTIES LABELS ${kind} ENVIRONMENT "${test_environment}" TIMEOUT 1800)
endfunction()

function(use_test_settings target)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${target} PRIVATE SOURCE_ROOT="${PROJECT_SOURCE_DIR}" BUILD_ROOT="${PROJECT_BINARY_DIR}")
  target_link_libraries(${target} PRIVATE allocmatch_core)
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(unit_support STATIC ${support_sources})
target_link_libraries(unit_support PUBLIC allocmatch_core PkgConfig::CUNIT)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_sources)
  cmake_path(GET source STEM name)
  add_executable(unit_${name} ${source})
  use_test_settings(unit_${name})
  target_link_libraries(unit_${name} PRIVATE unit_support)
  add_project_test(unit ${name} unit_${name})
endforeach()

file(GLOB e2e_sources CONFIGURE_DEPENDS e2e/test_*.py)
foreach(source IN LISTS e2e_sources)
  cmake_path(GET source STEM name)
  add_project_test(e2e ${name} ${PYTHON} -m unittest discover -v -s e2e -p ${name}.py)
endforeach()

file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.c)
foreach(source IN LISTS fuzz_sources)
  cmake_path(GET source STEM name)
  if(ALLOCMATCH_FUZZ)
    add_executable(fuzz_${name} ${source})
    use_test_settings(fuzz_${name})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_project_test(fuzz ${name} fuzz/run ${PROJECT_BINARY_DIR} ${name} -seed=1 -runs=20000 -max_total_time=15)
  else()
    # Compiled all the same, so that it keeps up with the code and clang-tidy knows its flags.
    add_library(fuzz_${name} OBJECT ${source})
    use_test_settings(fuzz_${name})
  endif()
endforeach()
