# The pages take their options from the programs, which therefore have to run.
if not meson.can_run_host_binaries()
  subdir_done()
endif

programs = {'isotherm-cli': cli}
if get_option('gui')
  programs += {'isotherm': app}
endif

foreach name, program : programs
  custom_target(
    input: name + '.1.in',
    output: name + '.1',
    command: [find_program('fill-page'), '@INPUT@', program],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endforeach
