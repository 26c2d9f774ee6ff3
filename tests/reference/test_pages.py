"""The HTML pages as a browser sees them. A script added to each page reports what is there."""

import csv
import html
import json
import re
import subprocess

import pytest
from harness import BUILD, flowing, pytorch_trace, run, run_json, shared, tool

WATCH_ERRORS = """<script>const errors = [];
onerror = (message) => { errors.push(message); parent.answer = JSON.stringify({errors, strays: []}); };</script>"""
HELPERS = """
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
const column = (index) => all("tbody tr", all("table").at(-1)).map((row) => row.cells[index].textContent);
const box = (shape) => shape.getBoundingClientRect();
const texts = (selector, root) => all(selector, root).map((each) => each.textContent.trim());
const heading = (name) => all("th").findLast((cell) => cell.textContent === name);
const search = (text) => { const field = all(".search").at(-1); field.value = text; field.oninput(); };
const strays = all("svg").flatMap((svg) => {
    const frame = svg.getBoundingClientRect();
    return all("circle, rect, path, text", svg).filter((shape) => {
        const box = shape.getBoundingClientRect();
        return box.left < frame.left - 2 || box.right > frame.right + 2 || box.top < frame.top - 2 ||
               box.bottom > frame.bottom + 2;
    }).map((shape) => shape.outerHTML);
});
"""
# A headless window is never as narrow as a phone, but a frame can be.
FRAME = """<meta charset="utf-8"><script>onload = () => {{ document.body.textContent = answer; }};</script>
<body><iframe srcdoc="{page}" width="{width}" height="900"></iframe></body>"""
STAND_IN = dict.fromkeys(["LAUNCHFIT_LIBCUDA", "LAUNCHFIT_LIBHIP", "LAUNCHFIT_NVRTC"], str(BUILD / "stand-in.so"))


@pytest.fixture
def browse(tmp_path):
    def evaluate(script, *args, width=1300, **options):
        page = run(*args, "--format", "html", **options).stdout
        assert not re.search(r"<[^>]*\b(src=|href=(?!.#))|@import|url\(", page)
        assert not re.search(r'="[^"]*\b(nan|inf)\b', page)
        report = "parent.answer = JSON.stringify({value, errors, strays});"
        probe = f"<script>{HELPERS} const value = (() => {{ {script} }})(); {report}</script>"
        probed = html.escape(page.replace("<body>", "<body>" + WATCH_ERRORS) + probe)
        (tmp_path / "page.html").write_text(FRAME.format(page=probed, width=width))
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]
        flags += [f"--user-data-dir={tmp_path}/profile", "--window-size=1300,900", (tmp_path / "page.html").as_uri()]
        dom = subprocess.run([tool("chromium"), *flags], capture_output=True, text=True, check=True, timeout=300).stdout
        answer = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.S)[1]))
        assert (answer["errors"], answer["strays"]) == ([], [])
        return answer["value"]

    return evaluate


def test_occupancy_has_three_curves_with_the_launch_and_the_cliffs(browse):
    script = """return all("svg").map((svg) => [all(".curve", svg).length,
        all(".mark", svg).map((mark) => mark.textContent.trim()), all(".dot", svg).map((dot) => dot.textContent)]);"""
    charts = browse(script, "occupancy", "-d", "a100,mi300x", "--regs", 72, "--block", 256)
    assert [curves for curves, *_ in charts] == [2, 2, 2]
    assert all(
        marks == ["This launch on A100 SXM4 40GB: 37.5%", "This launch on MI300X: 87.5%"] for _, marks, _ in charts
    )
    assert any("65 to 80: 3 blocks" in cliff for cliff in charts[1][2])


def test_the_end_of_a_curve_is_no_cliff(browse):
    script = 'return all(".dot", all("svg")[1]).map((dot) => dot.textContent.match(/to (\\d+)/)[1]);'
    # 65,536 registers hold 2 blocks of 1024 threads up to 32 each, and 1 up to 64.
    assert browse(script, "occupancy", "-d", "h100", "--regs", 64, "--block", 1024) == ["32", "64"]


def test_many_devices_each_have_their_own_colour(browse):
    script = """const colours = (shapes) => shapes.map((shape) => getComputedStyle(shape).color);
        return [colours(all(".curve", all("svg")[0])), colours(all(".legend span"))];"""
    devices = "h100,a100,t4,v100,k80,rtx4090,mi300x,mi250x,rx7900xtx,gtx1070,l4"
    curves, legend = browse(script, "occupancy", "-d", devices, "--regs", 32, "--block", 256)
    assert curves == legend and len(set(curves)) == 11


