import csv
import re

import pytest
from harness import ROOT, run, run_json, shared, shared_rows

# Where the catalogue departs from a dump on purpose.
LOW_POWER_MODE = {"orin-16gb-4sm.txt"}
UNNAMED = {"": "MI100", "gfx1035": "680M", "gfx950": "MI355X"}


def show(*devices, **options):
    return run_json("devices", "show", *devices, **options)["devices"]


def nvidia_gpus(text):
    """Read apart from the product: name, architecture, SMs and L2 of each distinct GPU."""
    found = {}
    for name, body in re.findall(r'Device \d+: "(.*?)"(.*?)(?=Device \d+: "|\Z)', text, re.S):
        if version := re.search(r"version number:\s+(\d+)\.(\d)", body):
            sms = re.search(r"\(\s*(\d+)\) Multiprocessors", body)
            l2 = re.search(r"L2 Cache Size:\s+([\d,]+)", body)
            found[name] = (f"sm_{version[1]}{version[2]}", int(sms[1]), int(l2[1].replace(",", "")))
    return found


def amd_gpus(path):
    if path.suffix == ".csv":
        rows = [row for row in csv.DictReader(path.open()) if row["Agent_Type"] == "GPU"]
        return {(row["Product_Name"], row["Name"], int(row["Cu_Count"])) for row in rows}
    pattern = r"Name: +(gfx\w+).*?Marketing Name: *([^\n]*).*?Compute Unit: +(\d+)"
    return {(name.strip(), arch, int(cus)) for arch, name, cus in re.findall(pattern, path.read_text(), re.S)}


def test_every_devicequery_dump_imports_and_agrees_with_the_catalogue():
    paths = sorted(shared("corpus/nvidia/devicequery").iterdir())
    assert len(paths) >= 43
    for path in paths:
        if path.name == "gts250.txt":
            assert "starts at 2.0" in run("devices", "import", path, status=2).stderr
            continue
        expected = nvidia_gpus(path.read_text())
        imported = run_json("devices", "import", path)["devices"]
        assert [(d["arch"], d["sm_count"], d["l2_cache"]) for d in imported] == list(expected.values()), path
        for (name, (arch, sms, l2)), device in zip(expected.items(), imported, strict=True):
            (listed,) = show(name)
            assert (listed["arch"], listed["l2_cache"]) == (arch, l2), path
            assert listed["sm_count"] == sms or path.name in LOW_POWER_MODE
            for key in ["warps_per_sm", "registers_per_block", "smem_per_block", "smem_per_sm", "warp_size"]:
                assert device[key] == listed[key], (path, key)


@pytest.mark.parametrize(
    ("dump", "mebibytes"),
    [
        ("nvidia/devicequery/t4.txt", 14931),
        ("nvidia/devicequery/gb10-edited-by-author.txt", 122570),
        ("amd/rocminfo/mi210-rocminfo.txt", 67092480 >> 10),
        ("amd/rocminfo/680m-rocminfo.txt", 512),
    ],
)
def test_a_dump_gives_the_size_of_the_gpus_memory(dump, mebibytes):
    assert [device["memory"] for device in show(shared(f"corpus/{dump}"))] == [mebibytes << 20]


def test_every_product_with_memory_of_its_own_has_its_size():
    products = [device for device in run_json("devices", "list")["devices"] if device["sm_count"]]
    lacking = {device["name"] for device in products if not device["memory"]}
    assert lacking == {"Radeon 680M", "Radeon 780M", "Radeon 890M", "Radeon 8060S"}


def test_every_amd_dump_imports_and_agrees_with_the_catalogue():
    paths = [*shared("corpus/amd/rocminfo").iterdir(), *shared("corpus/amd/rocprofv3").glob("*agent_info.csv")]
    assert len(paths) >= 18
    for path in paths:
        ((name, arch, cus),) = amd_gpus(path)
        (imported,) = show(path)
        (listed,) = show(UNNAMED[arch] if name == "AMD Radeon Graphics" else UNNAMED.get(name, name))
        assert (imported["arch"], imported["sm_count"]) == (listed["arch"], listed["sm_count"]) == (arch, cus), path
        for key in ["warps_per_sm", "smem_per_block", "warp_size"]:
            assert imported[key] == listed[key], (path, key)


