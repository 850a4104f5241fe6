add_executable(allocmatch-frontend main.c)
target_link_libraries(allocmatch-frontend PRIVATE allocmatch_core ${CMAKE_DL_LIBS})
# Loading libclang takes longer than a whole cached run, so only the programs that call it may depend on it.
target_link_options(allocmatch_core INTERFACE LINKER:--as-needed)
target_compile_definitions(allocmatch_core PRIVATE ALLOCMATCH_LIBCLANG="${libclang_file}")