def test_a_launch_that_fails_still_has_its_page(browse):
    flags = ["occupancy", "-d", "sm_62", "--regs", 300, "--block", 5000, "--dyn-smem", "1M"]
    assert "cannot launch" in browse("return document.body.innerText;", *flags, status=1)


def test_advice_is_a_curve_in_one_dimension_and_a_heat_map_in_two(browse):
    script = 'return [all(".curve").length, all(".dot").length, all(".cell").length, all(".ring").length];'
    for work, flat in [("1e7", True), ("4096x4096", False)]:
        flags = ["advise", "-d", "a100", "--work", work, "--preset", "stencil"]
        count = len(run_json(*flags)["results"][0]["candidates"])
        assert browse(script, *flags) == ([1, count, 0, 0] if flat else [0, 0, count, 1])


def test_the_audit_draws_a_tail_to_scale(browse):
    script = """return all(".tail").map((tail) => [tail.closest(".waves").textContent,
        box(tail).height / box(tail.parentNode).height]);"""
    tails = browse(script, "audit", "examples/nd4j.log")
    assert tails
    for text, share in tails:
        blocks, capacity = map(int, re.findall(r"\d+", text))
        assert share == pytest.approx(blocks / capacity, abs=0.005)


def test_a_tail_over_half_full_is_drawn_if_it_is_a_finding(browse, tmp_path):
    """Each of the 108 SMs holds one block, so the last waves have 57 and 100 blocks."""
    (tmp_path / "t.csv").write_text("Kernel,Time (ms),Grid,Block,Regs\nsolver,9,165,256,200\nsolver,9,208,256,200\n")
    script = 'return all(".tail").map((tail) => tail.closest(".waves").textContent);'
    assert browse(script, "audit", tmp_path / "t.csv", "-d", "a100") == ["57 of 108 blocks in the last wave"]


def profile(path, names):
    with path.open("w", newline="") as file:
        rows = [[name, "a100", 32 * (1 + i % 32), 100 + i, 32, 1 + 7 * i] for i, name in enumerate(names)]
        csv.writer(file).writerows([["group", "device", "block_x", "grid_blocks", "regs", "duration_us"], *rows])
    return path


def test_ten_thousand_kernels_can_be_sorted_and_searched(browse, tmp_path):
    script = """const shown = column(0).length, first = column(0)[0];
        heading("time").click(); heading("time").click();
        const quickest = column(0).slice(0, 3);
        all(".more").at(-1).click();
        const after_more = column(0).length;
        search("KERNEL_777");
        return [shown, first, quickest, after_more, column(0).length];"""
    path = profile(tmp_path / "many.csv", [f"kernel_{i}" for i in range(10000)])
    assert browse(script, "audit", path) == [100, "kernel_9999", ["kernel_0", "kernel_1", "kernel_2"], 400, 11]


SPILLING = """return all("main *:not(.table *, svg *, pre *)").filter((each) => box(each).right > innerWidth + 1)
    .map((each) => each.outerHTML.slice(0, 200));"""


@pytest.mark.parametrize("width", [360, 1300])
def test_wide_names_stay_inside_the_page(browse, tmp_path, width):
    path = profile(tmp_path / f"{'wide' * 30}.csv", ["W" * 56, "MxE4m3_" * 20])
    assert browse(SPILLING, "audit", path, "--all", width=width) == []


def test_a_phone_shows_a_real_trace_s_findings_without_scrolling(browse):
    script = """return [document.documentElement.scrollWidth <= innerWidth, all(".finding td").length > 20,
        all(".finding .table").filter((table) => table.scrollWidth > table.clientWidth).length];"""
    trace = shared("corpus/nvidia/kineto/gp100-steps.json.gz")
    assert browse(script, "audit", trace, "--all", width=360) == [True, True, 0]


