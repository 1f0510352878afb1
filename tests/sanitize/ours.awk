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
  ours = 0
}

/^(Direct|Indirect) leak of /                   { end_report(); kind = "leak" }
/^WARNING: ThreadSanitizer: /                   { end_report(); kind = "race" }
/ERROR: (Address|Thread)Sanitizer|runtime error:/ { end_report(); kind = "error"; ours = 1 }

kind != "" { report = report $0 "\n" }

# A leak is ours if our code asked for the memory, through however many library calls.
kind == "leak" && / \.\.\/src\// { ours = 1 }

# A race is ours if our code made one of the two accesses, itself or by a call such as memcpy.
kind == "race" && /^  [A-Z]/ { in_access = /([Rr]ead|[Ww]rite) of size/ }
kind == "race" && in_access && /^    #[01] .* \.\.\/src\// { ours = 1 }

/^SUMMARY: / { end_report() }

END {
  end_report()
  print n_ours + 0, "reports concern Isotherm"
  exit n_ours > 0
}
