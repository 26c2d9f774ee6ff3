"""Findings as they are read: each case with its own advice, in the order of what can be won."""

from harness import flowing, run, run_json, shared

TABLE = "Kernel,Time (us),Grid,Block,Regs,Static smem,Dynamic smem\n"
SORT = "void at::native::bitonicSortKVInPlace<2, -1, 16, 16>()"
TOPK = "void at::native::sbtopk::gatherTopK<float, unsigned int, 2, false>()"


def found(report, kind):
    return [f for f in report["findings"] if f["id"] == kind]


def text_of(rows, *flags):
    return flowing(run("audit", "-", "-d", "a100", *flags, stdin=TABLE + rows).stdout)


def test_kernels_with_one_fault_keep_their_own_remedies():
    text = text_of(f'"{TOPK}",200,16,256,32,0,0\n"{SORT}",100,16,256,32,0,0\n', "--all")
    assert "sorted=False" in text and "nothing but a larger batch" in text and "and 1 more" not in text


def test_a_better_launch_is_not_hidden_behind_another_kernel():
    text = flowing(run("audit", shared("corpus/nvidia/ncu-rep/rtx5060ti-demo.ncu-rep")).stdout)
    assert "better:" in text and "may be compiled in" in text and "and 1 more" not in text


def test_information_under_a_warning_says_so():
    text = text_of(f'mine,200,1,256,32,0,0\n"{TOPK}",100,16,256,32,0,0\n', "--all")
    assert "warning: too_few_blocks" in text and "- 1 block" in text and "- info: 16 blocks" in text


def test_what_can_be_won_comes_before_what_a_library_keeps():
    rows = f'"{TOPK}",9000,16,256,32,0,0\nmine,20,8,256,32,0,0\n'
    findings = run_json("audit", "-", "-d", "a100", stdin=TABLE + rows)["findings"]
    assert [(f["severity"], f["kernel"] == "mine") for f in findings] == [("info", True), ("info", False)]
    text = text_of(rows, "--all")
    assert text.index("in: mine") < text.index("gatherTopK")


def test_an_unknown_amd_gpu_may_have_either_wave():
    [finding] = found(run_json("audit", shared("corpus/amd/rocprofv3/unknown-docs16.kernel_trace.csv")), "partial_warp")
    assert finding["remedy"].startswith("a multiple of 64") and "in waves of 32" in finding["message"]


def test_the_wait_in_a_summary_is_not_taken_for_its_stake():
    [sync] = found(run_json("audit", shared("corpus/pasted/microhh-nvprof.txt")), "sync_bound")
    assert f"for up to {sync['stake_ns'] / 1e6:.0f} ms" in sync["message"]


def test_low_achieved_occupancy_is_no_warning_at_drams_peak():
    def findings(dram):
        metrics = [
            ("Duration", "usecond", 1000),
            ("DRAM Throughput", "%", dram),
            ("Memory Throughput", "%", dram),
            ("Registers Per Thread", "register/thread", 32),
            ("Achieved Occupancy", "%", 20),
        ]
        table = '"ID","Kernel Name","Block Size","Grid Size","CC","Section Name","Metric Name","Metric Unit",'
        table += '"Metric Value"\n'
        table += "".join(f'"0","k","(256, 1, 1)","(86400, 1, 1)","8.0","S","{m}","{u}","{v}"\n' for m, u, v in metrics)
        report = run_json("audit", "-", "-d", "a100", stdin=table)
        return [f["severity"] for f in found(report, "low_achieved_occupancy")]

    assert (findings(20), findings(88), findings(92)) == (["warning"], ["info"], [])
