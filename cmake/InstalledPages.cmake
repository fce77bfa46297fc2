# Run with -P: copies the Markdown PAGES from ROOT to OUTPUT, with links that work once installed.
# The scenes are then in DATA, as seen from the README. Links to the source become plain text.

set(source "(\\.ci|app|cmake|sim|tests)/|render/[a-z]|setup\\.sh|pyproject\\.toml")
file(REMOVE_RECURSE "${OUTPUT}")
foreach(page IN LISTS PAGES)
  file(READ "${ROOT}/${page}" text)
  string(REGEX REPLACE "\\]\\(((\\.\\./)?)(assets|config\\.ini)" "](\\1${DATA}/\\3" text "${text}")
  string(REGEX REPLACE "\\[([^][]*)\\]\\((\\.\\./)?(${source})[^)]*\\)" "\\1" text "${text}")
  file(WRITE "${OUTPUT}/${page}" "${text}")
endforeach()
