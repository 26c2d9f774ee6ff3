"""diff passes only what it has judged. Expected blocks are from the CUDA Programming Guide's limits for sm_80."""

import itertools
import json

import pytest
from harness import ROOT, flowing, run


def entry(name, regs=32, arch="sm_80", smem=0, spills=0):
    """A name that is not mangled is read as it is, as in a log that went through c++filt."""
    return (
        f"ptxas info    : Compiling entry function '{name}' for '{arch}'\n"
        f"ptxas info    : Function properties for {name}\n"
        f"    {spills} bytes stack frame, {spills} bytes spill stores, {spills} bytes spill loads\n"
        f"ptxas info    : Used {regs} registers, {smem} bytes smem\n"
    )


def saved(log, *flags):
    return run("inspect", "-", "--format", "json", *flags, stdin=log).stdout


def built(**limits):
    """A baseline whose kernel k has limits that no log shows."""
    kernel = {"symbol": "k", "arch": "sm_90", "regs": 32, "static_smem": 0, "stack": 0, "limits_from": "code"}
    other = kernel | {"symbol": "other", "arch": limits.get("arch", "sm_90")}
    return json.dumps({"baseline": 1, "kernels": [kernel | limits, other]})


@pytest.fixture
def diff(tmp_path):
    def between(old, new, flags="", policy=None, status=1):
        (tmp_path / "old").write_text(old)
        (tmp_path / "new").write_text(new)
        if policy:
            (tmp_path / "p.yaml").write_text("format: 1\n" + policy)
            flags += " --policy p.yaml"
        return run("diff", "old", "new", *flags.split(), status=status, cwd=tmp_path)

    return between


@pytest.fixture
def changes(diff):
    return lambda old, new, flags="", policy=None: json.loads(
        diff(old, new, flags + " --format json", policy, status=(0, 1)).stdout
    )["changes"]


@pytest.fixture
def outcome(changes):
    """The checks that fired, with a mark on those that fail."""
    return lambda *args, **named: " ".join(c["check"] + "!" * c["fails"] for c in changes(*args, **named))


GEMM = entry("gemm")
TWO_OLD, TWO_NEW = GEMM + entry("gemm", arch="sm_90"), GEMM + entry("gemm", 128, "sm_90")


def test_each_named_device_must_have_something_compared(diff):
    assert "nothing to compare on MI300X" in diff(GEMM, GEMM, "-d a100,mi300x", status=2).stderr
    assert "on sm_90" in diff(saved(GEMM, "-d", "a100,h100"), GEMM, status=2).stderr
    assert "on H100" in diff(GEMM, TWO_NEW, "-d a100,h100", status=2).stderr
    assert "launches in either" in diff(GEMM, GEMM, "--dyn-smem 300K", status=2).stderr
    mixed = GEMM + "remark: Function Name: k\nremark:  VGPRs: 9\n"
    assert "name a device" in diff(mixed, mixed, status=2).stderr
    unknown = GEMM + entry("gemm", arch="sm_990")
    assert "sm_990 cannot be judged" in diff(unknown, unknown, status=2).stderr


def test_a_baseline_may_not_hide_a_target(diff):
    baseline = saved(TWO_OLD, "--arch", "sm_80")
    for flags in "", "-d a100,h100":
        assert "filtered by arch sm_80, which hides gemm" in diff(baseline, TWO_NEW, flags, status=2).stderr
    for flags in "--arch sm_80", "-d a100":
        diff(baseline, TWO_NEW, flags, status=0)
    assert "only sm_80, for which the old" in diff(saved(TWO_OLD, "-d", "a100"), TWO_NEW, status=0).stdout


def test_a_new_target_is_compared_with_the_code_that_it_displaces(diff):
    assert "gemm on sm_86 [blocks]" in diff(GEMM, GEMM + entry("gemm", 128, "sm_86"), "--block 256").stdout


def test_a_missing_figure_fails(outcome):
    cut = GEMM + "ptxas info    : Compiling entry function 'copy' for 'sm_80'\n"
    assert outcome(GEMM + entry("copy"), cut) == outcome(GEMM, cut) == "unjudged!"
    assert outcome(GEMM, cut, policy="waivers: [{kernel: copy, checks: unjudged, reason: r}]") == "unjudged"


