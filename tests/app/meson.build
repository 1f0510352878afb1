app_support_sources = files(
  'census.c',
  'displays.c',
  'drop.c',
  'eyes.c',
  'hands.c',
  'harness.c',
  'source-pane.c',
  'x-proxy.c',
)

app_tests = [
  'accessibility',
  'display',
  'filters',
  'flame',
  'functions',
  'graph',
  'installed',
  'loop',
  'opening',
  'preferences',
  'remote',
  'saving',
  'source',
  'source-tools',
  'summary',
  'symbols',
  'tab-drag',
  'timeline',
  'tree',
]

app_support_dep = declare_dependency(
  link_with: static_library(
    'app-test-support',
    app_support_sources,
    dependencies: [support_dep, app_deps],
  ),
  dependencies: [support_dep, app_dep],
)

foreach name : app_tests
  test(
    'app-' + name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: app_support_dep),
    suite: 'app',
    protocol: 'tap',
    env: test_environment,
    depends: [app, example_files],
    timeout: 600,
  )
endforeach
