"""All of a file is read or named as unread, and audit's gate passes only what it judged."""

import io
import itertools
import json
import zipfile

import pytest
from harness import ROOT, flowing, run, run_json

FAULTS = ROOT / "tests/faults"


def text_of(name):
    return (FAULTS / name).read_text()


NCU = text_of("ncu-plain.txt")
FULL = NCU.replace("(20,", "(4320,")
CLEAN = "kernel,calls,time (ms),grid,block\nblur,200,12.5,4096,256\n"


def audit(text, *args):
    return run_json("audit", "-", *args, stdin=text)


def rows(document):
    return [(k["name"], k["calls"], k["total_ns"]) for k in document["kernels"]]


@pytest.mark.parametrize(
    ("name", "launches", "total_ns"),
    [
        ("rocprof-barrier-packet.csv", 800, 400_000_000),
        ("inductor-times.txt", 45, 2_000_000),
        ("two-runs-merged.txt", 2000, 401_800_000),
        ("torch-table-shares.txt", 12, 50_000_000),
        ("torch-table-operators-only.txt", 0, None),
        ("nvprof-program-output.txt", 200, 30_000_000),
        ("skipped.csv", 300, 762_500_000),
        ("ignored-columns.csv", 200, 12_500_000),
    ],
)
def test_totals(name, launches, total_ns):
    (found,) = audit(text_of(name))["inputs"]
    assert (found["launch_count"], found["total_ns"], found["skipped_rows"]) == (launches, total_ns, 0)


def test_runs_that_differ_keep_their_rows():
    found = audit(text_of("two-runs-merged.txt"))
    assert [k["total_ns"] for k in found["kernels"]] == [400_000_000, 1_800_000]
    assert [(f["id"], f["severity"]) for f in found["findings"]] == [("launch_bound", "warning")]
    assert "2 runs" in found["inputs"][0]["notes"][0]


def test_two_runs_neither_overlap_nor_share_a_gpu():
    trace = "KernelName,gpu-id,grd,wgr,BeginNs,EndNs\nblur,0,64,64,1000,90000\n"
    assert [(k["calls"], k["overlapped_ns"]) for k in audit(trace * 2)["kernels"]] == [(2, 0)]
    other = NCU.replace("CC 8.0", "CC 9.0").replace("108", "132")
    assert audit(NCU + other)["inputs"][0]["devices"] == ["sm_80", "sm_90"]


def test_each_format_in_a_file_is_read():
    names = "two-runs-merged.txt", "ncu-plain.txt", "torch-table-shares.txt", "rocprof-barrier-packet.csv"
    found = audit("\n".join(map(text_of, names)))["inputs"]
    assert {i["format"]: (i["launch_count"], i["skipped_rows"]) for i in found} == {
        "nsys-summary": (2000, 0),
        "ncu-text": (1, 0),
        "pytorch-table": (12, 0),
        "rocprof-stats": (800, 0),
    }


def test_a_table_ends_at_the_header_of_another():
    (found,) = audit(text_of("rocprof-barrier-packet.csv") + CLEAN)["inputs"]
    assert (found["launch_count"], found["skipped_rows"]) == (800, 0)
    assert "the table of kernels at line 12" in found["unread"][0]


def test_shares_are_of_the_time_that_pytorch_states():
    text = flowing(run("audit", FAULTS / "torch-table-shares.txt").stdout)
    assert "50.0 ms of 200 ms" in text and "30.0 ms 15.0%" in text and "20.0 ms 10.0%" in text
    assert "operator rows only" in run("audit", FAULTS / "torch-table-operators-only.txt").stdout


def test_columns_are_read_or_named():
    assert audit(text_of("ignored-columns.csv"), "-d", "a100")["kernels"][0]["occupancy"] == 0.5
    assert "did you mean static_smem" in audit(text_of("table-smem.csv"))["inputs"][0]["notes"][0]
    found = audit("kernel,time_us,time_ms,owner\nblur,5,7,me\n")
    assert (rows(found), found["inputs"][0]["unread_columns"]) == ([("blur", 1, 5000)], ["time_ms", "owner"])
    assert "'time_ms' and 'owner' are not read" in found["inputs"][0]["notes"][0]


def test_shapes_with_commas_are_no_decimals():
    (kernel,) = audit('kernel,time (ms),grid,block\nblur,1.250,"2,2","8,6"\n')["kernels"]
    assert (kernel["total_ns"], kernel["grid"], kernel["block"]) == (1_250_000, [2, 2, 1], [8, 6, 1])


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('kernel,grid,block\nblur,"256,256",64\n', "a shape or a number"),
        ("|kernel|block|\n|blur|8,128|\n", "a shape or a number"),
        ("|kernel|time (ms)|\n|blur|1,250|\n", "groups digits or starts the decimals"),
        ("|kernel|time (ms)|\n|blur|1.250|\n|a|0,5|\n|b|0.5|\n", "groups digits or starts the decimals"),
    ],
)
def test_what_could_mean_two_things_is_refused(table, cause):
    message = flowing(run("audit", "-", stdin=table, status=2).stderr)
    assert "input:2:" in message and cause in message


