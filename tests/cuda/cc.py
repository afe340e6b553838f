"""`ferry cc` as a makefile uses it. Run as: python3 cc.py PATH/TO/ferry"""

import json
import os
import struct
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.cases import Skip, run_cases

FERRY = Path(sys.argv[1]).resolve()
LIBRARIES = FERRY.parents[1]


def call(*command, code=0, says=(), **variables):
    done = subprocess.run(command, env={**os.environ, **variables}, capture_output=True, text=True, timeout=300)
    assert done.returncode == code, f"{command} exited with {done.returncode}: {done.stdout}{done.stderr}"
    assert all(part in done.stderr for part in says), f"{says} not all in: {done.stderr}"
    assert says or not done.stderr, done.stderr
    return done.stdout


def cc(words, **options):
    return call(FERRY, "cc", *words.split(), **options)


def write(**files):
    """main_cu=... writes main.cu."""
    for name, text in files.items():
        Path(".".join(name.rsplit("_", 1))).write_text(text)


def test_a_makefile_for_nvcc_builds_a_program_of_three_languages_beside_a_toolkit():
    os.makedirs("toolkit/crt")
    os.mkdir("scratch")
    Path("toolkit/crt/host_defines.h").write_text("")
    for name in ["cuda_runtime.h", "cuda_fp16.h"]:
        Path("toolkit", name).write_text("#error the toolkit's header was read\n")
    write(
        scale_h="#define SCALE 3\n",
        kernels_cu='#include "scale.h"\n#include <cuda_runtime.h>\n'
        "__global__ void fill(int *x) { x[threadIdx.x] = SCALE * OFFSET + threadIdx.x; }\n"
        'extern "C" void launch(int *x) { fill<<<1, 2>>>(x); }\n',
        memory_c="#include <cuda_runtime.h>\nint *allocate(void) { void *new; cudaMalloc(&new, 8); return new; }\n",
        main_cpp="#include <cuda_fp16.h>\n#include <cuda_runtime.h>\n#include <cstdio>\n"
        'extern "C" { void launch(int *); int *allocate(); }\n'
        "int main() { int *x = allocate(), y[2]; launch(x); cudaMemcpy(y, x, 8, cudaMemcpyDeviceToHost);\n"
        '    printf("%d %d %g", y[0], y[1], (float)half(2049)); }\n',
    )
    flags = ("-O3 -std=c++17 -arch=sm_80 -gencode arch=compute_70,code=sm_70 --use_fast_math -lineinfo -m64 -Xptxas=-v "
             "-Xcompiler -Wall,-DOFFSET=10 -Itoolkit")
    cc(f"{flags} -MMD -c kernels.cu memory.c", CPATH="toolkit", TMPDIR="scratch")
    assert Path("kernels.d").read_text().split()[:1] == ["kernels.o:"] and "scale.h" in Path("kernels.d").read_text()
    cc("-lib kernels.o memory.o -o libparts.a")
    cc(f"{flags} main.cpp -L. -lparts -lcudart -lcublas -o app", TMPDIR="scratch")
    assert call("./app", FERRY_TRACE="trace.json") == "30 31 2048"
    assert "kernels.cu:4" in json.dumps(json.loads(Path("trace.json").read_text()))
    assert not os.listdir("scratch")


def test_relocatable_device_code_is_linked_across_objects_and_archives():
    own = "static __global__ void add(int *x) { *x += %s; }\n"
    write(
        library_cu="__device__ int base = 40;\n__device__ int twice(int x) { return 2 * x; }\n" + "static __constant__ int step;\n" + own % "step" +
        "void add_hundred(int *x) { int y = 100; cudaMemcpyToSymbol(step, &y, 4); add<<<1, 1>>>(x); }\n",
        main_cu="extern __device__ int base;\n__device__ int twice(int);\nvoid add_hundred(int *);\n" + own % "twice(base)" +
        "int main() { int *x, y = 1; cudaMalloc(&x, 4); cudaMemset(x, 0, 4); cudaMemcpyToSymbol(base, &y, 4);\n"
        '    add<<<1, 1>>>(x); add_hundred(x); cudaMemcpy(&y, x, 4, cudaMemcpyDeviceToHost); printf("%d", y); }\n',
    )
    cc("-dc library.cu main.cu")
    cc("-lib library.o -o library.a")
    cc("main.o library.a -o app")
    assert call("./app") == "102"

    cc("--make-toolkit cuda")
    cc("--make-toolkit cuda", code=1, says=["File exists"])
    by_hand = ["cc", "main.o", "library.a", "-Lcuda/lib64", "-lcudart", f"-Wl,-rpath,{LIBRARIES}/cuda"]
    call(*by_hand)
    assert call("./a.out", says=["main.cu:6: ", "never linked", "-dlink"]) == "0"
    call("cuda/bin/nvcc", "-dlink", "main.o", "library.a")
    call(*by_hand, "a_dlink.o")
    assert call("./a.out") == "102"

    write(stub_c="void _Z11add_hundredPi(int *x) { (void)x; }\nint base;\n")
    cc("main.o stub.c -o broken", code=1, says=["main.cu:4: error", "twice"])
    assert not os.path.exists("broken")


