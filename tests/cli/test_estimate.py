"""What an audit puts at stake and offers: against labelled findings, measured sweeps and the limits of counters."""

import functools

import pytest
from harness import run_json, shared

TABLE = "Kernel,Time (us),Grid,Block,Regs,Static smem,Dynamic smem\n"


def findings_of(table, device):
    return run_json("audit", "-", "-d", device, stdin=table)["findings"]


@functools.cache
def corpus(path):
    return run_json("audit", shared(f"corpus/{path}"))


def on_kernel(path, kernel, kind):
    """Each finding with the share of its launch's time that it puts at stake."""
    audit = corpus(path)
    launches = [k for k in audit["kernels"] if kernel in k["name"]]
    assert launches, f"{path} has no {kernel}"
    times = {(k["name"], str(k["grid"]), str(k["block"])): k["total_ns"] for k in launches}
    chosen = [f for f in audit["findings"] if f["id"] == kind and kernel in (f["kernel"] or "")]
    return [
        f | {"share": f["stake_ns"] and f["stake_ns"] / times[f["kernel"], str(f["grid"]), str(f["block"])]}
        for f in chosen
    ]


def labelled(label):
    lines = shared("cases/findings.tsv").read_text().splitlines()[1:]
    return [row[:3] for row in (line.split("\t") for line in lines) if row[3] == label and row[2] != "launch_bound"]


def test_every_actionable_finding_stays():
    rows = labelled("actionable")
    assert len(rows) >= 12
    for path, kernel, kind in rows:
        found = on_kernel(path, kernel, kind) if kernel else [f for f in corpus(path)["findings"] if f["id"] == kind]
        assert found, (path, kernel, kind)


@pytest.mark.parametrize(
    "path, kernel, kind",
    [
        ("nvidia/kineto/b200-eager.json.gz", "finalizeKernelVecLoad", "tail_wave"),
        ("nvidia/kineto/b300-moe.json.gz", "bitonicSortKVInPlace", "partial_warp"),
    ],
)
def test_a_gain_that_cannot_be_had_is_no_finding(path, kernel, kind):
    assert on_kernel(path, kernel, kind) == []


def test_a_launch_without_a_tail_that_is_no_faster_refutes_the_tail():
    tails = on_kernel("nvidia/ncu-gui-csv/v100-block-sweep.csv", "sumKernel", "tail_wave")
    assert [f for f in tails if f["block"][0] == 32 or f["severity"] == "warning"] == []
    tailed = TABLE + "k,100,870,256,32,0,0\n"
    for sibling_us, stays in (55, True), (99, False):
        found = findings_of(tailed + f"k,{sibling_us},864,256,32,0,0\n", "a100")
        assert ("tail_wave" in [f["id"] for f in found]) == stays


def test_misleading_findings_are_mended():
    # DRAM is at 85.6% of its peak.
    for f in on_kernel("nvidia/ncu-gui-csv/h800-softmax-transposed.csv", "Softmax", "register_near_miss"):
        assert f["severity"] == "info" and 0.856 / (1 - f["share"]) < 0.93
    # It moves 1.48 TB/s of the 2.04 that the GPU has.
    for f in on_kernel("nvidia/kineto/a100-train-shapes.json.gz", "AdamFunctor", "tail_wave"):
        assert 1.48 / (1 - f["share"]) < 0.9 * 2.04
    # Blocks of 32 were measured at 3.2 times as fast.
    (f,) = on_kernel("nvidia/ncu-raw-csv/rtx2070super-covar.csv", "covar_kernel", "too_few_blocks")
    assert 1.5 < f["better"]["predicted_speedup"] < 5 and f["share"] < 0.8
    (f,) = on_kernel("nvidia/ncu-raw-csv/rtx5090-reexport.csv", "flash_attn_v2_kernel", "tail_wave")
    assert "other tiles" in f["remedy"]
    (f,) = on_kernel("nvidia/ncu-details-csv/rtx5060ti-reexport.csv", "MatrixOptimized", "block_caps_occupancy")
    assert "compiled in" in f["remedy"] and not f["better"]


