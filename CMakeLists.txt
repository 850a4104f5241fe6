cmake_minimum_required(VERSION 3.20)
project(allocmatch VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef -Wvla)

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET glib-2.0 libcjson libxxhash)

# Everything but the command line and the front end, which alone links libclang.
file(GLOB core_sources CONFIGURE_DEPENDS
  analyzer/*.c analyzer/support/*.c analyzer/ir/*.c analyzer/project/*.c analyzer/engine/*.c analyzer/engine/*/*.c
  analyzer/report/*.c rules/*.c)
add_library(allocmatch_core STATIC ${core_sources})
target_include_directories(allocmatch_core PUBLIC analyzer .)
target_link_libraries(allocmatch_core PUBLIC PkgConfig::LIBRARIES)