def test_a_block_that_never_fitted_hides_no_regression(outcome):
    assert outcome(entry("k", 80), entry("k", 200), "--block 1024") == "blocks! unjudged"


def test_a_change_in_what_launches_in_neither_build_fails(outcome):
    big, flags = entry("big", smem=40000), "--dyn-smem 140K"
    assert outcome(GEMM + big, GEMM + big, flags) == "unjudged"
    assert outcome(GEMM + big, GEMM + entry("big", 128, smem=40000), flags) == "unjudged!"


def test_a_kernel_with_only_ptx(outcome):
    build = json.loads(built())
    ptx = {"symbol": "old", "arch": "compute_80", "static_smem": 0, "limits_from": "code", "path": "old.o"}
    alone = json.dumps(build | {"ptx_kernels": [ptx]})
    grown = json.dumps(build | {"ptx_kernels": [ptx | {"static_smem": 40000}]})
    assert outcome(alone, alone) == outcome(grown, alone) == ""
    assert outcome(alone, alone, "--strict") == outcome(alone, grown, "-d h100") == "unjudged!"
    assert outcome(alone, grown, policy="waivers: [{kernel: old, checks: unjudged, reason: r}]") == "unjudged"
    build["kernels"].append(ptx | {"arch": "sm_80", "regs": 32, "stack": 0, "built_for": "sm_80 compute_80"})
    both = json.dumps(build)
    assert (outcome(both, both, "--strict"), outcome(both, both, "--strict -d h100")) == ("", "unjudged!")


def test_reports_that_cannot_be_told_apart_are_not_passed(outcome):
    a, b = entry("a").splitlines(keepends=True), entry("b", 128).splitlines(keepends=True)
    old = entry("a") + entry("b", 128) + GEMM
    assert outcome(old, "".join(a[:1] + b + a[1:]) + GEMM) == ""
    assert outcome(old, "".join(a[:3] + b + a[3:]) + GEMM) == "unjudged! unjudged!"


def test_an_entry_that_matches_nothing(diff):
    for policy in "kernels:\n- {kernel: Gemm, block: 128}", "budgets:\n- {kernel: Gemm, min_blocks: 1}":
        refusal = diff(GEMM, GEMM, policy=policy, status=2).stderr
        assert "p.yaml:3" in refusal and "matches no kernel of either build; did you mean 'gemm'" in refusal
    for flags, policy in (
        ("", "waivers: [{kernel: Gemm, reason: r}]"),
        ("", "kernels: [{kernel: amd_only, block: 64, devices: mi300x}]"),
        ("-k gemm", "kernels: [{kernel: copy, block: 64}]"),
    ):
        assert "was not used" in diff(GEMM + entry("copy"), GEMM + entry("copy"), flags, policy, status=0).stdout


@pytest.mark.parametrize(
    "name",
    [
        "_ZN2ns5scaleINS_4TileELj4ELb1EEEvPf",
        "void ns::scale<ns::Tile, 4u, true>(float*)",
        "ns::scale<ns::Tile, (unsigned int)4, (bool)1>",
        "scale<Tile, 4u, true>",
        "scale",
        "ns::s?ale<*>",
        "*Tile, 4u*",
        "_ZN2ns*",
        "*[s]cale*",
    ],
)
def test_every_form_of_a_name_finds_its_entry(changes, name):
    old, new = (entry("_ZN2ns5scaleINS_4TileELj4ELb1EEEvPf", regs) for regs in (32, 128))
    (change,) = changes(old, new, policy=f'kernels: [{{kernel: "{name}", block: 96}}, {{kernel: "*", block: 64}}]')
    assert change["new"]["block"] == [96, 1, 1]


