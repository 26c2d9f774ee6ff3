"""Ranks that agree share a row and the odd one is named, in `audit` and in `diff`."""

import json
import re

import pytest
from harness import pytorch_trace, run, run_json, shared

GEMM, NORM = ("gemm", 10, 1000, 1600), ("norm", 10, 200, 1600)
ALL_REDUCE = "ncclKernel_AllReduce_RING_LL_Sum_float"


@pytest.fixture
def job(tmp_path):
    """A folder with a trace for each rank, whose times differ a little. `odd` has other kernels for some ranks."""

    def write(ranks, odd=None, usual=(GEMM, NORM), numbered=True):
        folder = tmp_path / f"job{len(list(tmp_path.iterdir()))}"
        folder.mkdir()
        for rank in ranks:
            kernels = [(name, n, us + rank % 5, grid) for name, n, us, grid in (odd or {}).get(rank, usual)]
            pytorch_trace(folder / f"w{rank}.json", kernels, rank if numbered else None)
        return folder

    return write


def table(text):
    """The rows of the report's table, by its headings."""
    lines = text[text.index("\nkernel  ") + 1 :].split("\n\n")[0].splitlines()
    headings, *rows = (re.split(r"  +", line) for line in lines)
    return [dict(zip(headings, row, strict=False)) for row in rows]


def outliers(folder):
    return [(each["where"], each["kernel"], each["message"]) for each in run_json("audit", folder)["outliers"]]


def changes(old, new, *flags, status):
    report = run_json("diff", old, new, *flags, status=status)
    return [(each["check"], each["name"], each["ranks"]) for each in report["changes"]]


def test_ranks_that_agree_share_a_row_and_an_entry(job):
    folder = job(range(12))
    text = run("audit", folder).stdout
    assert [(row["kernel"], row["ranks"], row["calls"]) for row in table(text)] == [
        ("gemm", "all 12", "120"),
        ("norm", "all 12", "120"),
    ]
    assert text.count("(pytorch") == 1 and "all 12 ranks, each with 12.0 ms to 12.1 ms" in text and "note" not in text
    assert run("audit", folder, "--all").stdout.count("(pytorch") == 12
    assert len(run_json("audit", folder)["kernels"]) == 24 and outliers(folder) == []


def test_a_slow_rank_is_named_though_its_launch_is_the_same(job):
    folder = job(range(12), {10: [GEMM, ("norm", 10, 600, 1600)]})
    rows = [(row["ranks"], row["mean"]) for row in table(run("audit", folder).stdout) if row["kernel"] == "norm"]
    assert rows == [("0-9, 11", "202 us"), ("10", "600 us")]
    assert outliers(folder) == [("rank 10", "norm", "takes 6.00 ms, against 2.02 ms on ranks 0-9, 11")]


@pytest.mark.parametrize(
    "odd, found",
    [
        ({0: [GEMM, NORM, ("log", 1, 900, 1600)]}, [("rank 0", "log", "does not run on ranks 1-5")]),
        ({0: [GEMM, NORM, ("log", 1, 50, 1600)]}, []),  # under 1% of its time
        ({5: [GEMM]}, [("rank 5", "norm", "does not run, and takes")]),
        ({5: [GEMM, ("norm", 30, 200, 1600)]}, [("rank 5", "norm", "30 launches in place of 10")]),
        (dict.fromkeys([1, 4], [GEMM, ("norm", 10, 900, 1600)]), [("ranks 1, 4", "norm", "on ranks 0, 2, 3, 5")]),
        (dict.fromkeys([3, 4, 5], [GEMM, ("norm", 10, 900, 1600)]), []),  # two stages of a pipeline
    ],
)
def test_what_is_odd(job, odd, found):
    actual = outliers(job(range(6), odd))
    assert [each[:2] for each in actual] == [each[:2] for each in found]
    assert all(words in message for (*_, words), (*_, message) in zip(found, actual, strict=True))


def test_the_cause_comes_before_the_collective_that_waits_for_it(job):
    late = [("gemm", 10, 2000, 1600), (ALL_REDUCE, 10, 100, 16)]
    cause, wait = outliers(job(range(4), {2: late}, usual=[GEMM, (ALL_REDUCE, 10, 1500, 16)]))
    assert cause[:2] == ("rank 2", "gemm") and wait[0] == "rank 2" and "last to arrive" in wait[2]


def test_files_without_ranks_go_by_their_names(job):
    folder = job(range(4), {3: [GEMM, ("norm", 10, 900, 4)]}, numbered=False)
    text = run("audit", folder).stdout
    assert [row["files"] for row in table(text)] == ["all 4", "w3.json", "all but w3.json"]
    assert "in: norm on w3.json" in text and outliers(folder)[0][0] == "w3.json"


def test_a_rank_that_is_cut_off_is_shown_and_is_not_called_quick(job):
    folder = job(range(4))
    (folder / "w1.json").write_text((folder / "w1.json").read_text()[:-1500])
    assert re.search(r"rank 1\).*\n(  .*\n)*  cut off", run("audit", folder).stdout) and outliers(folder) == []


