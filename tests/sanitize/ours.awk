# Prints the sanitizers' reports that concern Isotherm, and fails if there are any.
#
# GTK and its libraries leak, above all in the file chooser, and have locks that ThreadSanitizer
# can't see. Those places have no names for a suppression to match, so reports are told by stacks.

function end_report() {
  if (ours) {
    print report
    n_ours++
  }
  kind = report = ""
  ours = n_through_library = 0
}

/^(Direct|Indirect) leak of /      { end_report(); kind = "leak" }
/^WARNING: ThreadSanitizer: /      { end_report(); kind = "race"; ours = !/data race|lock-order/ }
/ERROR: (Address|Thread)Sanitizer/ { end_report(); kind = "error"; ours = 1 }
/runtime error: /                  { end_report(); kind = "error"; ours = 1 }

kind != "" { report = report $0 "\n" }

# A leak is ours if our code asked for the memory, through however many library calls.
kind == "leak" && / \.\.\/src\// { ours = 1 }

# A race is ours if our code made one of the two accesses, or called a library for both, as with a
# hash table. A stack has one frame for all that it passes through in a library.
kind == "race" && /^  [A-Z]/ { in_access = /([Rr]ead|[Ww]rite) of size/; depth = 0 }
kind == "race" && in_access && /#0 eventfd / { in_access = 0 } # it wakes GLib's own thread
kind == "race" && in_access && /^    #/ && !/libtsan/ {
  depth++
  if (/ \.\.\/src\// && (depth == 1 || (depth == 2 && ++n_through_library == 2)))
    ours = 1
}

/^SUMMARY: / { end_report() }

END {
  end_report()
  print n_ours + 0, "reports concern Isotherm"
  exit n_ours > 0
}
