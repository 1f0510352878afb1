executable('extreme', 'extreme.c', dependencies: core_dep, build_by_default: false)
executable('queries', 'queries.c', dependencies: core_dep, build_by_default: false)
executable('stopping-rule', 'stopping-rule.c', dependencies: support_dep, build_by_default: false)
if get_option('gui')
  executable('interactions', 'interactions.c', dependencies: app_support_dep, build_by_default: false)
  executable('live', 'live.c', dependencies: app_support_dep, build_by_default: false)
endif