def test_the_strip_shows_when_kernels_and_copies_ran(browse, tmp_path):
    """Of 10 ms, a copy has the first 2, and kernels the third and the last two."""
    path = pytorch_trace(tmp_path / "t.json", [("k", 1, 1000, 160), ("k", 1, 2000, 160)], gap_us=5000)
    trace = json.loads(path.read_text())
    copy = {"ph": "X", "cat": "gpu_memcpy", "name": "Memcpy HtoD", "ts": -2000, "dur": 2000, "args": {"device": 0}}
    trace["traceEvents"].insert(0, copy)
    for event in trace["traceEvents"]:
        event["ts"] += 2000
    path.write_text(json.dumps(trace))
    script = """const svg = all(".strip svg")[0], frame = box(svg);
        const at = (share) => document.elementsFromPoint(frame.left + share * frame.width, frame.top + frame.height / 2)
            .find((shape) => shape.tagName === "path")?.getAttribute("class") ?? "idle";
        return [[.02, .18, .22, .28, .32, .78, .82, .98].map(at), texts(".key"), texts(".axis span").at(-1)];"""
    drawn, keys, end = browse(script, "audit", path)
    assert drawn == ["copies"] * 2 + ["kernels"] * 2 + ["idle"] * 2 + ["kernels"] * 2
    assert keys == ["kernels 3.00 ms (30%)", "only copies 2.00 ms (20%)", "idle 5.00 ms (50%)"] and end == "10.0 ms"


def test_bars_mark_the_kernels_with_findings(browse, tmp_path):
    kernels = [("full", 10, 2000, 1600), *((f"k{i}", 10, 1050, 1600) for i in range(12)), ("starved", 10, 1000, 1)]
    path = pytorch_trace(tmp_path / "t.json", kernels)
    script = """const rows = all(".row:has(.time)");
        const width = (selector, row) => all(selector, row).map((e) => box(e).width);
        const details = document.getElementById("too_few_blocks");
        details.open = false;
        all("a.tag")[0].onclick();
        return [details.open, rows.map((row) => [texts(".name", row)[0], texts(".tag", row), ...width(".time", row),
            ...width(".stake", row)])];"""
    opened, (full, *others, starved) = browse(script, "audit", path)
    (finding,) = run_json("audit", path)["findings"]
    assert opened and full[:2] == ["full", []] and len(full) == 3 and len(others) == 11
    assert starved[:2] == ["starved", ["too_few_blocks"]]
    assert starved[2] / full[2] == pytest.approx(0.5, abs=0.01)
    assert starved[3] / starved[2] == pytest.approx(finding["stake_ns"] / 10e6, abs=0.01)


def test_findings_are_a_table_that_says_its_sentence_once(browse, tmp_path):
    """A T4 has 40 SMs."""
    path = pytorch_trace(tmp_path / "t.json", [(f"k{blocks}", 10, 1000, blocks) for blocks in range(2, 9)])
    script = """const table = document.getElementById("too_few_blocks"), shown = all("tbody tr", table).length;
        all(".more", table)[0].click();
        return [shown, table.textContent, texts("th", table), all("tbody tr", table).map((row) => texts("td", row))];"""
    shown, text, headings, rows = browse(script, "audit", path)
    remedy = run_json("audit", path)["findings"][0]["remedy"]
    assert shown == 5 and text.count("SMs idle") == text.count(remedy) == 1
    assert "A blocks, leaving B of 40 SMs idle" in text
    figures = [[row[headings.index(name)] for name in ("kernel", "grid", "calls", "A", "B")] for row in rows]
    assert figures == [[f"k{blocks}", str(blocks), "10", str(blocks), str(40 - blocks)] for blocks in range(2, 9)]


def test_ranks_that_agree_share_a_strip_and_a_row(browse):
    script = (
        'return [texts(".strip .bold"), texts("#outliers td").slice(0, 2), column(1), texts("#too_few_blocks td")[1]];'
    )
    strips, odd, rows, finding = browse(script, "audit", shared("traces/ranks"))
    assert strips == ["ranks 0-4, 6, 7 (rank 3 is drawn)", "rank 5"]
    assert (odd, rows, finding) == (["rank 5", "decode"], ["0-4, 6, 7", "5"], "5")


def test_the_devices_of_a_dry_run_are_not_added_up(browse):
    log = "tests/stored/launch-log-1.json"
    script = """const devices = [];
        for (const each of all(".rows > *")) {
            if (each.tagName === "H3") devices.push([each.textContent, 0]);
            else devices.at(-1)[1] += parseFloat(texts(".share", each)[0]) || 0;
        }
        return devices;"""
    expected = [[each["device"], pytest.approx(100, abs=0.5)] for each in run_json("audit", log)["inputs"]]
    assert len(expected) > 1 and browse(script, "audit", log) == expected


