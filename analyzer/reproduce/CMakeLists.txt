# The ELF reader is a module that only `run` and `reproduce` load. It takes its demangler from the C++ library.
pkg_check_modules(ELF_LIBRARIES REQUIRED IMPORTED_TARGET glib-2.0 libdw libelf)
add_library(allocmatch_elf MODULE elf/reader.c)
target_link_libraries(allocmatch_elf PRIVATE PkgConfig::ELF_LIBRARIES stdc++)
set_target_properties(allocmatch_elf PROPERTIES
  PREFIX "" OUTPUT_NAME allocmatch-elf LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS allocmatch_elf DESTINATION ${CMAKE_INSTALL_LIBDIR}/allocmatch)

file(RELATIVE_PATH runtime_directory ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/allocmatch)
target_compile_definitions(allocmatch_core PRIVATE INSTALLED_RUNTIME_DIRECTORY="${runtime_directory}")
target_link_libraries(allocmatch_core PUBLIC ${CMAKE_DL_LIBS})