def test_every_gpu_of_the_sweeps_resolves():
    gpus = {(row["device"], row["arch"], int(row["sm_count"])) for row in shared_rows("sweeps/measured.csv")}
    assert len(gpus) == 23
    for (_, arch, sms), device in zip(gpus, show(*(name for name, *_ in gpus)), strict=True):
        assert (device["arch"], device["sm_count"]) == (arch, sms)


def test_imported_files_work_by_path_and_by_name(tmp_path):
    dump = (ROOT / "examples/devicequery.txt").read_text()
    two = dump + dump.replace('0: "NVIDIA GeForce RTX 3080', '1: "Lab: card #2').replace("(068)", "(034)")
    assert "folder" in run("devices", "import", "-", "-o", tmp_path / "one.yaml", stdin=two, status=2).stderr
    run("devices", "import", "-", "-o", tmp_path, stdin=two)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lab-card-2.yaml", "rtx-3080.yaml"]

    found = show("rtx3080", "LAB card 2", tmp_path / "lab-card-2.yaml", env={"LAUNCHFIT_DEVICE_PATH": str(tmp_path)})
    assert [(d["clock_mhz"], d["sm_count"], d["memory_bandwidth_gbs"]) for d in found] == [
        (1905, 68, 800),
        (1905, 34, 800),
        (1905, 34, 800),
    ]
    assert found[1]["name"] == "Lab: card #2"


def test_diff_shows_only_what_differs():
    document = run_json("devices", "diff", "h100", "examples/my-gpu.yaml")
    assert document["differences"] == [{"key": "sm_count", "first": 132, "second": 66}]
    assert "same values" in run("devices", "diff", "h100", "h100-sxm").stdout
    assert "two devices" in run("devices", "diff", "h100", status=2).stderr


def test_list_and_show():
    devices = run_json("devices", "list")["devices"]
    assert sum(device["sm_count"] is not None for device in devices) >= 70
    assert len(run("devices", "list", "--format", "csv").stdout.splitlines()) == len(devices) + 1
    assert {device["vendor"] for device in run_json("devices", "list", "amd")["devices"]} == {"amd"}
    text = run("devices", "show", "h100").stdout
    assert "commonest variant" in text
    assert re.search(r"sm_count +132 +\[1\]", text)


def test_list_takes_a_word_as_devices_are_named():
    def names(word):
        return [device["name"] for device in run_json("devices", "list", word)["devices"]]

    assert names("rtx4090") == ["RTX 4090 D", "RTX 4090 Laptop", "RTX 4090"]
    assert names("NVIDIA GeForce RTX 5090") == ["RTX 5090"]
    assert "H100 SXM" in names("SM90")
    assert "nearest names" in run("devices", "list", "rtx4091", status=2).stderr


def test_import_refuses_flags_that_it_would_ignore():
    assert "-d" in run("devices", "import", "examples/devicequery.txt", "-d", "h100", status=2).stderr


def test_a_port_of_devicequery_to_hip_does_not_make_an_amd_gpu_a_hopper():
    dump = (ROOT / "examples/devicequery.txt").read_text().replace("NVIDIA GeForce RTX 3080", "AMD Instinct MI210")
    assert "rocminfo" in run("devices", "import", "-", stdin=dump.replace("8.6", "9.0"), status=2).stderr


def test_a_device_file_may_have_its_extension_in_capitals(tmp_path):
    (tmp_path / "BASE.YAML").write_text("extends: sm_90\nsm_count: 7\n")
    (tmp_path / "lab.yaml").write_text("extends: BASE.YAML\n")
    assert show(tmp_path / "lab.yaml")[0]["sm_count"] == 7


def test_early_mi300_targets_have_the_limits_of_gfx942():
    for arch in ["gfx940", "gfx941"]:
        differences = run_json("devices", "diff", "gfx942", f"{arch}:xnack-")["differences"]
        assert differences == [{"key": "arch", "first": "gfx942", "second": arch}]


@pytest.mark.parametrize("word", ["sm_90", "9.0", "compute_90"])
def test_listing_an_architecture_gives_its_products(word):
    devices = run_json("devices", "list", word)["devices"]
    assert {device["arch"] for device in devices} == {"sm_90"} and "H100 SXM" in [device["name"] for device in devices]
