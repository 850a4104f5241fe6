file(GLOB cli_sources CONFIGURE_DEPENDS *.c)
add_executable(allocmatch ${cli_sources})
target_link_libraries(allocmatch PRIVATE allocmatch_core)
# It cannot link until analysis.c exists.
if(NOT EXISTS ${PROJECT_SOURCE_DIR}/analyzer/analysis.c)
  set_target_properties(allocmatch PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
