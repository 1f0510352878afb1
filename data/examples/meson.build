install_subdir(
  meson.current_source_dir(),
  install_dir: pkgdatadir,
  exclude_files: ['meson.build', 'record'],
)
