executable('bench-predict', 'predict.c', dependencies: bench_dep)
