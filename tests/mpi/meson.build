mpirun = find_program('mpirun', required: false)
if not (mpi.found() and mpirun.found())
  test('mpi/jobs', python, args: ['-c', 'print("MPI is not installed"); exit(77)'], suite: 'mpi')
  subdir_done()
endif

rank_programs = []
foreach name : ['messages', 'failures']
  rank_programs += executable('mpi_' + name, name + '.c', dependencies: ferry_mpi_dep)
endforeach
test(
  'mpi/jobs',
  python,
  args: [files('jobs.py'), mpirun.full_path(), rank_programs, strict_icd],
  suite: 'mpi',
  env: test_environment,
  timeout: 600,
)
