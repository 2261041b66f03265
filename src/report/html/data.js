// The overview's data.
/* global element */
/* exported grids */

/**
 * `path` and `flag` are quoted for a shell. `link` is the path of `file` from the page.
 * @typedef {{name: string, ids: string[], score: number | null, verdict: string, notes: string, cells: string[], path: string | null, html: string}} Row
 * @typedef {{name: string, flag: string, input: string | null, file: string | null, link: string | null}} Case
 * @typedef {{problem: string, command: string | null, words: Record<string, string>, cases: Case[], rows: Row[]}} Grid
 */

/** @type {Grid[]} */
const grids = JSON.parse(element(document, "#data", HTMLScriptElement).text);
