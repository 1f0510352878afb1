unit_tests = [
  'base',
  'layers',
  'model',
  'names',
  'query',
  'query-properties',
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
