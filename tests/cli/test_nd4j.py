import gzip
import random
import re

import pytest
from harness import ROOT, run, run_json, shared, shared_rows

LOG = "corpus/pasted/nd4j-2017.log"
FIGURE = re.compile(r"(base shmem|[\w.]+): \[(\d+)\]")


def test_the_2017_log_replays_and_gives_away_its_device():
    audit = run_json("audit", shared(LOG), "--fail-on", "error")
    (source,) = audit["inputs"]
    assert audit["launch_count"] == sum(kernel["calls"] for kernel in audit["kernels"]) == 52
    counts = {"checked": 52, "matched": 52, "without_inputs": 0, "fields_checked": 449}
    assert audit["replay"] == counts | {"mismatches": []}
    assert source["device"] == "GTX 1070"
    ranges = {name: (found["least"], found["most"]) for name, found in source["inferred"].items()}
    assert ranges == {
        "sm_count": (15, 15),
        "blocks_per_sm": (32, 32),
        "grid_limit": (4096, 5119),
        "max_block": (256, 768),
        "min_block": (32, 63),
    }
    assert all(kernel["regs"] is None and kernel["total_ns"] is None for kernel in audit["kernels"])


def test_its_findings_have_assumptions_and_a_better_launch():
    findings = run_json("audit", shared(LOG))["findings"]
    text = run("audit", shared(LOG), "--all").stdout
    for kind, words in [
        ("block_caps_occupancy", "131072 elements get 32-thread blocks and at most 50% occupancy"),
        ("tail_wave", "978 blocks of 64 threads: 2 waves of 480 and 18 blocks"),
    ]:
        finding = next(f for f in findings if f["id"] == kind and words in f["message"])
        assert "register" in " ".join(finding["assumptions"])
        assert finding["better"]["block"][0] >= 64
        assert words in text


def test_every_decision_of_the_log_from_the_heuristic():
    rows = shared_rows("cases/nd4j.csv")
    assert len(rows) == 12
    inputs = "version sm_count grid_limit max_block min_block length tad_length elem_bytes scratch_per_thread"
    steps = {
        "blocks_per_mp": "blocksPerMP",
        "effective_block_limit": "effectiveBlockLimit",
        "num_tads": "numTads",
        "first_block": "numThreads",
        "shmem_threshold": "shmemThreshold",
        "desired_shared": "desiredShared",
        "mab": "MAB",
        "reduction_per_block": "reductionPerBlock",
    }
    for row in rows:
        flags = [f"--{key.replace('_', '-')}={row[key]}" for key in inputs.split() if row[key]]
        flags = [flag.replace("--elem-", "--element-") for flag in flags]
        (result,) = run_json("heuristic", f"nd4j-{row['rule']}", "-d", row["cc"], *flags)["results"]
        assert result["grid"] == [int(row["grid"]), 1, 1]
        assert result["block"] == [int(row["block"]), 1, 1]
        assert result["dynamic_smem"] == int(row["dyn_shared"])
        values = {step["name"]: step["value"] for step in result["steps"]}
        assert all(values[name] == int(row[column]) for column, name in steps.items() if row[column])


def altered_logs(text, change):
    """The log with one figure changed, for each figure of each distinct line."""
    lines = text.splitlines()
    for line in dict.fromkeys(lines):
        index = lines.index(line)
        for figure in FIGURE.finditer(line):
            value = change(figure[1], int(figure[2]))
            altered = line[: figure.start(2)] + str(value) + line[figure.end(2) :]
            yield index + 1, figure[1], value, "\n".join([*lines[:index], altered, *lines[index + 1 :]]) + "\n"


