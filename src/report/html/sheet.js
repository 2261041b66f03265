// adjustments.csv: the TA's present rows, and those that drafts add to them.
/* exported Sheet */

/**
 * The file as gradekit read it, with the position of each column that gradekit knows.
 * @typedef {{header: string[], rows: string[][], columns: Record<string, number | undefined>}} Table
 */

const CONTRACT_COLUMNS = ["student", "problem", "score", "add", "due", "comment"];
/** Holds "ID-REVISION" in each row from a draft, by which the page knows the row even once it is edited. */
const STAMP_COLUMN = "page_entry";
/** Without it, Excel reads the file in the local code page. */
const BOM = "\ufeff";

class Sheet {
  /** @type {string[]} */
  #header;
  #rows;
  /** @type {Record<string, number>} */
  #columns = {};

  /** @param {Table} table It is copied, and gets the columns that it lacks. */
  constructor(table) {
    this.#header = [...table.header];
    this.#rows = table.rows.map((row) => [...row]);
    for (const name of CONTRACT_COLUMNS) this.#columns[name] = table.columns[name] ?? this.#header.push(name) - 1;
    if (!this.#header.includes(STAMP_COLUMN)) this.#header.push(STAMP_COLUMN);
    this.#columns[STAMP_COLUMN] = this.#header.indexOf(STAMP_COLUMN);
  }

  /**
   * The revision of a draft that the rows hold, or 0.
   * @param {Draft} draft
   */
  revisionOf(draft) {
    const row = this.#rows.find((it) => this.#comesFrom(it, draft));
    return row ? Number(this.#cell(row, STAMP_COLUMN).slice(draft.id.length + 1)) : 0;
  }

  /**
   * Drops the rows that an earlier download made of this draft.
   * @param {Draft} draft
   */
  withdraw(draft) {
    this.#rows = this.#rows.filter((row) => !this.#comesFrom(row, draft));
  }

  /**
   * Adds a draft's row for one student.
   * @param {Draft} draft
   * @param {string[]} ids What a row may call the student. The first is written.
   * @param {boolean} isOnlyProblem
   */
  add(draft, ids, isOnlyProblem) {
    if (draft.score !== "") {
      // Two scores for one student are an error, so the one typed last takes the other's place.
      const names = ids.map(comparable);
      for (const row of this.#rows) {
        const isSameProblem = isOnlyProblem || comparable(this.#cell(row, "problem")) === comparable(draft.problem);
        if (isSameProblem && names.includes(comparable(this.#cell(row, "student")))) row[this.#columns.score] = "";
      }
    }
    const cells = {
      student: withoutFormula(ids[0]),
      problem: isOnlyProblem ? "" : withoutFormula(draft.problem),
      score: draft.score,
      add: draft.add,
      comment: withoutFormula(draft.comment.trim()),
      [STAMP_COLUMN]: `${draft.id}-${draft.revision}`,
    };
    /** @type {string[]} */
    const row = [];
    for (const [name, cell] of Object.entries(cells)) row[this.#columns[name]] = cell;
    this.#rows.push(row);
  }

  csv() {
    const lines = [this.#header, ...this.#rows].map((row) => this.#header.map((_, index) => quoted(row[index] ?? "")).join(","));
    return `${BOM}${lines.join("\r\n")}\r\n`;
  }

  /**
   * @param {string[]} row
   * @param {string} column
   */
  #cell(row, column) {
    return row[this.#columns[column]] ?? "";
  }

  /**
   * @param {string[]} row
   * @param {Draft} draft
   */
  #comesFrom(row, draft) {
    return this.#cell(row, STAMP_COLUMN).startsWith(`${draft.id}-`);
  }
}

/**
 * A spreadsheet takes a cell that starts with an apostrophe for text, and gradekit drops the apostrophe.
 * @param {string} cell
 */
function withoutFormula(cell) {
  return /^\s*[=+\-@]/.test(cell) ? `'${cell}` : cell;
}

/** @param {string} cell */
function comparable(cell) {
  return cell.trim().replace(/^'/, "").toLowerCase().normalize();
}

/** @param {string} cell */
function quoted(cell) {
  return /[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}
