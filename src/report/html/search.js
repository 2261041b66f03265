// Which rows a search finds.
/* global grids */
/* exported matcher */

/**
 * Letters that Unicode does not take for a plain letter with an accent.
 * @type {Record<string, string>}
 */
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae" };

/**
 * Only the letters and digits, without case or accents.
 * @param {string} text
 */
function folded(text) {
  const letters = text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return letters.replace(/\P{ASCII}/gu, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

/**
 * The student's verdict, and those of the failing cases.
 * @param {Row} row
 */
function verdictsOf(row) {
  return [...new Set([row.verdict, ...row.cells.filter((verdict) => verdict !== "AC" && verdict !== "SKIP")])];
}

/**
 * A row is found if it has each word of the query in its name, ids, notes or verdicts.
 * @param {Grid} grid
 * @param {string} query
 * @returns {(row: Row) => boolean}
 */
function matcher(grid, query) {
  const tests = query.split(/\s+/).filter(folded).map((typed) => {
    const word = folded(typed);
    // "RE" means the verdict, and not every name with these letters.
    const isCode = grids.some((it) => Object.hasOwn(it.words, typed));
    const verdicts = Object.keys(grid.words).filter((code) => {
      return folded(code) === word || (!isCode && [code, ...grid.words[code].split(" ")].some((it) => folded(it).startsWith(word)));
    });
    /** @type {(row: Row) => boolean} */
    const test = (row) => {
      if (verdictsOf(row).some((verdict) => verdicts.includes(verdict))) return true;
      return !isCode && [row.name, row.notes, ...row.ids].some((text) => folded(text).includes(word));
    };
    return test;
  });
  return (row) => tests.every((test) => test(row));
}