def test_the_drivers_carveout_does_not_bind_another_shape():
    (finding,) = audit(text_of("carveout-kept.txt"))["findings"]
    threads = finding["better"]["block"][0]
    # An SM of sm_86 holds 16 blocks and 1536 threads.
    assert finding["better"]["occupancy"] == pytest.approx(min(16, 1536 // threads) * threads / 1536, abs=1e-3)


def test_a_file_counts_once(tmp_path):
    (tmp_path / "a.txt").write_text(NCU)
    (tmp_path / "link.txt").symlink_to("a.txt")
    assert run_json("audit", tmp_path / "a.txt", tmp_path / "a.txt", tmp_path)["launch_count"] == 1


def test_a_workbook_is_named():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("[Content_Types].xml", "<a/>")
        archive.writestr("xl/workbook.xml", "<a/>")
    assert "save its table as CSV" in run("audit", "-", stdin=packed.getvalue(), status=2).stderr


def test_a_second_dump_is_named():
    dump = text_of("devicequery-srun.txt") + "1: HSA Agents\n1: Agent 1\n"
    assert "rocminfo output in the same file is not read" in flowing(run("devices", "import", "-", stdin=dump).stderr)


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        (CLEAN + "bad,1,750,wide,64\n", "-d a100", "1 row is skipped"),
        (CLEAN + "bad,1,7", "-d a100", "is cut off"),
        (CLEAN, "", "the GPU is not known"),
        (CLEAN, "-d sm_80", "size is not known"),
        (CLEAN + "sum,1,3,9,\n", "-d a100", "for 'sum', there is no block size"),
        (CLEAN + "sum,1,3,,256\n", "-d a100", "there is no grid"),
        (CLEAN, "-d a100 --kernel blur --kernel gemn", "'gemn' matches no kernel"),
        (CLEAN, "-d a100 --library cublas", "'cublas' matches no kernel"),
        (CLEAN, "-d a100 --only register_near_miss", "no register count"),
        (CLEAN, "-d a100 --only tail_wave --ignore tail_wave", "keep no finding"),
        (CLEAN.replace("time (ms)", "wall time"), "-d a100", "'wall time' is not read"),
        (FULL + CLEAN, "-d a100", "the table of kernels at line 7"),
        (text_of("torch-table-operators-only.txt"), "-d a100", "operator rows only"),
        (FULL + '==ERROR== Failed to profile "copy" in process 12\n', "", 'says: Failed to profile "copy"'),
        ("==7== Warning: 81 records have invalid timestamps due to insufficient space\n" + FULL, "", "may be missing"),
        (FULL, "-d mi300x", "nothing ran on MI300X"),
    ],
)
def test_the_gate_fails_closed(text, flags, cause):
    run("audit", "-", *flags.split(), stdin=text)
    assert cause in flowing(run("audit", "-", "--fail-on", "warning", *flags.split(), stdin=text, status=2).stderr)


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (CLEAN, "-d a100"),
        (CLEAN + "sum,1,3,9,\n", "-d a100 --kernel blur"),
        (CLEAN, "--only partial_warp,launch_bound"),
        (FULL, ""),
    ],
)
def test_the_gate_passes_what_it_judged(text, flags):
    assert run("audit", "-", "--fail-on", "warning", *flags.split(), stdin=text).stderr == ""


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        ("rank1.txt", "==ERROR== ERR_NVGPUCTRPERM - The user does not have permission\n", 2),
        ("rank1.nsys-rep", "NVIDIA Tegra Profiler Report\n", 2),
        ("rank0.nsys-rep", "NVIDIA Tegra Profiler Report\n", 0),
        ("README", "Profiles of Tuesday's run\n", 0),
    ],
)
def test_a_run_that_cannot_be_read_is_not_passed_in_a_folder(tmp_path, name, text, status):
    (tmp_path / "rank0.txt").write_text(FULL)
    (tmp_path / name).write_text(text)
    assert (name in run("audit", tmp_path, "--fail-on", "warning", status=status).stderr) == (status == 2)


def test_a_total_below_a_profilers_summary_is_no_kernel():
    found = audit(text_of("rocprof-barrier-packet.csv") + "Total,1200,1000000000,833333,100\n")
    assert (found["launch_count"], found["inputs"][0]["skipped_rows"]) == (800, 0)


def test_the_other_gpus_code_decides_whether_a_launch_would_run(tmp_path):
    kernel = {"symbol": "blur", "regs": 8, "static_smem": 0, "limits_from": "code", "built_for": "sm_75 sm_80"}
    builds = [kernel | {"arch": "sm_80"}, kernel | {"arch": "sm_75", "stub": "traps"}]
    (tmp_path / "build.json").write_text(json.dumps({"baseline": 1, "kernels": builds}))
    flags = ["audit", "-", "-d", "a100", "--kernels", tmp_path / "build.json", "--fail-on", "error", "--on"]
    assert "only traps" in flowing(run(*flags, "t4", stdin=CLEAN, status=1).stdout)
    assert "no code for sm_70" in flowing(run(*flags, "v100", stdin=CLEAN).stdout)
    assert "no code" not in run(*flags, "rtx3090", stdin=CLEAN).stdout


def test_kernels_are_found_in_a_build_by_any_spelling(tmp_path):
    entry = "ptxas info : Compiling entry function '{}' for 'sm_80'\nptxas info : Used {} registers\n"
    symbols = {"_ZN2ns4gemmILi1EEEvPf": 40, "_ZN2ns4gemmILi2EEEvPf": 48, "_ZN2ns4copyIfEEvPT_": 16}
    (tmp_path / "build.log").write_text("".join(itertools.starmap(entry.format, symbols.items())))
    names = {"void ns::gemm<(int)1>(float *)": 40, "gemm<2>": 48, "copy": 16, "gemm": None, "gemm<3>": None, **symbols}
    table = "kernel;block\n" + "".join(f"{name};64\n" for name in names)
    found = audit(table, "-d", "a100", "--kernels", tmp_path / "build.log")["kernels"]
    assert {k["symbol"]: k["regs"] for k in found} == names