# The first nine are as nvcc 13 and clang 14 print them.
@pytest.mark.parametrize(
    "line",
    [
        "ptxas error   : Entry function '_Z1kPi' uses too much shared data (0x13880 bytes, 0xc000 max)",
        "ptxas fatal   : Unresolved extern function '_Z1fv'",
        "ptxas x.ptx, line 3; fatal   : Parsing error near 'foo': syntax error",
        "nvcc fatal   : Unsupported gpu architecture 'sm_20'",
        'a.cu(1): error: identifier "x" is undefined',
        "b.cu:1:10: fatal error: no.h: No such file or directory",
        "a.cu:1:22: error: use of undeclared identifier 'x'",
        "2 errors generated when compiling for gfx90a.",
        "clang: error: no input files",
        "2026-01-05T10:11:12.1Z \x1b[01msrc/error.cu:4:1:\x1b[m\x1b[K \x1b[01;31m\x1b[Kerror: \x1b[m\x1b[Kexpected ';'",
        "3>C:\\src\\a.cu(12,3): error C2065: 'x': undeclared identifier",
        "nvlink error   : Undefined reference to '_Z1fv' in 'a.o'",
        "nvcc error   : 'cicc' died due to signal 9 (Kill signal)",
        "ld.lld: error: undefined symbol: f",
        "collect2: error: ld returned 1 exit status",
        "gmake[2]: *** [Makefile:76: main.cu.o] Error 255",
        "ninja: build stopped: subcommand failed.",
        "FAILED: CMakeFiles/a.dir/a.cu.o",
        "CMake Error at a.cu.o.Release.cmake:280 (message):",
        "error: command '/usr/local/cuda/bin/nvcc' failed with exit code 1",
        "RuntimeError: Error compiling objects for extension",
        "ERROR: Build did NOT complete successfully",
        "error: <unknown>:0:0: stack frame size (3000004) exceeds limit (131056) in function 'k'",
        "NMAKE : fatal error U1077: 'nvcc' : return code '0x2'",
        "scons: *** [a.o] Error 1",
        "NVC++-S-0155-Compiler failed to translate accelerator region",
    ],
)
def test_the_log_of_a_failed_build_is_not_judged(diff, line):
    assert "the build failed on line 5" in diff(GEMM + entry("copy"), GEMM + line + "\n", status=2).stderr


def test_other_talk_of_errors_is_no_failure(diff):
    lines = """nvcc -Werror all-warnings -c error.cu
a.cu(3): warning #177-D: variable "error" was declared but never referenced
a.cu:3:1: warning: unused label error: [-Wunused-label]
   12 |     printf("a.cu:1: error: %d", n);
make: [Makefile:3: clean] Error 1 (ignored)
12:30:01: error: could not reach the cache
max error: 0.001
error: pathspec 'v2' did not match any file(s) known to git
FAILED tests/test_io.py::test_read
    0 Error(s)
"""
    diff(GEMM, lines + GEMM + entry("error"), "--strict", status=0)


def test_a_newly_needed_opt_in(diff, outcome):
    old, new, flags = entry("k", smem=16384), entry("k", smem=20480), "--block 1024 --dyn-smem 32K"
    assert "say so with --opt-in" in flowing(diff(old, new, flags).stdout)
    assert outcome(old, new, flags + " --opt-in") == ""
    assert outcome(old, new, flags, "kernels: [{kernel: k, opt_in: true}]") == ""
    assert outcome(new, new, flags) == ""
    assert outcome(new, new, flags, "kernels: [{kernel: k, opt_in: false}]") == "launch!"


def test_limits_on_the_block(outcome):
    free, bounded = built(), built(launch_bounds=128)
    wide, narrow, square = (built(required_block=shape) for shape in ([256, 1, 1], [128, 1, 1], [16, 16, 1]))
    assert outcome(free, bounded) == outcome(free, narrow) == "max_block"
    assert outcome(free, bounded, "--block 128") == outcome(wide, narrow, "--block 128") == ""
    for old, new, flags in (wide, narrow, "--block 256"), (wide, narrow, ""), (wide, square, ""):
        assert outcome(old, new, flags) == "launch!"
    assert outcome(free, narrow, "--block 256") == outcome(bounded, wide) == "launch!"
    assert outcome(narrow, narrow, "--block 256") == outcome(narrow, free) == ""
    triton = (built(required_block=[threads, 1, 1], dynamic_smem=0) for threads in (256, 128))
    assert outcome(*triton) == ""


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({"stub": "traps"}, "launch!"),
        ({"tensor_memory": 576}, "launch!"),
        ({"tensor_memory": 64}, "blocks!"),
        ({"stack": 560000, "spill_stores": 0}, "launch! stack"),
        ({"needs_cluster": True}, "launch!"),
        ({"required_cluster": [16, 1, 1]}, "launch!"),
        ({"required_cluster": [4, 1, 1]}, "cluster"),
        ({"max_cluster_size": 2}, "cluster"),
    ],
)
def test_any_new_limit_is_caught(outcome, limits, expected):
    new = built(arch="sm_100", **limits)
    assert outcome(built(arch="sm_100"), new, "-d b200 --block 128") == expected
    assert "!" not in outcome(new, new, "-d b200 --block 128")