def test_a_static_object_may_launch_the_kernels_of_any_file():
    write(
        first_cu="void follow(int *);\n__device__ int base;\n__global__ void set(int *x) { *x = base; }\n"
        "struct early { int *x; early() { int y = 40; cudaMallocManaged(&x, 4); cudaMemcpyToSymbol(base, &y, 4);\n"
        "    set<<<1, 1>>>(x); follow(x); } } made;\n"
        'int main() { cudaDeviceSynchronize(); printf("%d", *made.x); }\n',
        second_cu="struct link { int *x; };\n__global__ void add(struct link to) { *to.x += 2; }\n"
        "void follow(int *x) { add<<<1, 1>>>({x}); }\n",
    )
    cc("first.cu second.cu")
    assert call("./a.out") == "42"


def test_each_file_has_its_own_copy_of_a_template_kernel():
    own = ('#include "add.h"\nvoid %s(int *x) { int y = %d; cudaMemcpyToSymbol(step, &y, 4); add<<<1, 1>>>(x); }\n')
    write(
        add_h="static __constant__ int step;\ntemplate <class T> __global__ void add(T *x) { *x += step; }\n",
        first_cu=own % ("first", 1),
        second_cu=own % ("second", 10) + "template __global__ void add(unsigned *);\n",
        main_cu="template <class T> __global__ void add(T *);\nvoid first(int *), second(int *);\n"
        "int main() { int *x; cudaMallocManaged(&x, 8); x[0] = x[1] = 0; first(x); second(x);\n"
        "    add<<<1, 1>>>((unsigned *)x); add<<<1, 1>>>(x + 1);\n"
        '    cudaDeviceSynchronize(); printf("%d %d", x[0], x[1]); }\n',
    )
    cc("-O2 main.cu first.cu second.cu")
    assert call("./a.out") in ("21 1", "21 10")  # A file that only declares it may get either copy.


def need_real_addresses(object_file):
    """By each kernel's name, from the structs of src/cuda/image.h."""
    whole = Path(object_file).read_bytes()
    image = whole[whole.index(b"FerryCU\0"):]
    start, count = struct.unpack_from("QQ", image, 40)
    kernels = struct.iter_unpack("8xQ84x?3x", image[start:start + 104 * count])
    return {image[name:image.index(0, name)].decode(): needs for name, needs in kernels}


def test_an_address_that_leaves_a_kernel_is_the_hosts():
    escapes = ["((span *)out)->begin = p; ((span *)out)->end = p + 1;", "*out = (word)p - n;",
               "((span *)out)->begin = array; ((span *)out)->end = array + 2;", "*out = (word)array;",
               "atomicCAS(out, 0, (word)p);", "atomicMax(out, (word)(p + n) & ~3ull);", 'printf("%p", p);',
               "__shared__ word kept[2]; kept[n] = (word)p; __syncthreads(); *out = kept[0];",
               "*out = __shfl_sync(1, (word)p, 0);"]
    stays = ["*out = p + n - (int *)out;", "*out = (word)p % 16 + ((word)p & 3) + ((word)p < (word)out);",
             "*out = __match_any_sync(1, (word)p);", 'printf("%s", n ? "yes" : "no");',
             "atomicCAS((unsigned short *)p, 0, 1);"]
    head = "typedef unsigned long long word;\nstruct __align__(16) span { int *begin, *end; };\n__device__ int array[2];\n"
    bodies = escapes + stays
    kernels = [f"__global__ void k{i}(word *out, int *p, int n) {{ {body} }}\n" for i, body in enumerate(bodies)]
    write(all_cu=head + "".join(kernels),
          run_cu=head + kernels[0] + kernels[2] +
          "int main() { span *s; int *p, *a; cudaMallocManaged(&s, 32); cudaMallocManaged(&p, 8);\n"
          "    k0<<<1, 1>>>((word *)s, p, 0); k2<<<1, 1>>>((word *)(s + 1), p, 0); cudaDeviceSynchronize();\n"
          '    cudaGetSymbolAddress((void **)&a, array); printf("%td %td", s[0].end - p, s[1].end - a); }\n')
    cc("-c all.cu")
    needs = need_real_addresses("all.o")
    for i, body in enumerate(bodies):
        assert needs[f"k{i}_cu"] == (body in escapes), body
    cc("run.cu")
    assert call("./a.out", FERRY_DISCRETE="1") == "1 2"


