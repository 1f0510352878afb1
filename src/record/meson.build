core_sources += files(
  'family.c',
  'invocation.c',
  'pace.c',
  'process.c',
  'processes.c',
  'readiness.c',
  'recipe.c',
  'recorder.c',
  'results.c',
  'run-history.c',
  'run.c',
  'scratch.c',
)