def test_limits_that_the_old_input_lacks_raise_no_false_alarm(outcome):
    unknown, log = built(arch="sm_100", limits_from=None), built(arch="sm_100", limits_from="log")
    for limits in {"stub": "traps"}, {"tensor_memory": 64}, {"needs_cluster": True}, {"max_cluster_size": 2}:
        assert outcome(unknown, built(arch="sm_100", **limits)) == outcome(log, built(arch="sm_100", **limits)) == ""
    for limits in {"launch_bounds": 128}, {"required_block": [128, 1, 1]}:
        assert outcome(log, built(arch="sm_100", **limits)) == ""
    assert outcome(unknown, built(arch="sm_100", stub="traps", regs=4)) == "launch!"


def pairs(changes, old, new):
    """Every new kernel is worse, so each pair is reported."""
    found = changes("".join(map(entry, old)), "".join(entry(name, 128) for name in new), "--block 256")
    return sorted((c["old"]["name"], c["new"]["name"]) for c in found if c["old"] and c["new"])


@pytest.mark.parametrize(
    "form", ["k<{}, {}, false>(int)", "k<false, {}, {}>(int)", "k<{}, true, {}>(long)", "k<1, {}, 2, {}>(int)"]
)
def test_a_new_template_parameter_is_found_wherever_it_is(changes, form):
    values = list(itertools.product(("true", "false"), repeat=2))
    old, new = ([f"void {shape.format(*each)}" for each in values] for shape in ("k<{}, {}>(int)", form))
    assert pairs(changes, old, new[::-1]) == sorted(zip(old, new, strict=True))
    assert pairs(changes, new, old) == sorted(zip(new, old, strict=True))


@pytest.mark.parametrize(
    "expected",
    [
        [("k<64>", "k<64, false>"), ("k<64>", "k<64, true>")],
        [("k<32, float>", "k<48, float>"), ("k<32, half>", "k<48, half>"), ("k<64, float>", "k<128, float>")],
        [
            ("k<32, false>", "k<256, false, false>"),
            ("k<32, true>", "k<256, true, false>"),
            ("k<32, true>", "k<256, true, true>"),
        ],
        [("k<Tile<1, 2> >", "k<Tile<1, 2, 0> >"), ("k<Tile<3, 4> >", "k<Tile<3, 4, 0> >")],
        [("k(double*)", "k(double*, int)"), ("k(float*)", "k(float*, int)")],
        [("a::k<1>", "a::k<1, 0>"), ("b::k<1>", "b::k<1, 0>"), ("v1::f(int)", "v2::f(int)")],
        [("k", "void k<float>(float*)")],
    ],
)
def test_changed_names_find_their_heirs(changes, expected):
    old, new = (sorted(set(side)) for side in zip(*expected, strict=True))
    assert pairs(changes, old, new) == expected


def test_what_is_not_paired(diff, outcome):
    assert outcome(entry("k<1>"), entry("k<1>") + entry("k<2>", 128)) == "added"
    assert outcome(entry("k<1, 0>") + entry("k<2, 0>", 16), entry("k<1, 0, 0>"), "--block 256") == "removed"
    assert outcome(GEMM + entry("a"), GEMM + entry("b")) == "added removed"
    assert outcome(GEMM + entry("a"), GEMM + entry("b", 128)) == "replaced removed"
    assert "[no_code]" in diff(GEMM + entry("k<1>"), GEMM + entry("k<1, 0>", arch="sm_90"), "-d a100").stdout