def test_threads_may_have_large_arrays_and_count_from_one():
    write(a_cu="template <int n> __global__ void last(int *from_one) { int own[n];\n"
          "    for (int i = 0; i < n; i++) own[i] = i + threadIdx.x;\n"
          "    __syncthreads(); atomicMax(from_one + 1, own[n - blockDim.x + threadIdx.x]); }\n"
          "int main() { int *x, *y; cudaMalloc(&x, 4); cudaMemset(x, 0, 4); cudaMallocManaged(&y, 8); *y = 0;\n"
          "    last<16384><<<1, 256>>>(x - 1); last<16384><<<1, 256>>>(y - 1); last<131073><<<1, 256>>>(y - 1);\n"
          '    cudaMemcpy(y + 1, x, 4, cudaMemcpyDefault); printf("%d %d", y[0], y[1]); }\n')
    cc("a.cu")
    assert call("./a.out", says=["a.cu:5: ", "524292 bytes of arrays"]) == "16638 16638"


def test_a_shifted_pointer_is_right_under_a_limit_on_addresses():
    write(a_cu="__global__ void set(int *x, long first) { x[first] = 7; }\n"
          "int main() { int *x, *y; cudaMallocManaged(&x, 8); cudaMallocManaged(&y, 8); *y = 0;\n"
          '    set<<<1, 1>>>(y - (y - x), y - x); cudaDeviceSynchronize(); printf("%d", *y); }\n')
    cc("a.cu")
    assert call("sh", "-c", "ulimit -v 200000000 && ./a.out", FERRY_DISCRETE="1") == "7"


def test_a_copy_on_the_default_stream_is_ordered_with_both_devices():
    write(a_cu="#include <unistd.h>\n"
          "void set_late(int device, int *x, int byte) { cudaSetDevice(device);\n"
          "    cudaLaunchHostFunc(0, [](void *) { usleep(30000); }, 0); cudaMemset(x, byte, 1); }\n"
          'void show(int device, int *x) { char c; cudaSetDevice(device); cudaMemcpy(&c, x, 1, cudaMemcpyDefault); printf("%d", c); }\n'
          "int main() { int *x, *y, count; cudaGetDeviceCount(&count); if (count < 2) return 0;\n"
          "    cudaMalloc(&x, 4); cudaSetDevice(1); cudaMalloc(&y, 4);\n"
          "    set_late(1, y, 1); cudaSetDevice(0); cudaMemcpy(x, y, 1, cudaMemcpyDeviceToDevice); show(0, x);\n"
          "    set_late(0, x, 2); cudaMemcpyPeerAsync(y, 1, x, 0, 1); show(1, y);\n"
          "    set_late(1, y, 3); show(0, y); }\n")
    cc("a.cu")
    shown = call("./a.out", POCL_DEVICES="pthread pthread")
    if not shown:
        raise Skip("there is only one device")
    assert shown == "123"


def test_the_host_may_write_a_registered_source_while_a_kernel_holds_its_copy_back():
    write(a_cu="__global__ void hold(volatile int *go) { while (!*go) {} }\n"
          "int main() { int *go, *x, *source = new int(1), can; cudaMallocHost(&go, 4); cudaMalloc(&x, 4);\n"
          "    cudaDeviceGetAttribute(&can, cudaDevAttrConcurrentManagedAccess, 0); if (!can) return 0;\n"
          "    *go = 0; cudaHostRegister(source, 4, 0); hold<<<1, 1>>>(go); cudaMemcpyAsync(x, source, 4, cudaMemcpyDefault);\n"
          '    *source = 7; *(volatile int *)go = 1; cudaMemcpy(go, x, 4, cudaMemcpyDefault); printf("%d", *go); }\n')
    cc("a.cu")
    shown = call("./a.out")
    if not shown:
        raise Skip("the host cannot signal a running kernel")
    assert shown == "7"


