"""Launches checked without their inputs, and remedies in the words of a kernel's owner."""

import csv
import io
import json

import pytest
from harness import flowing, run, run_json, shared

HEADER = ["Kernel", "Calls", "Avg time (us)", "Grid", "Block", "Regs", "Static smem", "Dynamic smem"]


def audit_of(rows, *flags, device="h100", status=0):
    text = io.StringIO()
    csv.writer(text).writerows([HEADER, *rows])
    return run_json("audit", "-", "-d", device, *flags, stdin=text.getvalue(), status=status)


def row(kernel, grid, block, regs=32, smem=0, us=200):
    return [kernel, 1, us, grid, block, regs, 0, smem]


def spelt(shape):
    return "x".join(map(str, shape))


REDUCE = "void at::native::reduce_kernel<{}, {}, at::native::ReduceOp<float>>(R)"
CAT = "void at::native::CatArrayBatchedCopy{}<OpaqueType<4u>, unsigned int, 1, 128, 1>(char*)"
RAJA = "void RAJA::policy::cuda::impl::forallp_cuda_kernel<P<RAJA::cuda::IndexGlobal<(RAJA::named_dim)0, {}, 0>>>(B)"
AMREX = "void amrex::launch_global<{0}, amrex::ParallelFor<{0}, f()::{{lambda(int)#1}}>()::{{lambda()#1}}>(L)"
ROWS = [f"--row-length {length}" for length in (4, 20, 132, 1000, 5000, 300000)]

KERNELS = [
    ("pytorch-elementwise", "void at::native::vectorized_elementwise_kernel<4, F, std::array<char*, 2ul>>(int)", [""]),
    ("pytorch-reduce", REDUCE.format(512, 1), ["", *ROWS, *(f"{r} --outer --output-vector 1" for r in ROWS)]),
    ("pytorch-random", "void at::native::distribution_elementwise_grid_stride_kernel<float, 4>(int)", [""]),
    ("pytorch-multi-tensor", "void at::native::multi_tensor_apply_kernel<M<1>>(M<1>)", ["", "--cuda-13"]),
    ("pytorch-cat", CAT.format("_vectorized"), ["--tensors 3"]),
    ("pytorch-cat", CAT.format(""), ["--tensors 3 --load-bytes 0"]),
    ("pytorch-layer-norm", "void vectorized_layer_norm_kernel<float>(int)", [f"{r} --drops-warps" for r in ROWS]),
    ("pytorch-gather", "void at::native::vectorized_gather_kernel<16, long>(char*)", ROWS),
    ("pytorch-index", "void at::native::index_elementwise_kernel<128, 4, F>(long, F)", [""]),
    ("inductor-pointwise", "triton_poi_fused_add_0", [f"--candidate {n}" for n in (1, 2, 3)]),
    ("vllm-rms-norm", "void vllm::rms_norm_kernel<float, 4, 2>(float*)", ROWS),
    ("ggml-mat-vec", "void mul_mat_vec_q<(ggml_type)2, 5, false, false>(void const*)", ["--columns 5"]),
    ("ggml-rms-norm", "void rms_norm_f32<1024, true, false>(float const*)", ["--row-length 4096"]),
    ("ggml-quantize", "quantize_q8_1(float const*)", ["", "--row-length 4096"]),
    ("ggml-rope", "void rope_neox<true, false, float>(float const*)", ROWS),
    ("amrex-for", AMREX.format(256), [""]),
]


@pytest.mark.parametrize("device", ["h100", "mi300x"])
@pytest.mark.parametrize(("rule", "kernel", "variants"), KERNELS)
def test_whatever_a_rule_gives_passes_without_its_inputs_and_a_larger_block_does_not(rule, kernel, variants, device):
    lengths = ",".join(str(round(3 * 1.7**power)) for power in range(33))
    shapes = set()
    for flags in variants:
        results = run_json("heuristic", rule, "-d", device, "--length", lengths, *flags.split(), status=(0, 1))
        shapes |= {(spelt(result["grid"]), tuple(result["block"])) for result in results["results"]}
    replay = audit_of([row(kernel, grid, spelt(block)) for grid, block in shapes], device=device)["replay"]
    assert replay["checked"] == replay["matched"] == replay["without_inputs"] == len(shapes)

    flat = [(grid, block) for grid, block in shapes if rule != "pytorch-reduce" or grid.split("x")[1] == "1"]
    replay = audit_of([row(kernel, grid, spelt((*block[:2], 3))) for grid, block in flat], device=device)["replay"]
    assert (replay["checked"], replay["matched"]) == (len(flat), 0)


