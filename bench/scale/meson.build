churn_dep = declare_dependency(link_with: static_library('bench-churn', 'churn.c', dependencies: bench_dep))

executable('bench-team', 'team.c', dependencies: [bench_dep, churn_dep])
if opencl.found()
  executable('bench-pipeline', 'pipeline.c', dependencies: [bench_dep, churn_dep, plain_dep])
endif