def test_a_kernel_full_of_registers_with_idle_units_is_a_warning():
    (f,) = on_kernel("nvidia/ncu-details-csv/a100-julia-clima.csv", "L1013", "registers_cap_occupancy")
    assert f["severity"] == "warning" and "255 registers" in f["message"]


def test_the_stake_is_what_the_better_launch_saves():
    shapes = [(us, grid, block) for us in (20, 300) for grid in (2, 30, 900, 30000) for block in (16, 32, 64, 1024)]
    table = TABLE + "".join(f"k{i},{us},{grid},{block},32,0,0\n" for i, (us, grid, block) in enumerate(shapes))
    offers = [f for f in findings_of(table, "rtx3090") if f["better"]]
    assert len(offers) >= 10
    for f in offers:
        ns = 1000 * shapes[int(f["kernel"][1:])][0]
        assert f["stake_ns"] == pytest.approx(ns * (1 - 1 / f["better"]["predicted_speedup"]))


def test_no_wider_block_where_a_transposed_operand_is_possible():
    # syr2k, where 32x8 was measured at 8.1 times as slow.
    for f in findings_of(TABLE + "k,282687,256x512,8x4,21,0,0\n", "gtx1080ti"):
        assert f["id"] != "narrow_block" and not f["better"] and "32x8" not in f["remedy"]


def test_a_narrow_block():
    # Measured at 13.7 times the best.
    (f,) = findings_of(TABLE + "k,639298,2048x16,1x128,28,0,0\n", "gtx1080ti")
    assert (f["id"], f["severity"], f["better"]) == ("narrow_block", "warning", None)
    assert 0.5 < f["stake_ns"] / 639298e3 < 1 - 1 / 13.7
    assert findings_of(TABLE + "k,639298,1x32768,1x128,28,0,0\n", "gtx1080ti") == []


def test_a_launch_bound_by_dispatch():
    # Measured at 3.1 times the best.
    (f,) = findings_of(TABLE + "k,17.768,27364,64,10,0,0\n", "gh200")
    assert (f["id"], f["severity"]) == ("dispatch_bound", "warning")
    assert f["better"]["predicted_speedup"] == pytest.approx(3.1, rel=0.2)
    assert findings_of(TABLE + "k,177.68,27364,64,10,0,0\n", "gh200") == []
    (f,) = findings_of(TABLE + "k,17.768,27364,64,10,256,0\n", "gh200")
    assert "compiled in" in f["better"]["text"]


def stake_of(table, device):
    return max((f["stake_ns"] for f in findings_of(table, device)), default=0) / 1e6


@pytest.mark.parametrize(
    "metric", ["DRAM Throughput", "SOL FB", "Memory Throughput", "Memory [%]", "Compute (SM) Throughput", "SM [%]"]
)
def test_a_busy_unit_caps_the_stake(metric):
    def page(unit, value):
        metrics = [("Duration", "msecond", 1), ("Registers Per Thread", "", 82), (metric, unit, value)]
        return "ID,Kernel Name,Block Size,Grid Size,Metric Name,Metric Unit,Metric Value\n" + "".join(
            f"0,k,256,100000,{name},{unit},{value}\n" for name, unit, value in metrics
        )

    assert stake_of(page("%", 86), "a100") < 0.07 < stake_of(page("%", 20), "a100")
    assert stake_of(page("Gbyte/s", 86), "a100") == stake_of(page("%", "unknown"), "a100") > 0.07


@pytest.mark.parametrize("counter, low, high", [("VALUBusy", 20, 90), ("FETCH_SIZE", 1000, 1_400_000)])
def test_rocprofs_counters_cap_it_as_columns_and_as_rows(counter, low, high):
    head = "Dispatch_Id,Kernel_Name,Grid_Size,Workgroup_Size,Start_Timestamp,End_Timestamp,"
    launch = "1,k,26624,1024,1000000,2000000,"
    for form in (
        f"{head}{counter}\n{launch}{{}}\n",
        f"{head}Counter_Name,Counter_Value\n{launch}SQ_WAVES,416\n{launch}{counter},{{}}\n",
    ):
        assert stake_of(form.format(high), "mi210") < 0.1 < stake_of(form.format(low), "mi210")
