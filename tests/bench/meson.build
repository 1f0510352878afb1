executable('extreme', 'extreme.c', dependencies: core_dep, build_by_default: false)
