support_sources = files(
  'annotations.c',
  'callgrind-text.c',
  'example.c',
  'findings.c',
  'hot-program.c',
  'inputs.c',
  'lined-profiles.c',
  'name-sums.c',
  'pair-trials.c',
  'perf-oracle.c',
  'perf-recordings.c',
  'perf-writer.c',
  'profiles.c',
  'programs.c',
  'random-profiles.c',
  'reports.c',
  'steps.c',
  'timed-profiles.c',
  'traces.c',
)

support_includes = include_directories('..')
support_library = static_library(
  'test-support',
  support_sources,
  include_directories: support_includes,
  dependencies: core_dep,
)
support_dep = declare_dependency(
  link_with: support_library,
  include_directories: support_includes,
  dependencies: core_dep,
)