@pytest.mark.parametrize(
    ("kernel", "grid", "block", "field"),
    [
        ("void at::native::multi_tensor_apply_kernel<M<1>>(M<1>)", 2241, 512, "grid.x"),
        ("void at::native::distribution_elementwise_grid_stride_kernel<float, 4>(int)", 1057, 256, "grid.x"),
        (CAT.format(""), "216x2", 512, "grid.x"),
        (REDUCE.format(512, 1), 100, "32x4", "block.y"),
        ("void at::native::vectorized_gather_kernel<16, long>(char*)", "8x2", 128, "block.x"),
        ("void rms_norm_f32<1024, true, false>(float const*)", 8, 256, "block.x"),
        (RAJA.format(128), 100, 256, "block.x"),
    ],
)
def test_a_launch_that_no_input_gives_is_a_note_and_no_finding(kernel, grid, block, field):
    audit = audit_of([row(kernel, grid, block)])
    assert field in {mismatch["field"] for mismatch in audit["replay"]["mismatches"]}
    assert any("gives for no input" in note for note in audit["inputs"][0]["notes"])
    assert "replay_mismatch" not in {finding["id"] for finding in audit["findings"]}


def test_without_a_vendor_a_launch_is_not_held_against_cudas_rule():
    table = 'Kernel,Grid,Block\n"void at::native::vectorized_elementwise_kernel<4, F>(int)",10,256\n'
    assert run_json("audit", "-", stdin=table)["replay"]["checked"] == 0
    assert "1 by their shape alone" in flowing(run("audit", "-", "-d", "mi300x", stdin=table).stdout)


MODERN = [
    "nvidia/kineto/b200-eager.json.gz",
    "nvidia/kineto/b300-moe.json.gz",
    "nvidia/kineto/h100-qwen.json.gz",
    "nvidia/kineto/h100-square.json",
    "nvidia/nsys-sqlite/h100-2gpu-trimmed-by-author.sqlite",
    "amd/pytorch/mi300x-bert.json",
    "amd/pytorch/mi300x-replay.json",
    "amd/pytorch/mi300x-triton.json",
    "amd/pytorch/mi300x-vllm-graph.json",
    "amd/rocpd/mi300x-gemm.db",
    "amd/rocpd/r9700-llamacpp.db",
]


def test_most_launches_of_modern_traces_are_checked():
    audit = run_json("audit", *(shared(f"corpus/{name}") for name in MODERN))
    assert audit["replay"]["checked"] > 0.6 * audit["launch_count"]
    assert audit["replay"]["checked"] - audit["replay"]["without_inputs"] > 0.055 * audit["launch_count"]


def test_no_real_launch_is_a_mismatch():
    files = [path for vendor in ("amd", "nvidia") for path in shared(f"corpus/{vendor}").glob("*/*")]
    done = [run("audit", path, "--format", "json", status=(0, 2)) for path in files]
    replays = [json.loads(one.stdout)["replay"] for one in done if one.returncode == 0]
    assert sum(replay["checked"] for replay in replays) > 5000
    assert [replay["mismatches"] for replay in replays if replay["checked"] != replay["matched"]] == []


