unit_tests = [
  'annotation',
  'annotation-properties',
  'base',
  'callgrind',
  'chrome-spans',
  'chrome-trace',
  'cpuprofile',
  'folded',
  'gprof',
  'json-scanner',
  'layers',
  'model',
  'names',
  'objdump',
  'opencv',
  'perf-script',
  'query',
  'query-properties',
  'source-finder',
  'source-pages',
  'speedscope',
  'unpack',
]

foreach name : unit_tests
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    suite: 'unit',
    protocol: 'tap',
    env: test_environment,
    timeout: 300,
  )
endforeach
