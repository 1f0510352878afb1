theme = get_option('datadir') / 'icons' / 'hicolor'

install_data('isotherm.svg', rename: application_id + '.svg', install_dir: theme / 'scalable/apps')
install_data(
  'isotherm-symbolic.svg',
  rename: application_id + '-symbolic.svg',
  install_dir: theme / 'symbolic/apps',
)
