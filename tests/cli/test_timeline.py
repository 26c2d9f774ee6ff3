"""Where a trace's time went, why the GPU waited, and who launched each kernel."""

import gzip
import json
import random
import re
import shutil
import sqlite3
from contextlib import closing
from decimal import Decimal

import pytest
from harness import flowing, run, run_json, shared

H100 = {"id": 0, "name": "NVIDIA H100 80GB HBM3", "computeMajor": 9, "computeMinor": 0, "numSms": 132}
KEYS = ("span_ns", "busy_ns", "idle_ns", "copy_ns", "sync_ns")


def event(category, name, start, duration, thread=1, **args):
    return {"ph": "X", "cat": category, "name": name, "tid": thread, "ts": start, "dur": duration, "args": args}


def kernel(number, start, duration, name="k", grid=1056, operator=0):
    sizes = {"grid": [grid, 1, 1], "block": [256, 1, 1], "registers per thread": 32, "External id": operator}
    return event("kernel", name, start, duration, 7, device=0, stream=7, correlation=number, **sizes)


def call(number, start, duration=4, name="cudaLaunchKernel", thread=1):
    return event("cuda_runtime", name, start, duration, thread, correlation=number)


def trace(events):
    """In no order."""
    return json.dumps({"deviceProperties": [H100], "traceEvents": random.Random(1).sample(events, len(events))})


def audit(events):
    return run_json("audit", "-", stdin=trace(events))


def found(report, kind, name=""):
    return [f for f in report["findings"] if f["id"] == kind and name in (f["kernel"] or "")]


def figures(report):
    return tuple(report["inputs"][0][key] for key in KEYS)


def union(intervals):
    edges = sorted(edge for start, end in intervals for edge in ((start, 1), (end, -1)))
    total = depth = last = 0
    for time, step in edges:
        total += time - last if depth > 0 else 0
        depth, last = depth + step, time
    return total


def expected_figures(kernels, copies, syncs):
    work = [(start, end) for start, end in kernels + copies if end > start]
    span = max(end for _, end in work) - min(start for start, _ in work)
    waits = sum(end - start for start, end in syncs) if syncs else None
    return span, union(kernels), span - union(work), sum(end - start for start, end in copies), waits


