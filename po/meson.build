# build-aux/update-translations writes POTFILES and the template, and merges it into each language.
i18n.gettext(
  meson.project_name(),
  preset: 'glib',
  args: ['--add-comments=Translators', '--add-location=file'],
)