def test_a_function_may_forget_a_result_that_nobody_reads():
    write(a_cu="__host__ __device__ int add(int *x, int y) { *x += y; }\n"
          "__global__ void twice(int *x) { add(x, 1); add(x, 10); }\n"
          "int main() { int *x; cudaMallocManaged(&x, 4); *x = 0; add(x, 100); twice<<<1, 1>>>(x);\n"
          '    cudaDeviceSynchronize(); printf("%d", *x); }\n')
    cc("a.cu", says=["a.cu:1:", "does not return a value"])
    assert call("./a.out") == "111"


def test_a_file_as_an_editor_on_windows_saves_it_builds():
    write(launch_h="#define LAUNCH(x) add<int> << < 1, 1 >> > (x, 100)\r\n")
    Path("a.cu").write_bytes(
        b'\xef\xbb\xbf#include "launch.h"\r\n#include <vector>\r\n'
        b"template <class T> __global__ void add(T *x, T y) {\r\n#if __CUDA_ARCH__ == 860\r\n*x += y;\r\n#endif\r\n}\r\n"
        b"int main() { int *x, y = 0; std::vector<std::vector<std::vector<int>> > unused; cudaMalloc(&x, 4); cudaMemset(x, 0, 4);\r\n"
        b"    add << <1, 1 >> >(x, 1); add<int> < < <1,\r\n 1> > >(x, 10); LAUNCH(x); add<<<1, 1>> >(x, 1000);\r\n"
        b'    cudaMemcpy(&y, x, 4, cudaMemcpyDeviceToHost); printf("<< < %d", y); }\r\n')
    cc("a.cu -gencode arch=compute_86,code=sm_86 -gencode arch=compute_52,code=sm_52")
    assert call("./a.out") == "<< < 1111"


def test_macros_from_the_command_line_reach_both_sides():
    os.mkdir("own")
    Path("own/folder.h").write_text("#define FOLDER 1\n")
    write(config_h="#define CONFIG 1\n",
          a_cu="#include <folder.h>\ntemplate <class, class> struct two {};\ntwo<TYPES> pair;\nconstexpr int list[] = LIST, bare[] = {BARE}, escaped[] = {ESCAPED};\n"
          "static_assert(A == 1 && B == 2 && C && D && E == 3 && SUM(1, 2) == 3 && list[1] + bare[1] + escaped[1] == 6);\n"
          'static_assert(sizeof TEXT == 7 && sizeof QUOTED == 2 && CONFIG && FOLDER && APART == 4 && PASSED);\n')
    cc(r'-c a.cu -DA=1,B=2,C -DD,E=3 -DSUM(x,y)=x+y -DLIST={1,B} -DBARE=1,2 -DESCAPED=1\,B -DTYPES=int,float -DTEXT="a,b=\"\n" '
       r'-DQUOTED=\"a\" -Xcompiler -include,config.h,-isystem -Xcompiler own,-D,APART=4 -Xcompiler -Wp,-DPASSED')
    cc("a.cu -Xcompiler -include", code=2, says=["-include needs a value"])


def test_the_headers_that_nvcc_includes_need_no_include():
    write(a_cu='int main() { return isdigit(INT_MAX > time(0)) + atoi("1") + strlen("") + (int)sqrt(4.0); }\n')
    cc("-c a.cu")


def test_openmp_works_on_the_host():
    if not list(Path("/usr/lib/llvm-19").glob("lib/clang/*/include/omp.h")):
        raise Skip("libomp-19-dev is not installed")
    write(a_cu="#ifdef _OPENMP\n#include <omp.h>\n#endif\nint main() { int threads = 0;\n"
          "#pragma omp parallel num_threads(3)\n#pragma omp master\n"
          '    threads = omp_get_num_threads();\n    printf("%d", threads); }\n')
    cc("-Xcompiler -fopenmp a.cu")
    assert call("./a.out") == "3"


def test_the_opencl_that_it_writes_builds():
    write(a_cu="template <class T> __global__ void twice(T *x) { x[threadIdx.x] *= 2; }\n"
          "template __global__ void twice(float *);\n")
    cc("--opencl a.cu")
    assert "twice_cu" in call(FERRY, "build", "a.cl")


