# Run by CPack on the staged files: moves them to where Debian's policy and its zsh want them.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
  execute_process(COMMAND gzip -9n ${share}/man/man1/allocmatch.1 COMMAND_ERROR_IS_FATAL ANY)
endif()
