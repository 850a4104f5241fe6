# The reference runtime. It depends on libc alone, and is never built with a sanitizer, which would take over malloc.
file(GLOB runtime_sources CONFIGURE_DEPENDS *.c)
add_library(allocmatch_runtime SHARED ${runtime_sources})
add_library(allocmatch_runtime_static STATIC ${runtime_sources})
target_compile_definitions(allocmatch_runtime_static PRIVATE ALLOCMATCH_STATIC)
target_link_options(allocmatch_runtime PRIVATE -fno-sanitize=all LINKER:-z,now LINKER:-z,defs)

set_target_properties(allocmatch_runtime allocmatch_runtime_static PROPERTIES OUTPUT_NAME allocmatch-runtime)

# What `allocmatch reproduce` compiles and links into the user's code.
file(GLOB probe_sources CONFIGURE_DEPENDS probes/*.c)
add_library(allocmatch_probes STATIC ${probe_sources})
set_target_properties(allocmatch_probes PROPERTIES OUTPUT_NAME allocmatch-probes)
add_library(allocmatch_fence STATIC fence/fence.c)
set_target_properties(allocmatch_fence PROPERTIES OUTPUT_NAME allocmatch-fence)
foreach(header probes/expressions.hpp probes/protocol.h)
  configure_file(${header} ${PROJECT_BINARY_DIR}/${header} COPYONLY)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_LIBDIR}/allocmatch/probes)
endforeach()

set(runtime_targets allocmatch_runtime allocmatch_runtime_static allocmatch_probes allocmatch_fence)
foreach(target ${runtime_targets})
  # Exceptions from new-handlers pass through the operators, and the compiler must not treat malloc as its own.
  target_compile_options(${target} PRIVATE
    -O2 -fasynchronous-unwind-tables -fno-builtin-malloc -fno-builtin-calloc -fno-builtin-free -fno-plt -fno-lto
    -fno-sanitize=all)
  set_target_properties(${target} PROPERTIES
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
install(TARGETS ${runtime_targets} DESTINATION ${CMAKE_INSTALL_LIBDIR}/allocmatch)