def test_the_old_name_of_a_kernel_still_selects_it(changes):
    old, new = entry("k<1>"), entry("k<1, 0>", 128)
    (change,) = changes(old, new, "-k k<1>", 'kernels: [{kernel: "k<1>", block: 96}]')
    assert change["new"]["block"] == [96, 1, 1] and change["message"].endswith("it was k<1>")


# 80 registers leave 24 warps of 64: three blocks of 256 threads.
@pytest.mark.parametrize(
    ("key", "kept", "broken"),
    [
        ("min_blocks", 3, 4),
        ("min_occupancy", "37.5%", "38%"),
        ("max_regs", 80, 79),
        ("max_smem", "3K", 3071),
        ("max_stack", 8, 7),
    ],
)
def test_budgets(outcome, key, kept, broken):
    log, flags = entry("k", 80, smem=1024, spills=8), "--block 256 --dyn-smem 2K"
    assert outcome(log, log, flags, f"budgets: [{{{key}: {kept}}}]") == ""
    assert outcome(log, log, flags, f"budgets: [{{{key}: {kept}}}, {{kernel: k, {key}: {broken}}}]") == "budget!"


def test_a_ban_on_spills(outcome):
    ban, spilling = "budgets: [{spills: false}]\n", entry("k", spills=8)
    assert outcome(GEMM, GEMM, policy=ban) == ""
    assert outcome(GEMM, GEMM + spilling, policy=ban) == "budget! more_spills"
    assert outcome(spilling, spilling, policy=ban + "waivers: [{kernel: k, reason: r}]") == "budget!"
    assert outcome(spilling, spilling, policy=ban + "waivers: [{kernel: k, checks: budget, reason: r}]") == "budget"
    assert outcome(built(stack=16), built(stack=16), policy=ban) == "budget!"


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ("budgets: [{kernel: gemm}]", "needs a limit"),
        ("budgets: [{min_occupancy: 0.5}]", "a percentage such as 50%"),
        ("budgets: [{spills: true}]", "can only be false"),
        ("budgets: [{min_blocks: }]", "a whole number"),
        ("kernels: [{<<: 3, kernel: gemm}]", "<< takes a map"),
        ('kernels: [{"<<": {block: 32}, kernel: gemm}]', "unknown key '<<'"),
    ],
)
def test_bad_entries(diff, policy, cause):
    assert cause in diff(GEMM, GEMM, policy=policy, status=2).stderr


def test_merge_keys(changes, tmp_path):
    policy = """x-small: &small {block: 64, dynamic_smem: 1K}
kernels:
- &a {kernel: a, block: 256}
- {<<: *a, kernel: b}
- {kernel: c, <<: [*small, *a]}
- {block: 96, <<: *small, kernel: d}
"""
    found = changes("".join(map(entry, "abcd")), "".join(entry(k, 128) for k in "abcd"), policy=policy)
    launches = [(c["new"]["block"][0], c["new"]["dynamic_smem"]) for c in found]
    assert launches == [(256, None), (256, None), (64, 1024), (96, 1024)]
    (tmp_path / "gpu.yaml").write_text(".base: &base {extends: a100, sm_count: 7}\n<<: *base\nname: Mine\n")
    shown = run("devices", "show", tmp_path / "gpu.yaml", "--format", "json").stdout
    assert json.loads(shown)["devices"][0]["sm_count"] == 7


@pytest.mark.parametrize("form", ["csv", "sarif"])
def test_notes_go_to_standard_error(diff, form):
    assert "note: kernels without a known block" in diff(GEMM, GEMM, f"--format {form}", status=0).stderr


def test_other_json_is_no_baseline(diff):
    audit = run("audit", ROOT / "examples/gpu-trace.csv", "--format", "json").stdout
    report = diff(GEMM, GEMM, "--format json", status=0).stdout
    for text, kind in (audit, "`launchfit audit`"), (report, "`launchfit diff`"), ('{"traceEvents": []}', "a profile"):
        assert kind in run("inspect", "-", stdin=text, status=2).stderr
        assert kind.replace("a profile", "no kernel launch") in diff(text, GEMM, status=2).stderr
    assert "not the JSON of" in diff(built().replace("baseline", "schema"), GEMM, status=2).stderr
    diff(json.dumps(dict(reversed(json.loads(saved(GEMM)).items()))), GEMM, status=0)
