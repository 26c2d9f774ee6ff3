"""The rules that a kernel or an architecture brings. tests/reference/test_kernel_limits.py has those of real builds."""

import pytest
from harness import flowing, run, run_json

HEAD = ".version 8.0\n.target sm_80\n.address_size 64\n"


def judged(flags, **options):
    return run_json("occupancy", *flags.split(), status=(0, 1), **options)["results"][0]


def broken(flags, **options):
    return [violation["rule"] for violation in judged(flags, **options)["violations"]]


@pytest.mark.parametrize(
    ("flags", "rules"),
    [
        ("-d b200 --tmem 512", []),
        ("-d b200 --tmem 576", ["tensor_memory"]),
        ("-d sm_107 --tmem 576", []),
        ("-d rtx5090 --tmem 32", ["tensor_memory"]),
        ("-d h100 --tmem 0", []),
        ("-d h100 --stack 512K", []),
        ("-d h100 --stack 524289", ["local_memory"]),
        # A whole GH100 has 144 SMs, each of which holds 8 such blocks.
        ("-d sm_90 --block 256 --regs 32 --cooperative --grid 1152", []),
        ("-d sm_90 --block 256 --regs 32 --cooperative --grid 1153", ["cooperative_grid"]),
        ("-d gfx942 --block 256 --cooperative --grid 4000", ["cooperative_grid"]),
        ("-d mi300x --stack 1M", ["local_memory"]),
    ],
)
def test_limits_from_flags(flags, rules):
    assert broken(flags) == rules


@pytest.mark.parametrize(
    ("code", "rules"),
    [
        (".entry k() .maxntid 16, 16 { ret; }", []),
        (".entry k() .maxntid 128,1,1 { ret; }", ["launch_bounds"]),
        (".entry k() .reqntid 128 { ret; }", ["required_block"]),
        (".shared .b8 s[49153];\n.entry k() { ret; }", []),
        (".shared .b8 s[49153];\n.entry k() { st.shared.u8 [s], 1; }", ["static_shared_memory"]),
        (".func f() { .local .b8 a[300000]; call f; }\n.entry k() { .local .b8 a[300000]; call f; }", ["local_memory"]),
        (".entry k() {\n.loc 1 2 3\ntrap; }", ["no_code"]),
        (".entry k() { @!%p trap; ret; }", []),
        (".entry k() { @%p bra DONE; trap; DONE: ret; }", []),
        (".func f() { exit; }\n.entry k() { call f; trap; }", []),
    ],
)
def test_limits_from_ptx(code, rules):
    assert broken("- -d a100 --block 256", stdin=HEAD + code) == rules


def test_tritons_launch_applies_to_its_ptx(tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/k.ptx").write_text(HEAD + ".entry k() { ret; }")
    (tmp_path / "cache/k.json").write_text('{"num_warps": 4, "shared": 120000}')
    assert broken(f"{tmp_path}/cache/k.ptx -d rtx4090") == ["shared_memory"]


def test_ptx_with_the_line_ends_of_an_old_mac():
    text = f"// made by hand\n{HEAD}.entry k() .maxntid 128 {{ ret; }}".replace("\n", "\r")
    assert broken("- -d a100 --block 256", stdin=text) == ["launch_bounds"]


def test_ptx_that_is_cut_off_is_refused():
    assert "cut off" in run("occupancy", "-", "-d", "a100", stdin=HEAD + ".entry k() { ret;", status=2).stderr


FILL = """.reg .b32 %r<4>; .reg .b64 %d<3>; ld.param.u64 %d0, [p];
mov.u32 %r0, %tid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %ctaid.x; mad.lo.u32 %r3, %r2, %r1, %r0;
mul.wide.u32 %d1, %r3, 4; add.u64 %d2, %d0, %d1; st.global.u32 [%d2], %r3;"""


@pytest.mark.parametrize("body", ["", FILL], ids=["empty", "fill"])
def test_tune_keeps_to_the_bounds_of_ptx(tmp_path, body):
    (tmp_path / "k.ptx").write_text(HEAD + f".visible .entry k(.param .u64 p) .maxntid 128,1,1\n{{ {body} ret; }}\n")
    flags = ["-d", "a100", "--work", "1e6", "--regs", 32, "--repeats", 1, "--format", "csv"]
    run("tune", tmp_path / "k.ptx", *flags, "--", "sh", "-c", f"echo {{block_x}} >>{tmp_path}/tried; echo 1 ms")
    assert max(map(int, (tmp_path / "tried").read_text().split())) <= 128


def test_a_log_and_its_baseline_say_that_they_have_no_bounds():
    log = "ptxas info    : Compiling entry function 'k' for 'sm_80'\nptxas info    : Used 10 registers\n"
    for text in (log, run("inspect", "-", "--format", "json", stdin=log).stdout):
        assert "no launch bounds" in judged("- -d a100 --block 1024", stdin=text)["notes"][0]


def test_the_errors_are_those_that_users_see():
    text = flowing(run("occupancy", "-d", "a100", "--block", 2048, status=1).stdout)
    assert '"invalid configuration argument"; through the driver API' in text and '"invalid argument"' in text
    for flags, error in [
        ("--block 2048", "hipErrorInvalidValue"),
        ("--dyn-smem 80K", "hipErrorInvalidValue"),
        ("--smem 40K --dyn-smem 40K", "HSA_STATUS_ERROR_INVALID_ALLOCATION"),
    ]:
        assert judged(f"-d mi300x {flags}")["violations"][0]["error"] == error


def test_a_b300_has_32_barriers():
    assert judged("-d b300 --barriers 16 --block 128 --regs 32")["blocks_per_sm"] == 2
