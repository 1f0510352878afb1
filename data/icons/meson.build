theme = get_option('datadir') / 'icons' / 'hicolor'

install_data('isotherm.svg', rename: application_id + '.svg', install_dir: theme / 'scalable/apps')
install_data(
  'isotherm-symbolic.svg',
  rename: application_id + '-symbolic.svg',
  install_dir: theme / 'symbolic/apps',
)

# The program's own copy, for when it runs where the desktop doesn't look.
import('fs').copyfile(
  'isotherm.svg',
  application_id + '.svg',
  install: true,
  install_dir: pkgdatadir / 'icons',
)
