ui_resources = import('gnome').compile_resources(
  'resources',
  'isotherm.gresource.xml',
  c_name: 'iso',
)
