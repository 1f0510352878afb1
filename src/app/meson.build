app_sources = files(
  'compare/compare.c',
  'document.c',
  'file-dialog.c',
  'flame/flame-view.c',
  'function-menu.c',
  'graph/graph-view.c',
  'history.c',
  'offer.c',
  'preferences.c',
  'record/record-page.c',
  'remote.c',
  'session-watch.c',
  'session.c',
  'settings-list.c',
  'settings.c',
  'source/code-colors.c',
  'source/code-geometry.c',
  'source/code-gutter.c',
  'source/code-margins.c',
  'source/code-moves.c',
  'source/code-notes.c',
  'source/code-pointer.c',
  'source/code-view.c',
  'source/session-finder.c',
  'source/source-pane.c',
  'timeline/activity-strip.c',
  'timeline/timeline-view.c',
  'window.c',
  'wording.c',
  'worker.c',
)

app_deps = [
  core_dep,
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system'),
  dependency('x11', include_type: 'system'),
  declare_dependency(
    compile_args: [
      '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
      '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
      '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
      '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
    ],
    link_args: ['-Wl,--warn-unresolved-symbols', '-Wl,--no-fatal-warnings'],
  ),
]

# Linked whole, because nothing refers to the resources, which register themselves.
app_library = static_library('isotherm-app', app_sources, ui_resources, dependencies: app_deps)
app_dep = declare_dependency(link_whole: app_library, dependencies: app_deps)

app = executable('isotherm', 'main.c', dependencies: app_dep, install: true)
