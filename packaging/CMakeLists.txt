# What `cmake --install` installs, and CPack's packages. The installed tree is relocatable: the program finds its other
# parts in ../lib/allocmatch, and the CMake package and pkg-config file name paths relative to themselves.
set(private_directory lib/allocmatch)

install(TARGETS allocmatch DESTINATION bin)
# The runtime and the ELF reader go there too, by rules in their own folders.
install(TARGETS allocmatch-frontend DESTINATION ${private_directory})
if(LIBCLANG_ROOT)
  set_target_properties(allocmatch-frontend PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(allocmatch-config-version.cmake COMPATIBILITY SameMajorVersion)
configure_file(templates/allocmatch-config.cmake.in allocmatch-config.cmake @ONLY)
configure_file(templates/allocmatch-runtime.pc.in allocmatch-runtime.pc @ONLY)
set(built ${CMAKE_CURRENT_BINARY_DIR})
install(FILES ${built}/allocmatch-config.cmake ${built}/allocmatch-config-version.cmake
  DESTINATION lib/cmake/allocmatch)
install(FILES ${built}/allocmatch-runtime.pc DESTINATION lib/pkgconfig)

find_program(PYTHON python3 HINTS /usr/bin REQUIRED)
set(described allocmatch.1 allocmatch.bash allocmatch.zsh allocmatch.fish)
list(TRANSFORM described REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/templates/\\0.in" OUTPUT_VARIABLE templates)
add_custom_command(OUTPUT ${described}
  COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/describe.py $<TARGET_FILE:allocmatch> ${built}
  DEPENDS allocmatch describe.py ${templates}
  COMMENT "Writing the man page and the shell completions")
add_custom_target(manual ALL DEPENDS ${described})
install(FILES ${built}/allocmatch.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${built}/allocmatch.bash
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME allocmatch)
install(FILES ${built}/allocmatch.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _allocmatch)
install(FILES ${built}/allocmatch.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The allocmatch authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds allocation and deallocation mismatches in C and C++")
set(CPACK_PACKAGE_DESCRIPTION [[
allocmatch checks a whole project for memory that is not released the way it
was obtained, and reproduces its findings under a reference runtime. It works
as a pre-commit hook, in CI and as a language server.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/DebianLayout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# libclang parses nothing without its own stddef.h and the like, which the library's package does not bring.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${libclang_major}-dev")
# A compiler brings the standard headers, and builds what `reproduce` runs; git lists a project that has no database.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ | clang, git")
include(CPack)