def test_a_kernel_is_found_by_its_full_name(browse, tmp_path):
    names = [f"void at::native::gemm<{'Padding, ' * 9}Tile<{i}x64, '\"'>, {'Padding, ' * 9}1>(int)" for i in range(20)]
    script = """search("at::native <17x64");
        return all("#kernels tbody tr").map((row) => [row.cells[0].title, row.textContent.includes("17x64")]);"""
    assert browse(script, "audit", profile(tmp_path / "long.csv", names)) == [[names[17], False]]


def test_variants_in_a_build_can_be_told_apart(browse):
    name = "attention_" * 8
    log = "".join(
        f"ptxas info    : Compiling entry function '_Z{len(name)}{name}ILi{size}EEvPf' for 'sm_89'\n"
        "ptxas info    : Used 32 registers\n"
        for size in (16, 32)
    )
    cells = browse('return all("td[title]").map((cell) => [cell.textContent, cell.title]);', "inspect", "-", stdin=log)
    assert sorted(cells) == [[f"{name}<{size}>", f"void {name}<{size}>(float*)"] for size in (16, 32)]


def test_hostile_names_stay_text(browse, tmp_path):
    names = ["</title><img src=x onerror=alert`1`>", '"><script>errors.push`1`</script>', "a&amp;'b", "=1+1"]
    path = profile(tmp_path / "<b>.csv", names)
    shown, elements = browse('return [column(0), all("img, b").length];', "audit", path)
    assert (sorted(shown), elements) == (sorted(names), 0)


def test_hostile_files_and_operators_stay_text(browse, tmp_path):
    hostile = '"><img src=x onerror=alert`1`>'
    for index in range(3):
        path = pytorch_trace(tmp_path / f"{hostile}{index}.json", [(hostile, 10, 100 if index else 900, 4)])
        trace = json.loads(path.read_text())
        for event in trace["traceEvents"]:
            event["args"]["External id"] = 1
        operator = {"ph": "X", "cat": "cpu_op", "name": f"op{hostile}", "ts": 0, "dur": 1, "args": {"External id": 1}}
        path.write_text(json.dumps(trace | {"traceEvents": [operator, *trace["traceEvents"]]}))
    script = (
        'return [all("img").length, texts("#outliers td")[0], texts(".strip .bold")[0], texts(".kernel small")[0]];'
    )
    assert browse(script, "audit", tmp_path) == [0, f"{hostile}0.json", f"{hostile}0.json", f"op{hostile}"]


def test_a_rule_is_drawn_beside_our_advice(browse):
    script = 'return all("svg").map((svg) => [all(".curve", svg).length, all("circle", svg).length]);'
    assert browse(script, "heuristic", "nd4j-flat", "-d", "gtx1070", "--length", "1e3..1e7:x10") == [[2, 10]] * 3


def test_the_page_for_one_length_has_its_steps_and_marks_it_among_others(browse):
    script = """return [document.body.innerText, column(0), all("svg").map((svg) => {
        const dots = all("circle", svg).filter((dot) => dot.textContent.startsWith("100000 "));
        return dots.map((dot) => Math.round(Math.abs(dot.cx.baseVal.value - all(".guide", svg)[0].getBBox().x)));
    })];"""
    flags = ["heuristic", "nd4j-flat", "-d", "gtx1070", "--length", 100000]
    text, lengths, offsets = browse(script, *flags)
    assert "tail_wave" in text and flowing(run(*flags).stdout) in flowing(text)
    assert list(map(int, lengths)) == sorted([100000, *(2**power for power in range(10, 29))])
    assert offsets == [[0, 0]] * 3


def test_only_the_comparison_needs_an_sm_count(browse):
    flags = ["heuristic", "cupy-elementwise", "-d", "sm_90", "--length", "1e6"]
    text = browse("return document.body.innerText;", *flags)
    assert "7813 blocks of 128 threads" in text and "comparing with our advice needs an SM count" in text
    assert "comparing with our advice needs" in flowing(run(*flags, "--compare", status=2).stderr)


def test_a_simulated_validation_never_says_measured_on_a_chart(browse):
    script = 'return all("svg").map((svg) => svg.textContent);'
    charts = browse(script, "validate", "--quick", env=STAND_IN | {"STAND_IN_GPUS": "h100"})
    assert len(charts) == 4
    assert all("simulated" in chart and "measured" not in chart for chart in charts)