def test_a_finding_names_the_ranks_that_have_it(job):
    text = run("audit", job(range(8), dict.fromkeys([1, 2, 3, 6], [GEMM, ("norm", 10, 900, 4)]))).stdout
    assert re.findall(r"in: (.*), 40 launches", text) == ["norm on ranks 1-3, 6"]


def test_one_slow_rank_among_many_fails_the_gate(job):
    """The sum over the ranks grows by 3%."""
    old, new = job(range(32)), job(range(32), {17: [("gemm", 10, 2000, 1600), NORM]})
    assert changes(old, new, status=1) == [("time", "gemm", [17])]
    assert "rank 17: time 10.0 ms -> 20.0 ms" in run("diff", old, new, status=1).stdout


def test_ranks_that_regress_alike_are_one_change_that_no_waiver_hides(job, tmp_path):
    odd = {2: [("gemm", 10, 1450, 1600), NORM], 6: [("gemm", 10, 4000, 1600), NORM]}
    old, new = job(range(8)), job(range(8), odd, usual=[("gemm", 10, 1250, 1600), NORM])
    assert changes(old, new, status=1) == [("time", "gemm", [6]), ("time", "gemm", [0, 1, 2, 3, 4, 5, 7])]
    policy = tmp_path / "policy.yaml"
    for limit, failures in ("30%", 2), ("50%", 1):
        policy.write_text(f"format: 1\nwaivers:\n  - {{kernel: gemm, max_slowdown: {limit}, reason: known}}\n")
        assert run_json("diff", old, new, "--policy", policy, status=1)["failures"] == failures


def test_a_rank_on_one_side_is_a_gap_and_no_regression(job):
    old, new = job(range(2)), job(range(6))
    assert changes(old, new, status=2) == [("unjudged", "program", None)]
    assert "only the new run has ranks 2-5" in run("diff", old, new, status=2).stdout
    assert "only the old run has ranks 2-5" in run("diff", new, old, status=2).stdout


def test_two_different_ranks_can_be_compared(job):
    folder = job(range(2), {1: [("gemm", 10, 2000, 1600), NORM]})
    assert changes(folder / "w0.json", folder / "w1.json", status=1) == [("time", "gemm", None)]


def test_files_of_the_same_names_are_compared_one_by_one(job):
    old, new = (job(range(32), odd, numbered=False) for odd in ({}, {7: [("gemm", 10, 2000, 1600), NORM]}))
    assert [each["where"] for each in run_json("diff", old, new, status=1)["changes"]] == ["w7.json"]


def test_every_kernel_s_change_is_listed(tmp_path):
    old = pytorch_trace(tmp_path / "old.json", [GEMM, NORM, ("same", 1, 50, 80), ("dropped", 1, 20, 80)])
    new = pytorch_trace(tmp_path / "new.json", [("gemm", 5, 1000, 800), ("norm", 10, 208, 1600), ("same", 1, 50, 80)])
    trace = json.loads(new.read_text())
    for event in trace["traceEvents"][:5]:
        event["args"]["registers per thread"] = 128  # 2 blocks of 256 threads, of the 4 that a T4's SM holds
    new.write_text(json.dumps(trace))
    assert [list(row.values()) for row in table(run("diff", old, new).stdout)] == [
        ["gemm", "-50%", "10.0 ms -> 5.00 ms", "10 -> 5", "1600,256 -> 800,256", "32 -> 128", "100% -> 50%"],
        ["norm", "+4%", "2.00 ms -> 2.08 ms", "10", "1600,256", "32", "100%"],
        ["dropped", "gone", "20.0 us", "1", "80,256", "32", "100%"],
    ]
    assert "| norm | +4% | 2.00 ms -> 2.08 ms |" in run("diff", old, new, "--format", "markdown").stdout
    sites = run_json("diff", old, new)["sites"]
    assert [(each["name"], each["old"]["total_ns"], each["new"] and each["new"]["total_ns"]) for each in sites] == [
        ("norm", 2000000, 2080000),
        ("same", 50000, 50000),
        ("dropped", 20000, None),
        ("gemm", 10000000, 5000000),
    ]


def test_a_name_that_a_report_cut_short_is_paired(tmp_path):
    old = pytorch_trace(tmp_path / "old.json", [GEMM, ("sm80_xmma_fprop_im…", 10, 100, 80)])
    new = pytorch_trace(tmp_path / "new.json", [GEMM, ("sm80_xmma_fprop_implicit_gemm", 10, 100, 80)])
    (totals,) = run_json("diff", old, new)["devices"]
    assert (totals["compared"], totals["added"], totals["removed"]) == (2, 0, 0)


def test_the_reference_cases():
    text = run("audit", shared("traces/ranks")).stdout
    assert "in: decode on rank 5," in text and [row["ranks"] for row in table(text)] == ["0-4, 6, 7", "5"]
    (row,) = table(run("diff", shared("traces/before.json"), shared("traces/after.json"), status=1).stdout)
    assert (row["kernel"], row["change"], row["launch"]) == ("decode", "4.0x", "1056,128 -> 16,128")
