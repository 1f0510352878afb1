subdir('examples')

if not get_option('gui')
  subdir_done()
endif

identity = {'APPLICATION_ID': application_id}

# The settings are in a file of Isotherm's own, so their schema stays out of the system's. It is
# compiled while configuring, so that it is there whichever program is built.
schema = configure_file(
  input: 'isotherm.gschema.xml.in',
  output: 'isotherm.gschema.xml',
  configuration: identity,
)
configure_file(
  input: schema,
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', meson.current_build_dir()],
  install_dir: pkgdatadir,
)
