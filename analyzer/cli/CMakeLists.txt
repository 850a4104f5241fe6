file(GLOB cli_sources CONFIGURE_DEPENDS *.c)
add_executable(allocmatch ${cli_sources})
target_link_libraries(allocmatch PRIVATE allocmatch_core)
add_dependencies(allocmatch allocmatch-frontend allocmatch_elf allocmatch_probes allocmatch_runtime allocmatch_runtime_static)
