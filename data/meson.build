subdir('examples')

foreach name : get_option('gui') ? ['isotherm', 'isotherm-cli'] : ['isotherm-cli']
  install_data(
    'completions/isotherm',
    rename: name,
    install_dir: get_option('datadir') / 'bash-completion' / 'completions',
  )
endforeach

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

subdir('icons')

foreach kind : [
  ['desktop', 'desktop', 'applications'],
  ['metainfo.xml', 'xml', 'metainfo'],
]
  i18n.merge_file(
    input: configure_file(
      input: 'isotherm.@0@.in'.format(kind[0]),
      output: '@0@.@1@.in'.format(application_id, kind[0]),
      configuration: identity,
    ),
    output: '@0@.@1@'.format(application_id, kind[0]),
    type: kind[1],
    po_dir: '../po',
    install: true,
    install_dir: get_option('datadir') / kind[2],
  )
endforeach

install_data(
  'isotherm.mime.xml',
  rename: application_id + '.xml',
  install_dir: get_option('datadir') / 'mime' / 'packages',
)

import('gnome').post_install(
  gtk_update_icon_cache: true,
  update_desktop_database: true,
  update_mime_database: true,
)
