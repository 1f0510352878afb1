pprof_messages = custom_target(
  'pprof-messages',
  input: 'profile.proto',
  output: ['profile.pb-c.c', 'profile.pb-c.h'],
  command: [
    find_program('protoc-c'),
    '--proto_path=' + meson.current_source_dir(),
    '--c_out=' + meson.current_build_dir(),
    '@PLAINNAME@',
  ],
)

core_sources += pprof_messages[0]
core_deps += declare_dependency(
  sources: pprof_messages[1],
  dependencies: dependency('libprotobuf-c', version: '>= 1.4', include_type: 'system'),
)
