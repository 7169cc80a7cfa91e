# Fills the man page from what PROGRAM says of itself, so that they agree.

# Turns each line that holds a term and its text into a tagged paragraph.
function(read_list result option line)
  execute_process(COMMAND ${PROGRAM} ${option} OUTPUT_VARIABLE text
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "(OVERVIEW|USAGE|Exit status): [^\n]*" "" text "\n${text}")
  string(REPLACE "\\" "\\e" text "${text}")
  string(REGEX REPLACE "\n([A-Z][^\n]*):\n" "\n.SS \\1\n" text "${text}")
  string(REGEX REPLACE "\n${line} +" "\n.TP\n.B \\1\n" text "${text}")
  string(REGEX REPLACE "\n+" "\n" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(STRIP "${text}" text)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

read_list(OPTIONS --help "  (--[^ ]+|-[a-z] [A-Z_]+)")
read_list(CHECKS --list-checks "([a-z-]+)")
configure_file(${CMAKE_CURRENT_LIST_DIR}/cudamem-lint.1.in ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
