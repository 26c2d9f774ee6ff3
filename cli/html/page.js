"use strict";
// Sorting and searching for tables. Only a page of rows is in the document at a time, so thousands stay quick.
const PAGE = 100;
const WORTH_SEARCHING = 15;
const UNITS = { "": 1, "%": 1, x: 1, B: 1, KiB: 1024, MiB: 1048576, ns: 1, us: 1e3, ms: 1e6, s: 1e9 };

// A number for "12.5 ms", "37.5%" or "32x8"; null for an unknown value; otherwise the text.
function sortKey(text) {
    if (text === "-" || text === "") return null;
    if (/^\d+(x\d+)+$/.test(text)) return text.split("x").reduce((product, extent) => product * extent, 1);
    const match = /^(?:<=?)?([+-]?[\d.]+(?:e[+-]?\d+)?) ?(\S*)$/.exec(text);
    return match && Object.hasOwn(UNITS, match[2]) ? match[1] * UNITS[match[2]] : text.toLowerCase();
}

function compare(a, b, direction) {
    if (a === null || b === null) return (a === null) - (b === null);
    if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
    return direction * ((a > b) - (a < b));
}

// A cell may have smaller lines after its own text.
function mainText(cell) {
    return cell.firstChild?.textContent ?? "";
}

function element(tag, properties) {
    return Object.assign(document.createElement(tag), properties);
}

function enliven(table) {
    const body = table.tBodies[0];
    // A shortened name has the full one as its title.
    const searched = (row) => `${row.textContent} ${row.querySelector("[title]")?.title ?? ""}`.toLowerCase();
    const rows = Array.from(body.rows, (row) => ({ row, text: searched(row) }));
    const search = element("input", { type: "search", className: "search", placeholder: "Search" });
    const count = element("span", { className: "count dim" });
    const more = element("button", { className: "more" });
    let limit = Number(table.dataset.page ?? PAGE);

    function show() {
        const words = search.value.toLowerCase().split(/\s+/);
        const found = rows.filter(({ text }) => words.every((word) => text.includes(word)));
        const shown = found.slice(0, limit).map(({ row }) => Object.assign(row, { hidden: false }));
        body.replaceChildren(...shown);
        count.textContent = `${shown.length} of ${found.length} rows`;
        more.textContent = `Show more of the ${found.length} rows`;
        more.hidden = shown.length === found.length;
    }

    function sortBy(heading) {
        const first = heading.classList.contains("right") ? "descending" : "ascending";
        const second = first === "ascending" ? "descending" : "ascending";
        const order = heading.getAttribute("aria-sort") === first ? second : first;
        for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
        heading.setAttribute("aria-sort", order);
        for (const item of rows) item.key = sortKey(mainText(item.row.cells[heading.cellIndex]));
        rows.sort((a, b) => compare(a.key, b.key, order === "ascending" ? 1 : -1));
        show();
    }

    for (const heading of table.tHead.rows[0].cells) {
        heading.tabIndex = 0;
        heading.onclick = () => sortBy(heading);
        heading.onkeydown = (event) => event.key === "Enter" && sortBy(heading);
    }
    search.setAttribute("aria-label", "Search the table");
    search.oninput = show;
    more.onclick = () => { limit *= 4; show(); };
    if (rows.length >= WORTH_SEARCHING && !table.dataset.page) table.parentNode.before(search, count);
    table.parentNode.after(more);
    show();
}

// A narrow page stacks these tables, and has each heading beside its cell.
for (const cell of document.querySelectorAll(".stacked td:not(.long, .kernel)")) {
    const heading = cell.closest("table").tHead.rows[0].cells[cell.cellIndex].textContent;
    if (heading !== "kernel") cell.dataset.label = heading;
}
document.querySelectorAll("table").forEach(enliven);
for (const link of document.querySelectorAll("a.tag")) {
    link.onclick = () => { document.getElementById(link.hash.slice(1)).open = true; };
}
