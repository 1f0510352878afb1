core_sources += files(
  'invocation.c',
  'pace.c',
  'process.c',
  'processes.c',
  'readiness.c',
  'recipe.c',
  'recorder.c',
  'run-history.c',
  'run.c',
  'scratch.c',
)
