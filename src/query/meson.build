core_sources += files(
  'source/annotation.c',
  'source/candidates.c',
  'source/copies.c',
  'source/finder.c',
  'source/hot-lines.c',
  'source/places.c',
  'source/provenance.c',
  'source/shown-stacks.c',
  'source/source-text.c',
  'source/whereabouts.c',
)