def test_check_mode_names_the_lines_of_a_race():
    write(a_cu="__global__ void set(int *x) { *x = 1; }\n"
          "int main() { int *x, y; cudaStream_t s; cudaMalloc(&x, 4); cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);\n"
          "    set<<<1, 1, 0, s>>>(x);\n"
          "    return cudaMemcpy(&y, x, 4, cudaMemcpyDeviceToHost) == cudaErrorIllegalAddress; }\n")
    cc("a.cu")
    call("./a.out", code=1, says=["a.cu:4: a race", "a.cu:3"], FERRY_CHECK="1")
    call("./a.out", says=["a.cu:2: ", "cudaErrorNoDevice"], FERRY_DEVICE="no such device")


def test_what_is_not_supported_stops_the_build_with_its_line_and_a_way_round():
    for header, instead in [("thrust/sort.h", "ferry_sort"), ("cub/cub.cuh", "cooperative groups"),
                            ("cublas_v2.h", "ferry_gemm"), ("cuda_gl_interop.h", "cudaMemcpy")]:
        write(a_cpp=f"\n#include <{header}>\n")
        cc("-c a.cpp", code=1, says=["a.cpp:2:10: fatal error: Ferry has no", instead])
    write(a_cu="#include <cooperative_groups.h>\n__managed__ int x;\ntexture<float> t;\n"
          "__global__ void k() { cooperative_groups::this_grid().sync(); }\n")
    cc("-c a.cu", code=1, says=["a.cu:2:1: error: Ferry has no __managed__", "a.cu:3:1: error: Ferry", "cudaCreateTextureObject", "Split the kernel"])
    write(a_cu="#include <curand_kernel.h>\n")
    cc("-c a.cu", code=1, says=["a.cu:1:10: fatal error: Ferry has no cuRAND"])
    write(a_cu="__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }\n")
    cc("-c a.cu", code=1, says=["a.cu:2:", "dynamic parallelism"])
    write(a_cu="__global__ void k(long double *x, double *y)\n{ *y = x[1]; }\n")
    cc("-c a.cu", code=1, says=["a.cu:2:", "no long double. Use double"])
    assert not os.path.exists("a.o")


def test_a_launch_that_the_two_sides_see_differently_stops_the_build():
    head = ("template <class F> __global__ void run(int, F f) { f(); }\n"
            "template <class F> void launch(F f) { run<<<1, 1>>>(0, f); }\n"
            "struct counted { int n; counted(); __host__ __device__ counted(const counted &); };\n"
            "void f(int *x, int y, float z, counted c) {\n")
    on_device = "\n#ifdef __CUDA_ARCH__\n%s\n#endif\n"
    on_host = on_device.replace("ifdef", "ifndef")
    for body, line, words in [
        ("launch([=] __device__ {" + on_device % "*x = y;" + "*x = 1; });", 5, "captures other variables"),
        ("launch([=] __device__ {" + on_device % "x[0] = z;" + "x[y] = z + c.n; });", 5, "captures other variables"),
        (on_host % "[] {}();" + "launch([=] __device__ { *x = 1; }); launch([=] __device__ { *x = 2; });", 9, "other lambdas"),
        ("struct s {" + on_device % "int a;" + "int b; __device__ void operator()() {} }; run<<<1, 1>>>(0, s{});", 9,
         "8 bytes on the device and 4 on the host"),
    ]:
        write(a_cu=head + body + "}\n")
        cc("-c a.cu", code=1, says=[f"a.cu:{line}: error: ", words, "__CUDA_ARCH__"])
    write(a_cu=head + "struct s { int a;" + on_host % "int b;" + "__device__ void operator()() {} }; launch(s{});\n"
          "launch([x, y] __device__ {" + on_device % "*x = y;" + "});" + on_host % "[] {}();" + "}\n")
    cc("-w -c a.cu")


def test_mistakes_on_the_command_line_are_named_and_lose_nothing():
    write(a_cu="int main() {}\n", b_cu="", notes_txt="", loop_txt="--options-file loop.txt")
    for words, message in [("", "no input file"), ("--frobnicate a.cu", "unknown option '--frobnicate'"),
                           ("a.cu -o", "-o needs a value"), ("-ptx a.cu", "--opencl"), ("a.cu -o ./a.cu", "overwritten"),
                           ("-c a.cu b.cu -o a.o", "-o names one file"), ("notes.txt", "-x cu"),
                           ("-rdc=yes a.cu", "true or false"), ("--options-file loop.txt", "names itself")]:
        cc(words, code=2, says=[message])
    cc("missing.cu", code=1, says=["cannot read missing.cu"])
    cc("a.cu", code=1, says=["cannot run /no/clang"], FERRY_CLANG="/no/clang")
    assert Path("a.cu").read_text() == "int main() {}\n"


run_cases(globals())
