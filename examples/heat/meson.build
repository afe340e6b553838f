# Each form compares every cell with plain C, so they all agree with each other.
heat_dep = declare_dependency(
  link_with: static_library('heat-plate', 'plate.c', c_args: cc.get_supported_arguments('-ffp-contract=off')),
  include_directories: include_directories('.'),
  dependencies: [ferry_dep, program_additions, cc.find_library('m', required: false)],
)

heat_single = executable('heat-single', 'single.c', dependencies: heat_dep)
test(
  'heat-single',
  heat_single,
  args: meson.current_build_dir() / 'single.ppm',
  suite: 'examples',
  workdir: meson.current_source_dir(),
  env: test_environment,
  timeout: 600,
)

heat_team = executable('heat-team', 'team.c', dependencies: heat_dep)
test(
  'heat-team',
  heat_team,
  args: [meson.current_build_dir() / 'team.ppm', '0+1,0'],
  suite: 'examples',
  workdir: meson.current_source_dir(),
  env: test_environment,
  timeout: 600,
)

if mpi.found()
  heat_ranks = executable('heat-ranks', 'ranks.c', dependencies: [heat_dep, ferry_mpi_dep])
  if cmocka.found() and mpirun.found()
    test(
      'mpi/heat',
      python,
      args: [files('../../tests/mpi/heat.py'), mpirun.full_path(), heat_single, heat_team, heat_ranks],
      suite: 'mpi',
      workdir: meson.current_source_dir(),
      env: test_environment,
      timeout: 600,
    )
  endif
endif
