// One problem's grid of students and cases. Rows are added as they scroll into view.
/* global element, make, matcher */
/* exported GridView */

const ROWS_AT_ONCE = 60;
const FIXED_COLUMNS = ["Student", "Score", "Verdict"];
/** A longer name of a case loses its folder and then its middle, since names often differ only at their ends. */
const HEADING_START = 11;
const HEADING_END = 12;
/** @type {Record<string, string>} */
const SYMBOLS = { AC: "✓", SKIP: "–" };
/**
 * In the order of a case, the failures come before these.
 * @type {Record<string, number>}
 */
const RANKS = { AC: 1, SKIP: 2 };
/** @type {Record<string, [number, number]>} */
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -Infinity], End: [0, Infinity] };

const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * Short headings, no two of which are the same.
 * @param {Case[]} cases
 */
function headingsOf(cases) {
  const cut = cases.map(({ name }) => {
    const longest = HEADING_START + 1 + HEADING_END;
    if (name.length <= longest) return name;
    const letters = [...name.replace(/^.*\//, "…/")];
    if (letters.length <= longest) return letters.join("");
    return [...letters.slice(0, HEADING_START), "…", ...letters.slice(-HEADING_END)].join("");
  });
  return cut.map((text, index) => (cut.indexOf(text) === cut.lastIndexOf(text) ? text : `${text} #${index + 1}`));
}

/**
 * @param {number} column
 * @returns {(a: Row, b: Row) => number}
 */
function orderBy(column) {
  if (column === 0) return (a, b) => collator.compare(a.name, b.name);
  if (column === 1) return (a, b) => (a.score ?? -1) - (b.score ?? -1);
  /** @type {(row: Row) => string} */
  const verdict = (row) => (column === 2 ? row.verdict : (row.cells[column - FIXED_COLUMNS.length] ?? "SKIP"));
  return (a, b) => (RANKS[verdict(a)] ?? 0) - (RANKS[verdict(b)] ?? 0) || collator.compare(verdict(a), verdict(b));
}

/** The whole grid is one stop for Tab, and the arrow keys move within it. */
class GridView {
  #table;
  #body;
  #scroller;
  #sorted;
  #query = "";
  /** @type {Row[]} The rows that the search finds, drawn or not. */
  visible = [];
  /** The column that it is sorted by, from 1, and negative if descending. 0 is the report's order. */
  order = 0;

  /**
   * @param {HTMLElement} section
   * @param {Grid} grid
   * @param {{onOpen: (row: Row, caseIndex: number) => void, onSort: () => void}} listener A negative index means no case.
   */
  constructor(section, grid, listener) {
    this.section = section;
    this.grid = grid;
    this.listener = listener;
    this.#table = element(section, ".grid", HTMLTableElement);
    this.#body = this.#table.tBodies[0];
    this.#scroller = element(section, ".scroller", HTMLElement);
    this.#sorted = grid.rows;
    this.#drawHeadings();
    this.#table.addEventListener("click", (event) => this.#choose(event));
    this.#table.addEventListener("keydown", (event) => this.#press(event));
    this.#table.addEventListener("focusin", ({ target }) => {
      // Under the mouse, scrolling would move the cell away in the middle of a click.
      if (target instanceof HTMLElement && target.matches(":focus-visible")) this.#reveal(target);
    });
    this.#scroller.addEventListener("scroll", () => {
      const { scrollTop, clientHeight, scrollHeight } = this.#scroller;
      if (scrollTop + 2 * clientHeight > scrollHeight) this.#extend();
    });
  }

  /** @param {string} query */
  search(query) {
    this.#query = query;
    this.visible = this.#sorted.filter(matcher(this.grid, query));
    this.section.hidden = this.visible.length === 0;
    this.#body.replaceChildren();
    this.#scroller.scrollTop = 0;
    this.#extend();
    // On a very tall screen, there would be nothing to scroll.
    while (this.#body.rows.length < this.visible.length && this.#scroller.scrollHeight <= this.#scroller.clientHeight) this.#extend();
    if (this.visible.length > 0) this.#makeTabStop(this.#body.rows[0].cells[0]);
  }

  /** @param {number} order */
  sort(order) {
    const headings = [...this.#table.rows[0].cells];
    const column = Math.abs(order) - 1;
    if (!headings[column]) return;
    this.order = order;
    for (const heading of headings) heading.ariaSort = null;
    headings[column].ariaSort = order > 0 ? "ascending" : "descending";
    const compare = orderBy(column);
    this.#sorted = [...this.#sorted].sort((a, b) => Math.sign(order) * compare(a, b));
    this.search(this.#query);
  }

  /**
   * Brings those who fail a case to the top, and goes to the first.
   * @param {number} caseIndex
   */
  showFailuresOf(caseIndex) {
    this.sort(FIXED_COLUMNS.length + caseIndex + 1);
    this.listener.onSort();
    this.#scroller.scrollIntoView({ block: "nearest" });
    this.mark(this.visible[0], caseIndex);
  }

  /**
   * Marks and focuses a cell, or the student's name if `caseIndex` is negative.
   * @param {Row} row
   * @param {number} caseIndex
   */
  mark(row, caseIndex) {
    const position = this.visible.indexOf(row);
    if (position < 0) return;
    while (this.#body.rows.length <= position) this.#extend();
    const cell = this.#body.rows[position].cells[caseIndex < 0 ? 0 : FIXED_COLUMNS.length + caseIndex];
    document.querySelector(".grid .last")?.classList.remove("last");
    cell.classList.add("last");
    this.#focus(cell);
  }

  #drawHeadings() {
    const head = this.#table.createTHead().insertRow();
    for (const label of FIXED_COLUMNS) head.append(make("th", { scope: "col" }, make("button", { tabIndex: -1 }, label)));
    headingsOf(this.grid.cases).forEach((label, index) => {
      const { name } = this.grid.cases[index];
      const button = make("button", { tabIndex: -1, ariaLabel: name }, make("span", {}, label));
      head.append(make("th", { scope: "col", className: "case", title: name }, button));
    });
  }

  #extend() {
    const drawn = this.#body.rows.length;
    for (const row of this.visible.slice(drawn, drawn + ROWS_AT_ONCE)) {
      const { cases, words } = this.grid;
      const cells = row.cells.map((verdict, index) => {
        return make("td", { className: verdict, title: `${cases[index]?.name}: ${words[verdict]}` }, SYMBOLS[verdict] ?? verdict);
      });
      this.#body.insertRow().append(
        make("th", { scope: "row", title: row.notes }, make("span", {}, row.name)),
        make("td", {}, row.score === null ? "none" : String(Math.round(row.score * 100) / 100)),
        make("td", { className: row.verdict, title: words[row.verdict] }, row.verdict),
        ...cells,
      );
    }
  }

  /**
   * The cell of an event, and its line, of which the headings' is 0.
   * @param {Event} event
   */
  #placeOf({ target }) {
    const cell = target instanceof Element ? target.closest("th, td") : null;
    if (!(cell instanceof HTMLTableCellElement && cell.parentElement instanceof HTMLTableRowElement)) return undefined;
    return { cell, line: cell.parentElement.rowIndex, column: cell.cellIndex };
  }

  /** @param {Event} event */
  #choose(event) {
    const place = this.#placeOf(event);
    if (!place) return;
    if (place.line > 0) {
      this.listener.onOpen(this.visible[place.line - 1], place.column - FIXED_COLUMNS.length);
      return;
    }
    const ascending = place.column + 1;
    this.sort(this.order === ascending ? -ascending : ascending);
    this.#focus(place.cell);
    this.listener.onSort();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const place = this.#placeOf(event);
    const move = MOVES[event.key];
    // Alt with an arrow is the browser's Back or Forward.
    if (!place || event.altKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") this.#choose(event);
    else if (move) {
      if (place.line + 1 >= this.#body.rows.length) this.#extend();
      const cells = this.#table.rows[place.line + move[0]]?.cells;
      if (cells) this.#focus(cells[Math.max(0, Math.min(place.column + move[1], cells.length - 1))]);
    } else return;
    event.preventDefault();
  }

  /** @param {HTMLElement} stop */
  #makeTabStop(stop) {
    this.#table.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    stop.tabIndex = 0;
  }

  /** @param {HTMLElement} cell */
  #focus(cell) {
    const stop = cell.querySelector("button") ?? cell;
    this.#makeTabStop(stop);
    stop.focus({ preventScroll: true });
    this.#reveal(stop);
  }

  /**
   * Scrolls it clear of the pinned row and column, unless it is part of them.
   * @param {HTMLElement} stop
   */
  #reveal(stop) {
    const corner = this.#table.rows[0].cells[0];
    const { style } = this.#scroller;
    style.scrollPaddingTop = stop.closest("thead") ? "0" : `${corner.offsetHeight + 2}px`;
    style.scrollPaddingLeft = stop.closest("th:first-child") ? "0" : `${corner.offsetWidth + 2}px`;
    stop.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
