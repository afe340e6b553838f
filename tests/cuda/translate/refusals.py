"""Usage: refusals.py FERRY_CC

What the translator cannot do stops the build, with the file, the line and what to use instead.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

# Each line of one source file, and the words that its error must hold.
LINES: list[tuple[str, list[str]]] = [
    ("__device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }", []),
    ("__global__ void recursive(int *x) { *x = fib(*x); }", ["'fib' may be recursive", "loop"]),
    ("__device__ int elsewhere(int);", []),
    ("__global__ void undefined(int *x) { *x = elsewhere(1); }", ["'elsewhere' is not defined", "-rdc"]),
    ("extern __device__ int outside;", []),
    ("__global__ void unknown(int *x) { *x = outside; }", ["'outside' is not defined", "-rdc"]),
    ('__global__ void ptx(int *x) { asm("mov.u32 %0, %%smid;" : "=r"(*x)); }', ["inline PTX", "intrinsic"]),
    ("__global__ void own(int *x) { int a[4] = {}; atomicAdd(&a[*x], 1); *x = a[1]; }", ["own variable", "plain"]),
    ("__global__ void narrow(char *x) { __atomic_fetch_add(x, 1, 0); }", ["on 8 bits", "atomicCAS"]),
    ("__global__ void sized(int *x) { int *a = (int *)__builtin_alloca(*x); a[x[1]] = 1; *x = *a; }", ["not a constant"]),
    ("__global__ void wide(float *x, __int128 *y) { *x = *y; }", ["__int128", "halves"]),
    ('__device__ void unused() { asm("exit;"); }', []),
    ('__global__ void fine(int *x) { asm volatile("" ::: "memory"); *x = 1; }', []),
]


def main(compiler):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "my kernels.cu").write_text("".join(f"{line}\n" for line, _ in LINES), encoding="utf-8")
        command = [str(Path(compiler).resolve()), "-c", "my kernels.cu", "-o", "out.o"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        assert result.returncode != 0 and not Path(folder, "out.o").exists(), result.stderr
    for number, (line, words) in enumerate(LINES, 1):
        errors = [error for error in result.stderr.splitlines() if error.startswith(f"my kernels.cu:{number}: error: ")]
        assert len(errors) == bool(words) and all(word in errors[0] for word in words), f"{line}\n{result.stderr}"


if __name__ == "__main__":
    main(sys.argv[1])