def kineto_events(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        events = [e for e in json.load(file, parse_float=Decimal)["traceEvents"] if "dur" in e]
    for e in events:
        start = round(e["ts"] * 1000)
        e["time"] = (start, start + round(e["dur"] * 1000))
    return events


def kineto_paths():
    return sorted([*shared("corpus/nvidia/kineto").iterdir(), *shared("corpus/amd/pytorch").iterdir()])


def of_kind(events, *categories):
    return [e for e in events if e.get("cat") in categories]


def test_real_pytorch_traces_agree_with_a_count_in_python():
    assert len(kineto_paths()) >= 16
    for path in kineto_paths():
        events = kineto_events(path)
        calls = of_kind(events, "cuda_runtime", "cuda_driver", "Runtime")
        assert figures(run_json("audit", path)) == expected_figures(
            [e["time"] for e in of_kind(events, "kernel", "Kernel")],
            [e["time"] for e in of_kind(events, "gpu_memcpy", "gpu_memset", "Memcpy", "Memset")],
            [e["time"] for e in calls if "Synchronize" in e["name"]],
        ), path


def test_real_pytorch_traces_name_an_operator_and_an_annotation_that_launched_the_kernel():
    named = 0
    for path in kineto_paths():
        events = kineto_events(path)
        calls = {e["args"].get("correlation"): e for e in of_kind(events, "cuda_runtime", "cuda_driver", "Runtime")}
        annotations = of_kind(events, "user_annotation")
        operators = {e["args"].get("External id"): e["name"] for e in of_kind(events, "cpu_op")}
        around = {}
        for k in of_kind(events, "kernel"):
            names, c = around.setdefault(k["name"], set()), calls.get(k["args"]["correlation"])
            names.add(operators.get(k["args"].get("External id")))
            if c:
                ranges = [
                    a for a in annotations if a["tid"] == c["tid"] and a["time"][0] <= c["time"][0] < a["time"][1]
                ]
                names.add(min(ranges, key=lambda a: a["dur"])["name"] if ranges else None)
        ids = [
            k["args"].get("External id") not in (None, 0, k["args"]["correlation"]) for k in of_kind(events, "kernel")
        ]
        for k in run_json("audit", path)["kernels"] if any(ids) else []:
            assert {k["operator"], k["annotation"]} <= around[k["symbol"]] | {None}, (path, k)
            named += (k["operator"] is not None) + (k["annotation"] is not None)
    assert named > 150


def read_only(path):
    return closing(sqlite3.connect(f"file:{path}?immutable=1", uri=True))


def intervals(database, pattern, condition="1"):
    tables = [n for (n,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    queries = [f'SELECT start, end FROM "{n}" WHERE {condition}' for n in tables if re.fullmatch(pattern, n)]
    return [row for query in queries for row in database.execute(query)]


@pytest.mark.parametrize(
    ("folder", "is_sync"),
    [
        ("nsys-sqlite", "nameId IN (SELECT id FROM StringIds WHERE value LIKE '%Synchronize%')"),
        ("nvprof-sqlite", "cbid IN (126, 131, 137, 165)"),
    ],
)
def test_real_databases_agree_with_a_count_in_python(folder, is_sync):
    for path in shared("corpus/nvidia/" + folder).iterdir():
        with read_only(path) as database:
            expected = expected_figures(
                intervals(database, "CUPTI_ACTIVITY_KIND_(CONCURRENT_)?KERNEL"),
                intervals(database, "CUPTI_ACTIVITY_KIND_MEM(CPY|SET)"),
                intervals(database, "CUPTI_ACTIVITY_KIND_RUNTIME", is_sync),
            )
        assert figures(run_json("audit", path)) == expected, path


def test_nsight_systems_own_summary_gives_the_sums_of_its_database():
    summary = figures(run_json("audit", shared("corpus/nvidia/nsys-text/a100-resnet50-stats.txt")))
    database = figures(run_json("audit", shared("corpus/nvidia/nsys-sqlite/a100-resnet50.sqlite")))
    assert summary == (None, None, None, *database[3:])


def test_rocpd_has_a_timeline_and_copies_only_if_they_were_traced(tmp_path):
    path = shutil.copyfile(shared("corpus/amd/rocpd/r9700-llamacpp.db"), tmp_path / "run.db")
    with closing(sqlite3.connect(path)) as database, database:
        kernels = intervals(database, "rocpd_kernel_dispatch.*")
        assert figures(run_json("audit", path)) == (*expected_figures(kernels, [], [])[:3], None, None)
        [(suffix,)] = database.execute(
            "SELECT substr(name, 14) FROM sqlite_master WHERE name LIKE 'rocpd_region\\_%' ESCAPE '\\'"
        )
        [(gpu,)] = database.execute(f"SELECT DISTINCT agent_id FROM rocpd_kernel_dispatch_{suffix}")
        copy = (kernels[0][0] - 900_000_000, kernels[0][0])
        database.execute(f"INSERT INTO rocpd_string_{suffix} (id, string) VALUES (999, 'hipStreamSynchronize')")
        columns = "nid, pid, tid, name_id, start, end"
        database.execute(f"INSERT INTO rocpd_region_{suffix} ({columns}) VALUES (1, 1, 1, 999, ?, ?)", copy)
        database.execute(
            f"INSERT INTO rocpd_memory_copy_{suffix} ({columns}, size, dst_agent_id) VALUES (1, 1, 1, 1, ?, ?, 8, ?)",
            (*copy, gpu),
        )
    report = run_json("audit", path)
    assert figures(report) == expected_figures(kernels, [copy], [copy])
    assert "mostly to the GPU" in found(report, "copy_bound")[0]["message"]


def test_rocprofv3s_json_has_copies():
    info = {"agent_id": {"handle": 2}, "kernel_id": 1}
    copy = {"src_agent_id": {"handle": 2}, "dst_agent_id": {"handle": 1}}
    process = {
        "buffer_records": {
            "memory_copy": [copy | {"start_timestamp": 4000, "end_timestamp": 3_004_000}],
            "kernel_dispatch": [{"start_timestamp": 1000, "end_timestamp": 3000, "dispatch_info": info}],
        },
        "agents": [{"id": {"handle": 2}, "name": "gfx942"}],
        "kernel_symbols": [{"kernel_id": 1, "kernel_name": "k"}],
    }
    report = run_json("audit", "-", stdin=json.dumps({"rocprofiler-sdk-tool": [process]}))
    assert figures(report) == (3_003_000, 2000, 1000, 3_000_000, None)
    assert "mostly to the host" in found(report, "copy_bound")[0]["message"]


def test_text_traces_count_their_copies():
    report = run_json("audit", shared("corpus/nvidia/nsys-text/rtx3060-cuda-gpu-trace.txt"))
    span, busy, copies = 291_741_467 + 1280 - 288_824_971, 65_025 + 137_633, 672 + 352 + 1440 + 1280
    assert figures(report) == (span, busy, span - busy - copies, copies, None)


def test_runs_in_one_file_do_not_overlap():
    [runs] = run_json("audit", shared("corpus/nvidia/nvprof-trace/gtx980-runs-joined-by-author.csv"))["inputs"]
    assert runs["busy_ns"] == pytest.approx(runs["total_ns"], rel=1e-3)


def test_a_graph_that_was_traced_whole_is_not_idle_time(tmp_path):
    path = shutil.copyfile(shared("corpus/nvidia/nsys-sqlite/rtx4090-streams.sqlite"), tmp_path / "run.sqlite")
    with closing(sqlite3.connect(path)) as database, database:
        times = intervals(database, "CUPTI_ACTIVITY_KIND_KERNEL")
        first, last = min(times)[0], max(end for _, end in times)
        database.execute("CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE (start, end, deviceId)")
        database.execute("INSERT INTO CUPTI_ACTIVITY_KIND_GRAPH_TRACE VALUES (?, ?, 0)", (first, last))
    assert figures(run_json("audit", path))[:3] == (last - first, last - first, 0)


def loop(launch_of, period=20, duration=3):
    return [
        e for i in range(1, 201) for e in (kernel(i, 5000 + i * period, duration), *launch_of(i, 5000 + i * period))
    ]


def test_a_queue_that_runs_empty_is_charged_its_gaps():
    report = audit(loop(lambda i, start: [call(i, start - 6)]))
    [bound] = found(report, "launch_bound")
    assert (bound["severity"], bound["calls"], bound["stake_ns"]) == ("warning", 199, 199 * 17_000)
    assert (bound["input"], bound["device"]) == (0, "H100 SXM")
    [idle] = found(report, "gpu_idle")
    assert (idle["severity"], idle["stake_ns"]) == ("warning", 199 * 17_000)


@pytest.mark.parametrize(
    "events",
    [
        pytest.param(loop(lambda i, start: [call(i, 5 * i)]), id="queued long before"),
        pytest.param(loop(lambda i, start: [call(i, start - 6, name="cudaGraphLaunch")]), id="from a graph"),
        pytest.param(loop(lambda i, start: [call(i, start - 6)] * (i == 1)), id="queued before the trace"),
        pytest.param(loop(lambda i, start: [call(i, start - 6)], period=5000), id="pauses"),
        pytest.param(loop(lambda i, start: [call(i, start - 6)], period=900, duration=400), id="long"),
        pytest.param(loop(lambda i, start: [], period=4), id="back to back"),
    ],
)
def test_what_is_not_launch_bound(events):
    assert found(audit(events), "launch_bound") == []


def test_a_gap_after_synchronising_is_charged_to_that():
    report = audit(loop(lambda i, start: [call(i, start - 6), call(0, start - 1, 6, "cudaStreamSynchronize")]))
    [sync] = found(report, "sync_bound")
    assert (sync["severity"], sync["stake_ns"]) == ("warning", 199 * 17_000)
    assert found(report, "launch_bound") == []
    assert report["inputs"][0]["sync_ns"] == 200 * 6000


def test_copies_beside_kernels_are_not_at_stake():
    def with_copy(start):
        copy = event("gpu_memcpy", "Memcpy HtoD (Pinned -> Device)", start, 9000, device=0)
        return audit([kernel(1, 0, 8000), copy])

    assert found(with_copy(0), "copy_bound") == []
    assert [(f["severity"], f["stake_ns"]) for f in found(with_copy(8000), "copy_bound")] == [("warning", 9e6)]


def test_absurd_times_give_sane_figures():
    huge = 9_223_372_036_854_775
    events = [kernel(1, huge, huge), kernel(2, 0, huge), kernel(3, 5, 0), call(2, huge, huge)]
    events += [event("gpu_memcpy", "Memcpy", huge, huge), event("user_annotation", "a", huge, huge)]
    span, busy, idle, *_ = figures(audit(events))
    assert (span, busy, idle) == (2**63 - 1, 2**63 - 1, 0)


def test_a_gate_on_what_the_file_cannot_show_does_not_pass():
    for finding in ("gpu_idle", "copy_bound", "sync_bound"):
        table = "kernel,calls,time (us)\nstep,10,900\n"
        done = run("audit", "-", "--only", finding, "--fail-on", "warning", stdin=table, status=2)
        assert "not judged" in done.stderr


@pytest.mark.parametrize("operator_id", [0, 9])
def test_the_innermost_callers_are_named(operator_id):
    events = [
        event("python_function", "train.py(7): main", 0, 1000),
        event("python_function", "model.py(42): route", 10, 90),
        event("python_function", "torch/_tensor.py(5): topk", 11, 80),
        event("python_function", "<built-in method topk of type object>", 12, 70),
        event("python_function", "loader.py(3): fetch", 13, 70, thread=2),
        event("user_annotation", "moe_router", 11, 80),
        event("user_annotation", "ended", 12, 2),
        event("user_annotation", "ProfilerStep#3", 13, 60),
        event("cpu_op", "aten::outer", 14, 55, **{"External id": 8}),
        event("cpu_op", "aten::topk", 14, 50, **{"External id": 9}),
        call(1, 20),
        kernel(1, 500, 100, "gather", grid=16, operator=operator_id),
        call(2, 200),
        kernel(2, 600, 10, "later"),
    ]
    report = audit(events)
    callers = [(r["operator"], r["annotation"], r["source"]) for r in report["kernels"] + report["findings"]]
    topk = ("aten::topk", "moe_router", "model.py(42): route")
    assert callers == [topk, (None, None, "train.py(7): main"), topk]
    assert "aten::topk, in moe_router, at model.py(42): route" in flowing(run("audit", "-", stdin=trace(events)).stdout)


def test_of_several_callers_the_weightiest_is_named():
    events = []
    for i in range(1, 41):
        name, duration = ("heavy", 400) if i % 4 == 0 else (f"light {i}", 60)
        events += [event("user_annotation", name, 10 * i, 9), call(i, 10 * i), kernel(i, 400 * i, duration, grid=16)]
    assert "heavy, and elsewhere" in flowing(run("audit", "-", "--all", stdin=trace(events)).stdout)


def corpus(path):
    return run_json("audit", shared("corpus/" + path))


def test_an_idle_gpu_leads_the_report():
    path = "nvidia/kineto/b200-eager.json.gz"
    report = corpus(path)
    assert (report["findings"][0]["id"], round(report["findings"][0]["stake_ns"] / 1e6)) == ("gpu_idle", 73)
    assert 36e6 < sum(f["stake_ns"] for f in found(report, "launch_bound")) < 73e6
    assert "kernels 13%, copies 1%, idle 86%" in run("audit", shared("corpus/" + path)).stdout.splitlines()[1]


def test_copies_lead_the_report_and_nvtx_names_the_operators():
    report = corpus("nvidia/nsys-sqlite/h100-2gpu-trimmed-by-author.sqlite")
    assert [f["id"] for f in report["findings"] if f["severity"] == "warning"] == ["copy_bound"]
    assert round(report["inputs"][0]["copy_ns"] / 1e6) == 1881
    assert {k["operator"] for k in report["kernels"] if "MeanOps" in k["name"]} == {"aten::mean"}


def test_synchronising_in_a_summary():
    report = corpus("pasted/microhh-nvprof.txt")
    [sync] = found(report, "sync_bound")
    assert report["inputs"][0]["sync_ns"] == 6_418_590_000
    assert sync["severity"] == "warning" and "6.42 s in 80384 calls" in sync["message"]


@pytest.mark.parametrize(
    ("path", "name", "finding", "severity"),
    [
        ("pasted/microhh-nvprof.txt", "pres_4_complex_double_x", "launch_bound", "warning"),
        ("pasted/microhh-nvprof.txt", "dpVector0128C", "launch_bound", "warning"),
        ("nvidia/kineto/b200-eager.json.gz", "fused_add_rms_norm_kernel", "launch_bound", "warning"),
        ("nvidia/kineto/b200-eager.json.gz", "nvjet_tst_64x64_64x16_2x1_2cta", "launch_bound", "warning"),
        ("amd/rocpd/r9700-llamacpp.db", "quantize_q8_1", "launch_bound", "warning"),
        ("nvidia/nsys-text/unknown-pytorch-gcn-stats.txt", "index_elementwise_kernel", "launch_bound", "info"),
        ("nvidia/ncu-raw-csv/gtx1650-reexport.csv", "reduction_kernel", "launch_bound", "info"),
        ("nvidia/nsys-text/a100-gputrace-2020.txt", "__omp_offloading", "too_few_blocks", "warning"),
        ("nvidia/nsys-text/rtx3060-cuda-gpu-trace.txt", "kernel2", "too_few_blocks", "warning"),
        ("nvidia/kineto/h100-qwen.json.gz", "CUDAFunctorOnSelf_add", "launch_bound", None),
        ("nvidia/nsys-sqlite/h100-2gpu-trimmed-by-author.sqlite", "tilesize64x256x8", "launch_bound", None),
        ("nvidia/nsys-sqlite/h100-2gpu-trimmed-by-author.sqlite", "MulFunctor", "launch_bound", None),
        ("amd/rocprofv2/mi300a-vcopy-counters.csv", "vecCopy", "launch_bound", None),
    ],
)
def test_findings_on_real_profiles(path, name, finding, severity):
    report = corpus(path)
    assert any(name in k["name"] for k in report["kernels"])
    assert {f["severity"] for f in found(report, finding, name)} == ({severity} if severity else set())


@pytest.mark.parametrize(
    "path", ["amd/pytorch/mi250-minitoy.json", "amd/pytorch/mi300x-bert.json", "nvidia/kineto/b200-eager.json.gz"]
)
def test_no_shape_is_blamed_on_a_gpu_that_is_mostly_idle(path):
    findings = corpus(path)["findings"]
    assert {f["id"] for f in findings if f["severity"] == "warning"} - {"launch_bound"} == {"gpu_idle"}


def test_a_poor_shape_yields_to_idleness():
    events = [kernel(i, 900 * i, 100, grid=1) for i in range(1, 21)]
    idle, shape = audit(events)["findings"]
    assert (idle["id"], shape["id"]) == ("gpu_idle", "too_few_blocks")
    assert "the GPU is mostly idle" in shape["message"]


@pytest.mark.parametrize("name", ["graph.json", "graph_plus_one.json"])
def test_a_graph_is_not_told_to_use_one(name):
    findings = run_json("audit", shared("traces/" + name))["findings"]
    assert [(f["id"], f["severity"]) for f in findings] == [("gpu_idle", "info")]
    assert "graph" not in findings[0]["remedy"]


def test_a_finding_names_its_rank():
    report = run_json("audit", shared("traces/ranks"))
    assert [report["inputs"][f["input"]]["rank"] for f in found(report, "too_few_blocks")] == [5]
    text = flowing(run("audit", shared("traces/ranks")).stdout)
    assert re.search(r"too_few_blocks.{0,200}rank 5", text)


def test_the_caller_of_an_operator_is_answered_in_pytorchs_words():
    events = loop(lambda i, start: [call(i, start - 6)])
    for e in events:
        e["name"] = "ampere_sgemm_128x128_nn" if e["cat"] == "kernel" else e["name"]
    [bare] = found(audit(events), "launch_bound")
    [called] = found(audit([*events, event("cpu_op", "aten::mm", 0, 100_000)]), "launch_bound")
    assert (called["library"], called["operator"]) == ("cuBLAS", "aten::mm")
    assert "torch.compile" in called["remedy"] and "torch.compile" not in bare["remedy"]


def test_a_trace_with_one_sum_of_shared_memory_may_hide_a_tile():
    def remedy(smem):
        launch = kernel(1, 0, 5000, grid=100_000)
        launch["args"] |= {"block": [12, 1, 1], "shared memory": smem}
        report = audit([launch])
        return found(report, "partial_warp")[0]["remedy"]

    assert "compiled in" in remedy(576) and "compiled in" not in remedy(0)


def test_rocprofs_dispatch_times_on_another_clock_show_no_queue():
    def bound(lag_ns, complete_lag_ns):
        rows = [
            f"k,65536,256,{t - lag_ns},{t},{t + 2000},{t + 3000 - complete_lag_ns}\n"
            for t in range(10**12, 10**12 + 200 * 20_000, 20_000)
        ]
        table = "KernelName,grd,wgr,DispatchNs,BeginNs,EndNs,CompleteNs\n" + "".join(rows)
        return [f["stake_ns"] for f in found(run_json("audit", "-", stdin=table), "launch_bound")]

    assert bound(10**10, 0) == []
    assert bound(10**10, 10**10) == bound(5000, 0) == [199 * 18_000]
