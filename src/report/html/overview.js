// Draws the student × case grids of index.html. Rows are added as they scroll into view.
"use strict";

/**
 * @typedef {{name: string, ids: string[], score: number | null, verdict: string, notes: string, cells: string[], html: string}} Row
 * @typedef {{problem: string, cases: string[], inputs: (string | null)[], rows: Row[]}} Grid
 */

const ROWS_AT_ONCE = 60;
const FIXED_COLUMNS = ["Student", "Score", "Verdict"];
/** @type {Record<string, string>} */
const SYMBOLS = { AC: "✓", SKIP: "–" };
/** @type {Record<string, [number, number]>} */
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function element(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

const search = element(document, "#search", HTMLInputElement);
const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * Opens a student's result, at one case if `caseIndex` is not negative. The dialog's `student` event says whose.
 * @param {Grid} grid
 * @param {Row} row
 * @param {number} caseIndex
 */
function show(grid, row, caseIndex) {
  const details = element(document, "#details", HTMLElement);
  element(document, "#student", HTMLElement).textContent = row.name;
  // gradekit rendered this markup, and escaped all that came from a submission.
  details.innerHTML = row.html;
  const dialog = element(document, "dialog", HTMLDialogElement);
  dialog.dispatchEvent(new CustomEvent("student", { detail: { grid, row } }));
  dialog.showModal();
  dialog.scrollTop = 0;
  for (const failure of details.querySelectorAll("details")) {
    if (failure.dataset.case === undefined) continue;
    const index = Number(failure.dataset.case);
    const summary = element(failure, "summary", HTMLElement);
    summary.insertAdjacentHTML("afterend", grid.inputs[index] ?? "");
    if (caseIndex >= 0) failure.open = index === caseIndex;
    if (index === caseIndex) summary.focus();
  }
}

/**
 * @param {number} column
 * @returns {(a: Row, b: Row) => number}
 */
function orderBy(column) {
  if (column === 1) return (a, b) => (a.score ?? -1) - (b.score ?? -1);
  /** @type {(row: Row) => string} */
  const key = (row) => [row.name, "", row.verdict][column] ?? row.cells[column - FIXED_COLUMNS.length] ?? "";
  return (a, b) => collator.compare(key(a), key(b));
}

/**
 * @param {HTMLTableSectionElement} body
 * @param {Grid} grid
 * @param {Row} row
 */
function addRow(body, grid, row) {
  const line = body.insertRow();
  const name = line.appendChild(document.createElement("th"));
  Object.assign(name, { scope: "row", textContent: row.name, title: row.notes });
  line.insertCell().textContent = row.score === null ? "none" : String(Math.round(row.score * 100) / 100);
  Object.assign(line.insertCell(), { className: row.verdict, textContent: row.verdict });
  row.cells.forEach((verdict, index) => {
    const title = `${grid.cases[index]}: ${verdict}`;
    Object.assign(line.insertCell(), { className: verdict, textContent: SYMBOLS[verdict] ?? verdict, title });
  });
}

/**
 * @param {Element} section
 * @param {Grid} grid
 */
function setUp(section, grid) {
  const body = element(section, "tbody:empty", HTMLTableSectionElement);
  const head = element(section, "thead", HTMLTableSectionElement).insertRow();
  const scroller = element(section, ".scroller", HTMLElement);
  const sorted = [...grid.rows];
  let visible = sorted;

  const extend = () => {
    visible.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE).forEach((row) => addRow(body, grid, row));
  };
  /** @type {(cell: HTMLElement | undefined) => void} */
  const makeTabStop = (cell) => {
    if (!cell) return;
    body.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    cell.tabIndex = 0;
  };
  const redraw = () => {
    const wanted = search.value.trim().toLowerCase().normalize();
    visible = sorted.filter((row) => `${row.name} ${row.verdict} ${row.notes}`.toLowerCase().includes(wanted));
    body.replaceChildren();
    extend();
    makeTabStop(body.rows[0]?.cells[0]);
    element(section, ".shown", HTMLElement).textContent = wanted ? `${visible.length} of ${sorted.length} match.` : "";
  };
  /** @type {(event: Event) => [number, number] | undefined} */
  const placeOf = ({ target }) => {
    if (!(target instanceof HTMLTableCellElement && target.parentElement instanceof HTMLTableRowElement)) return undefined;
    return [target.parentElement.sectionRowIndex, target.cellIndex];
  };
  /** @type {(event: Event) => void} */
  const open = (event) => {
    const place = placeOf(event);
    if (place) show(grid, visible[place[0]], place[1] - FIXED_COLUMNS.length);
  };

  [...FIXED_COLUMNS, ...grid.cases].forEach((label, column) => {
    const heading = head.appendChild(document.createElement("th"));
    Object.assign(heading, { scope: "col", title: label, className: column < FIXED_COLUMNS.length ? "" : "case" });
    const button = heading.appendChild(document.createElement("button"));
    button.appendChild(document.createElement("span")).textContent = label;
    button.addEventListener("click", () => {
      const direction = heading.ariaSort === "ascending" ? -1 : 1;
      for (const other of head.cells) other.ariaSort = null;
      heading.ariaSort = direction > 0 ? "ascending" : "descending";
      const order = orderBy(column);
      sorted.sort((a, b) => direction * order(a, b));
      redraw();
    });
  });
  body.addEventListener("click", open);
  body.addEventListener("keydown", (event) => {
    const [place, move] = [placeOf(event), MOVES[event.key]];
    if (event.key === "Enter" || event.key === " ") open(event);
    else if (place && move) {
      if (place[0] + 2 >= body.rows.length) extend();
      const next = body.rows[place[0] + move[0]]?.cells[place[1] + move[1]];
      makeTabStop(next);
      next?.focus();
    } else return;
    event.preventDefault();
  });
  scroller.addEventListener("scroll", () => {
    if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) extend();
  });
  for (const member of section.querySelectorAll("button")) {
    if (member.dataset.row) member.addEventListener("click", () => show(grid, grid.rows[Number(member.dataset.row)], -1));
  }
  search.addEventListener("input", redraw);
  redraw();
  // On a very tall screen, there would be nothing to scroll.
  while (body.rows.length < visible.length && scroller.scrollHeight <= scroller.clientHeight) extend();
}

/** @type {Grid[]} */
const grids = JSON.parse(element(document, "#data", HTMLScriptElement).text);
document.querySelectorAll(".problem").forEach((section, index) => setUp(section, grids[index]));
document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
  if (event.key !== "/" || isTyping) return;
  event.preventDefault();
  search.focus();
});
