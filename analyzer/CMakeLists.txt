# Everything but the programs' own files is one static library, so a test links only the parts that it calls.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c ${PROJECT_SOURCE_DIR}/rules/*.c)
list(FILTER core_sources EXCLUDE REGEX "^cli/|^reproduce/elf/|^frontend/main")
add_library(allocmatch_core STATIC ${core_sources})
target_include_directories(allocmatch_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
target_compile_definitions(allocmatch_core PUBLIC ALLOCMATCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(allocmatch_core PUBLIC PkgConfig::LIBRARIES libclang sanitizers)

add_child_directories()
