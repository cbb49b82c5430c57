# Only the prompt of `replay` loads libedit, so that other commands start without it. This finds the name to load.
pkg_check_modules(EDIT REQUIRED libedit)
list(GET EDIT_LINK_LIBRARIES 0 edit_library)
file(REAL_PATH ${edit_library} edit_library)
string(REGEX MATCH "libedit\\.so\\.[0-9]+" edit_name ${edit_library})
set_source_files_properties(cli/replay/prompt.c PROPERTIES COMPILE_DEFINITIONS LIBEDIT="${edit_name}")