@pytest.mark.parametrize("seed", [0, 1])
def test_one_altered_figure_is_exactly_one_mismatch(seed):
    rng = random.Random(seed)

    def change(label, value):
        # Near lengths give the same launch, so nothing in the log could tell them apart.
        if label == "problemLength":
            return value * 1000 if value < 100000 else value // 1000
        return value + 1 if seed == 0 else rng.choice([2 * value + 32, value + 32, value * 10 + 7])

    count = 0
    for line, label, value, text in altered_logs(shared(LOG).read_text(), change):
        replay = run_json("audit", "-", "--fail-on", "error", stdin=text, status=1)["replay"]
        assert [(m["line"], m["field"], m["found"]) for m in replay["mismatches"]] == [(line, label, value)]
        assert (replay["checked"], replay["matched"]) == (52, 51)
        count += 1
    assert count > 100


def test_a_mismatch_belongs_to_nd4j():
    log = (ROOT / "examples/nd4j.log").read_text().replace("base shmem: [344]", "base shmem: [345]", 1)
    run("audit", "-", "--library", "nd4j", "--fail-on", "error", stdin=log, status=1)
    assert run_json("audit", "-", "--library", "none", stdin=log)["findings"] == []


def test_settings_other_than_the_defaults_are_inferred():
    """A K80 with the native limits of 128 blocks and 512 threads, on ND4J 0.7 with doubles."""
    log = """D8 opNum:[1]
Launch context: numBlocks: [26], numThreads: [512], countMap: [13], shmemThreshold: [114688], \
desiredShared: [57344], elementSize: [8]
MAB: [13], memory_floor: [344], memory_limit: [8536], reductionPerBlock: [8192]
Preliminary reduce launch params: gridSize: [26], blockSize: [512], base shmem: [8536], \
reduction_per_block: [8192], blocksPerMP: [2]
Reduce LaunchParams: xLength: [26000], numTads: [26], tadLength: [1000], launchDims.x: [26], launchDims.y: [512], \
launchDims.z: [8536]
D4 opNum:[1]
Preliminary scalar launch params: gridSize: [256], blockSize: [224], base shmem: [344], blocksPerMP: [9], \
problemLength: [1000000], effectiveBlockLimit: [208]
"""
    audit = run_json("audit", "-", stdin=log)
    (source,) = audit["inputs"]
    assert audit["replay"]["matched"] == 2
    assert (source["inferred"]["grid_limit"]["value"], source["inferred"]["max_block"]["value"]) == (128, 512)
    assert source["device"] == "K80"
    assert "0.7" in source["device_basis"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: gzip.compress(text.encode("utf-8-sig")),
        lambda text: "".join(f"12:00:01 | {line}  \n\n" for line in text.splitlines()).encode(),
        lambda text: text.replace(" ", "\u00a0").encode(),
    ],
)
def test_however_the_log_was_saved(save):
    text = (ROOT / "examples/nd4j.log").read_text()
    assert run_json("audit", "-", stdin=save(text)) == run_json("audit", "-", stdin=text)


def test_ranges_of_lengths():
    def lengths(value):
        return [r["length"] for r in run_json("heuristic", "nd4j-flat", "-d", "gtx1070", "--length", value)["results"]]

    assert lengths("1e3..5e3") == [1000, 2000, 4000, 5000]
    assert lengths("10..30:10,2^10..2^14:x4") == [10, 20, 30, 1024, 4096, 16384]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("nd4j-flat -d gtx1070", "needs --length"),
        ("nd4j-falt -d gtx1070 --length 1", "did you mean nd4j-flat"),
        ("nd4j-flat -d sm_61 --length 1", "SM count"),
        ("nd4j-flat -d gtx1070 --length 9..1", "range"),
        ("nd4j-flat -d gtx1070 --length 1,000,000", "1e6"),
        ("nd4j-flat -d gtx1070 --length 1..1e9:1", "more than 10000"),
        ("nd4j-flat -d gtx1070 --length 1 --version 0.6.0", "earlier versions"),
        ("nd4j-flat -d gtx1070 --length 1 --grid-limit 9000", "at most 8192"),
        ("nd4j-flat -d gtx1070 --length 1 --tad-length 1", "does not use --tad-length"),
        ("nd4j-tad -d gtx1070 --length 10 --tad-length 11", "at most 10"),
    ],
)
def test_bad_arguments(flags, cause):
    assert cause in run("heuristic", *flags.split(), status=2).stderr