@pytest.mark.parametrize(
    ("launch", "library", "words"),
    [
        (row("_fwd_kernel", 65536, 32), "Triton", "num_warps="),
        (row("_fwd_kernel", 8, 128), "Triton", "BLOCK sizes"),
        (row("_fwd_kernel", 65536, 128, smem=77000), "Triton", "num_stages"),
        (row("_fwd_kernel", 65536, 128, regs=168 + 2), "Triton", "maxnreg=168"),
        (row("triton_red_fused_sum_0", 65536, 32), "TorchInductor", "COORDINATE_DESCENT_TUNING=1"),
        (row("__omp_offloading_30_7_main_l20", 1, 128), "OpenMP offload", "teams distribute"),
        (row("nvkernel_main_F1L21_2", 65536, 32), "OpenMP offload", "thread_limit("),
        (row("main_45_gpu", 65536, 32), "OpenACC", "vector_length("),
        (row("main_45_gpu", 1, 128), "OpenACC", "collapse"),
        (row("void Kokkos::Impl::cuda_parallel_launch_local_memory<F>(F)", 65536, 32), "Kokkos", "LaunchBounds<"),
        (row(RAJA.format(32), 65536, 32), "RAJA", "cuda_exec<"),
        (row(AMREX.format(256), 16, 256), "AMReX", "max_grid_size"),
        (row("void pairwiseSimpleShaped<float, Add>(void const*)", 256, 256), "ND4J", "PAIRWISE_TRANSFORMS=1056"),
        (row("void scalarSimpleShaped<float, Add>(void const*)", 256, 512), "ND4J", "GRID_SIZE_SCALAR_SCAN=528"),
    ],
)
def test_a_remedy_speaks_its_owners_language(launch, library, words):
    (finding,) = audit_of([launch])["findings"]
    assert (finding["library"], finding["better"]) == (library, None)
    assert words in finding["remedy"]
    assert finding["stake_ns"] > 0


def test_a_triton_kernel_that_cannot_launch_is_told_of_num_stages():
    (finding,) = audit_of([row("_attn_fwd", 4096, 128, smem=200000)], "--on", "rtx4090", status=(0, 1))["findings"]
    assert (finding["id"], finding["severity"]) == ("failed_launch", "error")
    assert "num_stages" in finding["remedy"]


@pytest.mark.parametrize(
    "kernel",
    [
        "void cub::DeviceRadixSortSingleTileKernel<P>(int*)",
        "void cudnn::bn_fw_tr_1C11_kernel_NCHW<float>(float*)",
        "void splitKreduce_kernel<float>(float*)",
        "void at::native::sbtopk::gatherTopK<float>(float*)",
        "void transformStrictSimple<float, Tanh>(void const*)",
        "main_53_gpu__red",
    ],
)
def test_the_same_launch_warns_only_where_the_user_can_act(kernel):
    assert "warning" in {
        finding["severity"] for finding in audit_of([row("mine(float*)", 16, 16, smem=64)])["findings"]
    }
    (finding,) = audit_of([row(kernel, 16, 16, smem=64)], "--fail-on", "warning")["findings"]
    assert (finding["severity"], finding["stake_ns"], finding["better"]) == ("info", 0, None)
    assert finding["remedy"].startswith("nothing")


def test_inductors_trace_is_told_num_warps_and_no_other_grid():
    findings = run_json("audit", shared("traces/inductor.json"), "--ignore", "gpu_idle")["findings"]
    assert {finding["library"] for finding in findings} == {"Triton", "TorchInductor"}
    for finding in findings:
        assert "num_warps" in finding["remedy"] and finding["better"] is None


def labelled_findings(labels):
    with shared("cases/findings.tsv").open(newline="") as file:
        cases = [case for case in csv.DictReader(file, delimiter="\t") if case["label"] in labels]
    audits = {name: run_json("audit", shared(f"corpus/{name}")) for name in {case["file"] for case in cases}}
    for case in cases:
        found = audits[case["file"]]["findings"]
        yield case, [f for f in found if f["id"] == case["finding"] and case["kernel"] in (f["kernel"] or "")]


def test_real_findings_that_leave_nothing_to_do_are_no_warnings():
    seen = 0
    for case, findings in labelled_findings({"not_actionable", "misleading"}):
        # Longer rows of the same ND4J kernel can be mended by a setting.
        findings = [f for f in findings if "rows of 256" not in f["message"]]
        if case["label"] == "not_actionable" or any(finding["library"] for finding in findings):
            seen += len(findings)
            assert not [f for f in findings if f["severity"] != "info" or f["better"]], case
    assert seen > 20


def test_real_findings_that_a_librarys_user_can_act_on_keep_their_remedy():
    found = [(case, f[0]) for case, f in labelled_findings({"actionable"}) if f and f[0]["library"]]
    assert len(found) >= 10
    for case, finding in found:
        assert finding["better"] or not finding["remedy"].startswith("nothing"), case
    assert any("teams distribute" in (f["remedy"] or "") and f["severity"] == "warning" for _, f in found)
