"""Source as projects have it, through the real compilers."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, flowing, run, run_json, shared, tool

NO_NVRTC = {"LAUNCHFIT_NVRTC": "/dev/null/none"}
NO_TOOLKIT = {"LAUNCHFIT_CUDA_BIN": "/dev/null/none"}
either_compiler = pytest.mark.parametrize("env", [NO_TOOLKIT, NO_NVRTC], ids=["nvrtc", "nvcc"])


def tile(size, name="tile"):
    """A kernel whose shared memory, four bytes for each of `size`, shows what it was compiled with."""
    return (
        f"__global__ void {name}(float *p, int step) {{ __shared__ float t[{size}];"
        " t[threadIdx.x] = p[threadIdx.x * step]; __syncthreads(); p[threadIdx.x] = t[step]; }\n"
    )


HUNGRY = """
__global__ void hungry(const float *in, float *out, int n)
{
    float v[56];
    _Pragma("unroll") for (int k = 0; k < 56; k++) v[k] = in[k * n + threadIdx.x];
    for (int r = 0; r < n; r++)
        _Pragma("unroll") for (int k = 0; k < 56; k++) v[k] = v[k] * v[(k + 7) % 56] + v[(k + 13) % 56];
    _Pragma("unroll") for (int k = 0; k < 56; k++) out[k * n + threadIdx.x] = v[k];
}
"""
OLD_PROGRAM = """
#include <stdio.h>
#include <cutil_inline.h>
#include "timing.h"
#include "sizes.h"
texture<float, 1> table;
Timer *step;
__global__ void lookup(float *p) { p[0] = tex1Dfetch(table, 0); }
KERNEL
static void report(Timer *timer) { printf("%f", timer->seconds()); }
int main(int argc, char **argv)
{
#ifdef TIMING
    if (argc > 1) {
#else
    if (argc > 2) {
#endif
        CUT_SAFE_CALL(cutCreateTimer(&step));
    }
    tile<<<1, 64>>>(0, 1);
    cudaThreadSynchronize();
    report(step);
}
""".replace("KERNEL", tile("Sizes::width"))
SIZES = """#pragma once
struct Sizes {
    static constexpr int width = 96;
    void print() const { cutilPrint(width); }
    void save(Archive &archive);
};
"""
HIP_PROGRAM = """
#include <hip/hip_runtime.h>
#include <iostream>
#include <vector>
template <int N> __global__ void sum(float *p)
{
    __shared__ float t[N];
    t[hipThreadIdx_x] = fminf(__shfl_down(p[hipThreadIdx_x], 1), FLT_MAX);
    __syncthreads();
    p[hipThreadIdx_x] = t[N - 1 - hipThreadIdx_x];
}
int main()
{
    std::vector<float> host(128);
    float *p;
    if (hipMalloc(&p, 512) != hipSuccess)
        std::cerr << hipGetErrorString(hipGetLastError());
    hipLaunchKernelGGL(HIP_KERNEL_NAME(sum<128>), dim3(1), dim3(128), 0, 0, p);
    hipMemcpy(host.data(), p, 512, hipMemcpyDeviceToHost);
}
""".replace("#include <vector>", "#include <vector>\n#include <cfloat>")


@pytest.fixture(autouse=True)
def toolkit():
    return Path(tool("nvcc")).resolve().parents[1]


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text if isinstance(text, str) else json.dumps(text, indent=1))
        return path

    return write_file


def inspect(*args, device="a100", **options):
    return run_json("inspect", *args, "-d", device, **options)


def floats(*args, **options):
    (kernel,) = inspect(*args, **options)["kernels"]
    return kernel["static_smem"] // 4


def advise(*args, device="a100", **options):
    return run_json("advise", *args, "-d", device, status=(0, 1), **options)["results"]


def refusal(*args, **options):
    return run("inspect", *args, "-d", "a100", status=2, **options).stderr


def listed(message):
    return re.findall(r"^  \|   (.*)", message, re.M)


def test_hip_with_host_calls_serves_both_vendors():
    nvidia, amd = advise(shared("safety/host_api.hip"), "--arg", "w=4096", "--work", "4096x4096", device="h100,mi210")
    assert [result["kernel"]["resources_from"] for result in (nvidia, amd)] == ["nvcc for sm_90", "hipRTC for gfx90a"]
    assert nvidia["kernel"]["static_smem"] == amd["kernel"]["static_smem"] == 16 * 17 * 4
    assert re.search(r'left out, in run\. .*host_api.hip\(10\).*"hipMalloc"', nvidia["kernel"]["notes"][0])


def test_a_launch_among_broken_host_code_still_instantiates(write):
    report = inspect(write("sum.hip", HIP_PROGRAM), device="a100,mi210")
    assert [(kernel["name"], kernel["arch"], kernel["static_smem"]) for kernel in report["kernels"]] == [
        ("void sum<128>(float*)", "sm_80", 512),
        ("void sum<128>(float*)", "gfx90a", 512),
    ]
    assert [part["unusable_modules"] for part in report["summary"]] == [0, 0]


@pytest.mark.parametrize("name", ["wide", "put<float4>", "forall<run::{lambda#2}>"])
def test_amd_finds_a_kernel_that_hip_spells_otherwise(write, name):
    body = "{ __shared__ float t[40]; t[threadIdx.x] = 1; __syncthreads(); out[0] = t[1]; }"
    source = write(
        "k.hip",
        f"__global__ void wide(float *out, float4 v, dim3 d) {body}\n"
        f"template <class T> __global__ void put(float *out, T v) {body}\n"
        "template <class F> __global__ void forall(F f) { f(); }\n"
        "void run(float *out)\n{\n    hipMalloc(&out, 4);\n    forall<<<1, 1>>>([=] __device__() { out[0] = 0; });\n"
        f"    forall<<<1, 1>>>([=] __device__() {body});\n}}\n",
    )
    kernel = advise(source, "--kernel", name, device="mi210")[0]["kernel"]
    assert (kernel["resources_from"], kernel["static_smem"]) == ("hipRTC for gfx90a", 160), kernel["notes"]


def test_amd_gets_an_instance_that_the_file_lacks(write):
    (result,) = advise(write("sum.hip", HIP_PROGRAM), "--kernel", "sum<64>", device="mi210")
    assert (result["kernel"]["resources_from"], result["kernel"]["static_smem"]) == ("hipRTC for gfx90a", 256)


@either_compiler
def test_what_no_longer_compiles_is_left_out_and_named(write, env):
    header, source = write("sizes.h", SIZES), write("old.cu", OLD_PROGRAM)
    report = inspect(source, "-k", "tile", env=env)
    assert [kernel["static_smem"] for kernel in report["kernels"]] == [96 * 4]
    headers, code = (note for note in report["notes"] if "left out" in note)
    assert headers.endswith("cutil_inline.h and timing.h.")
    names = set(re.split(", | and ", re.search(r"left out, in (.*?)\. The first", code)[1]))
    assert names == {"print", "save", "table", "step", "lookup", "report", "main"}
    assert (header.read_text(), source.read_text()) == (SIZES, OLD_PROGRAM)


def test_a_kernel_that_needs_what_is_broken_gets_the_cause(write):
    write("sizes.h", SIZES)
    for flags in (["-k", "lookup"], []):
        assert "old.cu(6): error: texture is not a template" in refusal(write("old.cu", OLD_PROGRAM), *flags)


def test_register_caps_are_tried_on_what_is_left(write):
    source = write("hungry.cu", HUNGRY + "int main() { cudaThreadSynchronize(); }")
    trials = advise(source, "--block", "256", "--work", "256", "--try-regs")[0]["register_trials"]["trials"]
    assert (trials[-1]["regs"], trials[-1]["spill_stores"] > 0) == (32, True)


BROKEN_HOST = "int main() { cudaThreadSynchronize(); }\n"
CALLER = "__global__ void k(float *p) { p[0] = f(p[1]); }\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("__global__ void k(float *p)\n{\n    p[0] = oops;\n}\n", 3),
        ("__global__ void k(float *p) { p[0] = oops; } void g() { gone(); }\n", 1),
        ("#define KERNEL __global__ void\nKERNEL k(float *p)\n{\n    oops(p);\n}\n", 4),
        ("__device__ double f(double x) { return 1; }\n__device__ float f(float x) { return oops; }\n" + CALLER, 2),
        ("__device__ double f(double x) { return 1; }\nMY_DEVICE float f(float x) { return 2; }\n" + CALLER, 2),
        ("constexpr int f(double) { return 1; }\nconstexpr int f(float) { return oops; }\n" + CALLER, 2),
        (
            "template <class T> struct Size { enum { n = 1 }; };\n"
            "template <> struct Size<float> { enum { n = oops }; };\n" + tile("Size<float>::n", "k"),
            2,
        ),
        ("const int n = 32;\nnamespace inner {\nconst int n = oops;\n" + tile("n", "k") + "}\n", 3),
        (
            "struct V { float x; __device__ operator float() const { return x; } };\n"
            "__device__ float operator+(V a, V b) { return oops; }\n"
            "__global__ void k(V *v, float *p) { *p = v[0] + v[1]; }\n",
            2,
        ),
        (
            "template <class F> __global__ void k(F f) { f(); }\nvoid g(int *p)\n{\n"
            "    k<<<1, 1>>>([=] __device__() {\n        *p = oops;\n    });\n}\n",
            5,
        ),
        (
            "template <class F> __global__ void k(F f) { f.go(); }\n"
            "struct Job { __device__ void go() { oops(); } };\nvoid g() { k<<<1, 1>>>(Job{}); }\n",
            2,
        ),
    ],
    ids=[
        "kernel",
        "one-line",
        "macro",
        "overload",
        "unknown-macro",
        "constexpr",
        "specialisation",
        "shadow",
        "operator",
        "lambda",
        "functor",
    ],
)
def test_a_mistake_in_device_code_is_never_left_out(write, text, line):
    source = write("typo.cu", text + BROKEN_HOST)
    assert f"typo.cu({line}): error" in refusal(source, "-k", "k")


def test_a_mistake_in_a_header_names_the_header(write):
    write("k.cuh", "void g() { gone(); }\n\n__global__ void k(float *p) { *p = oops; }\n")
    assert "k.cuh(3): error" in refusal(write("main.cu", '#include "k.cuh"\n'))


def test_a_launch_goes_with_the_local_that_it_uses(write):
    kernel = "template <int N> " + tile("N")
    host = (
        "const int n = 32;\nvoid g()\n{\n const int n = GONE;\n tile<n><<<1, 1>>>(0, 0);\n tile<64><<<1, 1>>>(0, 0);\n}"
    )
    assert floats(write("local.cu", kernel + host)) == 64


def test_a_lambda_that_goes_with_broken_host_code_is_owned_up_to(write):
    launches = "".join(f"    forall<<<1, 1>>>([=] __device__() {{ *{name} = 1; }});\n" for name in "ab")
    text = "template <class F> __global__ void forall(F f) { f(); }\nvoid run(int *b)\n{\n    int *a = gone();\n"
    report = inspect(write("k.cu", text + launches + "}\n"))
    assert len(report["kernels"]) == 1
    assert any(note.startswith("Lambdas that use that code") for note in report["notes"])


def test_a_missing_header_may_not_decide_a_kernel(write):
    text = '#include "config.h"\n#ifndef WIDE\n#define SIZE 32\n#else\n#define SIZE 64\n#endif\n' + tile("SIZE")
    source = write("k.cu", text + "#ifdef VERBOSE\nvoid say() {}\n#endif\n")
    assert "k.cu:2: the kernel depends on whether WIDE is defined, and config.h" in refusal(source)
    assert (floats(source, "-DWIDE"), floats(source, "--compiler-flag=-UWIDE")) == (64, 32)
    assert floats(write("later.cu", text.replace('#include "config.h"\n', "") + '#include "config.h"\n')) == 32


@either_compiler
def test_a_header_that_the_project_has_once_is_found(write, env):
    write("LICENSE", "")
    write("common/inc/config.h", "#define SIZE 48\n")
    source = write("apps/one/k.cu", "#include <config.h>\n" + tile("SIZE"))
    assert floats(source, env=env) == 48
    assert re.search("config.h in .*common/inc", inspect(source, env=env)["notes"][0])
    write("other/config.h", "#define SIZE 16\n")
    assert "were not found, or do not compile: config.h" in refusal(source, env=env)


@pytest.fixture
def project(write, tmp_path):
    write("my include/a.h", "#define A 2\n")
    write("forced.h", "#define B 3\n")
    write("build/flags.rsp", '-I"../my include" -DC=5\n')
    source = write("src/k.cu", "#include <a.h>\nstatic_assert(__cplusplus > 201703L);\n" + tile("A * B * C * D"))
    words = shlex.split("nvcc --options-file flags.rsp -include ../forced.h -D D=7 -std=gnu++20 -c ../src/k.cu -o k.o")
    return source, {"directory": str(tmp_path / "build"), "file": "../src/k.cu"}, words


@either_compiler
@pytest.mark.parametrize("form", ["command", "arguments"])
def test_flags_come_from_the_compilation_database(write, project, form, env):
    source, entry, words = project
    other = entry | {"file": "../src/other.cu", "command": "nvcc -DD=1"}
    database = write(
        "build/compile_commands.json", [other, entry | {form: " ".join(words) if form == "command" else words}]
    )
    assert floats(source, env=env) == 2 * 3 * 5 * 7
    assert floats(source, "-DD=11", "--compiler-flag=-std=c++20", env=env) == 2 * 3 * 5 * 11
    assert advise(source, env=env)[0]["kernel"]["notes"][0].startswith(
        f"The flags are from {database}: 1 include folder"
    )


def test_the_database_may_be_named_or_turned_off(write, project):
    source, entry, words = project
    database = write("elsewhere/compile_commands.json", [entry | {"arguments": words}])
    assert (
        floats(source, "--compile-commands", database) == floats(source, "--compile-commands", database.parent) == 210
    )
    assert "has no entry for" in refusal(write("lone.cu", tile(8)), "--compile-commands", database)
    write("compile_commands.json", '[\n{"file": "k.cu"}]')
    assert re.search(
        "compile_commands.json:2: an entry needs .* none does without it", refusal(write("lone.cu", tile(8)))
    )
    assert floats(write("lone.cu", tile(8)), "--compile-commands", "none") == 8


def test_a_header_borrows_the_flags_of_its_neighbour(write, project):
    _, entry, words = project
    write("build/compile_commands.json", [entry | {"arguments": words}])
    assert floats(write("src/more.cuh", tile("C * D"))) == 35


def test_the_database_runs_and_writes_nothing(write, tmp_path):
    trap = write("trap", '#!/bin/sh\n: > "$0.ran"\n')
    trap.chmod(0o755)
    words = [trap, "-ccbin", trap, f"--compiler-bindir={trap}", f"-Xcompiler=-wrapper,{trap},-DSIZE=24", "--keep"]
    words += ["-MD", "-MF", tmp_path / "k.d", "-o", tmp_path / "k.o", f"--time={tmp_path}/t.csv", f"-DX=$({trap})"]
    words += [f"-Xptxas=-o,{tmp_path}/p", "--run", "&&", trap]
    write("compile_commands.json", [{"directory": str(tmp_path), "file": "k.cu", "arguments": list(map(str, words))}])
    source = write("k.cu", tile("SIZE"))
    before = set(tmp_path.iterdir())
    assert floats(source, env=NO_NVRTC, cwd=tmp_path) == 24
    assert set(tmp_path.iterdir()) == before


@either_compiler
@pytest.mark.parametrize("flags", ["-maxrregcount=32", "--maxrregcount 40 --use_fast_math", "-Xptxas -maxrregcount=48"])
def test_resources_are_those_of_the_projects_own_command(write, tmp_path, flags, env):
    source = write("k.cu", HUNGRY)
    command = f"nvcc {flags} -arch=sm_80 -cubin -Xptxas -v k.cu"
    write("compile_commands.json", [{"directory": str(tmp_path), "file": "k.cu", "command": command}])
    write("k.log", subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True, text=True).stderr)
    (ours,), (theirs,) = inspect(source, env=env)["kernels"], inspect(tmp_path / "k.log")["kernels"]
    assert [ours[key] for key in ("regs", "spill_stores")] == [theirs[key] for key in ("regs", "spill_stores")]
    assert ours["spill_stores"] > 0


def test_every_listed_name_selects_its_kernel_alone(tmp_path):
    source, built = shared("safety/lambdas.cu"), tmp_path / "lambdas.ptx"
    names = listed(run("advise", source, "-d", "h100", status=2).stderr)
    assert (len(names), names[:3]) == (6, ["smooth", "forall<run::{lambda#1}>", "forall<run::{lambda#2}>"])
    assert "lambda(int)#2" in advise(source, "--kernel", names[2], device="h100")[0]["kernel"]["name"]
    subprocess.run([tool("nvcc"), "--extended-lambda", "-arch=sm_90", "-ptx", source, "-o", built], check=True)
    lists = [names]
    for columns in ("60", "80", "200"):
        rows = run("inspect", built, "-d", "h100", env={"COLUMNS": columns}).stdout.splitlines()
        lists.append([row.split("  ")[0] for row in rows if re.match(r"\S.*  only PTX", row)])
    for names in lists:
        found = [inspect(built, "-k", name, device="h100")["ptx_kernels"] for name in names]
        assert [len(kernels) for kernels in found] == [1] * 6
        chosen = {advise(built, "-k", name, device="h100", env=NO_TOOLKIT)[0]["kernel"]["name"] for name in names}
        assert len(chosen) == 6


def test_overloads_and_namesakes_are_listed_apart(write):
    source = write("k.cu", tile(8, "k") + f"namespace ns {{ {tile(16, 'k')} }} __global__ void k() {{}}")
    assert sorted(listed(run("advise", source, "-d", "a100", status=2).stderr)) == ["k()", "k(float*, int)", "ns::k"]
    rows = re.findall(r"^(\S*k(?: #\w+)?) +\d+ +(\d+)", run("inspect", source, "-d", "a100").stdout, re.M)
    assert sorted(smem for _, smem in rows) == ["0", "32", "64"]
    for name, smem in rows:
        assert advise(source, "-k", name)[0]["kernel"]["static_smem"] == int(smem)


def test_listing_takes_one_compilation(write, tmp_path):
    for name in ("nvcc", "ptxas"):
        write(f"bin/{name}", f'#!/bin/sh\necho {name} "$1" >> {tmp_path}/calls\nexec {tool(name)} "$@"\n').chmod(0o755)
    source = write("k.cu", "".join(tile(8, f"k{i}") for i in range(20)) + "int main() { k1<<<1, 1>>>(0, 0); }")
    message = run(
        "advise", source, "-d", "a100,h100", status=2, env={"LAUNCHFIT_CUDA_BIN": str(tmp_path / "bin")}
    ).stderr
    assert listed(message) == [f"k{i}" for i in range(20)]
    assert [call.split()[0] for call in (tmp_path / "calls").read_text().splitlines() if "--help" not in call] == [
        "nvcc"
    ]


def test_templates_without_an_instance_are_named(write):
    assert "makes any instance: tile." in refusal(write("k.cu", "template <int N> " + tile("N")))


@either_compiler
def test_occupancy_instantiates_and_takes_flags(write, env):
    write("inc/n.h", "#define N 1024\n")
    source = write("k.cu", "#include <n.h>\ntemplate <int K, int L = 2> " + tile("N * M * K * L"))
    flags = ["-k", "tile<1>", "-I", source.parent / "inc", "-DM=5", "--block", "64", "-d", "a100,t4"]
    results = run_json("occupancy", source, *flags, env=env)["results"]
    assert [result["blocks_per_sm"] for result in results] == [4, 1]  # 40 KiB and the reserve in 164, and in 64


def test_inspect_of_source_equals_that_of_its_cubin(tmp_path):
    source, cubin = ROOT / "tests/reference/kernels/resources.cu", tmp_path / "k.cubin"
    subprocess.run([tool("nvcc"), "-cubin", "-arch=sm_90", source, "-o", cubin], check=True)
    keys = ("symbol", "regs", "static_smem", "stack", "launch_bounds", "barriers", "fits")
    ours, theirs = (inspect(path, device="h100", env=NO_NVRTC)["kernels"] for path in (source, cubin))
    assert [[kernel[key] for key in keys] for kernel in ours] == [[kernel[key] for key in keys] for kernel in theirs]
    assert "compiled for sm_80" in flowing(run("inspect", "-", stdin=source.read_text()).stdout)


def test_diff_and_audit_take_source(write):
    old, new = write("old.cu", tile(256)), write("new.cu", tile("SIZE"))
    assert run("diff", old, new, "-d", "a100", "--block", "64", "-DSIZE=256").returncode == 0
    run("diff", old, new, "-d", "a100", "--block", "64", "-DSIZE=8192", status=1)
    table = write("launches.csv", "kernel,block,grid\ntile,64,1000\n")
    (kernel,) = run_json("audit", table, "-d", "a100", "--kernels", new, "-DSIZE=8192")["kernels"]
    assert kernel["static_smem"] == 32768


CACHED_NVRTC = """
#include <stddef.h>
int nvrtcGetProgramLogSize(void *program, size_t *size) { *size = 1; return 0; }
int nvrtcGetProgramLog(void *program, char *log) { *log = 0; return 0; }
"""


def test_resources_do_not_depend_on_a_log_that_a_cache_leaves_out(write, tmp_path, toolkit):
    library, folder = tmp_path / "libnvrtc.so", toolkit / "lib64"
    flags = ["-shared", "-fPIC", "-Wl,--no-as-needed", f"-L{folder}", f"-Wl,-rpath,{folder}", "-lnvrtc", "-o", library]
    subprocess.run([tool("cc"), write("cached.c", CACHED_NVRTC), *flags], check=True)
    source = write("k.cu", HUNGRY + tile(96))
    for name in ("hungry", "tile"):
        fresh = advise(source, "-k", name, env=NO_TOOLKIT)[0]["kernel"]
        cached = advise(source, "-k", name, env=NO_TOOLKIT | {"LAUNCHFIT_NVRTC": str(library)})[0]["kernel"]
        assert fresh["spill_stores"] == 0
        assert cached == fresh | {"spill_stores": None, "spill_loads": None}
    assert cached["static_smem"] == 384


@either_compiler
def test_a_device_such_as_sm_90a_is_compiled_for_as_such(write, tmp_path, env):
    text = "#ifdef __CUDA_ARCH_FEAT_SM90_ALL\n#define SIZE 64\n#else\n#define SIZE 32\n#endif\n"
    source = write("k.cu", text + tile("SIZE"))
    plain, specific = (result["kernel"] for result in advise(source, device="sm_90,sm_90a", env=env))
    assert (plain["static_smem"], specific["static_smem"]) == (128, 256)
    assert specific["resources_from"].endswith("for sm_90a")
    assert floats(source, device="sm_90a", env=env) == 64
    write("compile_commands.json", [{"file": "k.cu", "command": "nvcc -gencode arch=compute_90a,code=sm_90a k.cu"}])
    assert (floats(source, device="h100", env=env), floats(source, device="a100", env=env)) == (64, 32)


@either_compiler
@pytest.mark.parametrize("host", ["", "void g() { gone(); }\n"], ids=["whole", "pruned"])
def test_parameters_of_a_kernel_in_a_header_have_names(write, tmp_path, host, env):
    write("inc/k.cuh", host + "\n" + tile(64))
    write("main.cu", '#include "k.cuh"\n')
    (result,) = advise("main.cu", "-I", "inc", "--arg", "step=3", env=env, cwd=tmp_path)
    assert result["analysis"]["parameter_names"] == ["p", "step"]
    assert result["traits"]["loads"][0]["stride_x"] == 3
    assert result["analysis"]["accesses"][0]["file"].endswith("inc/k.cuh")
