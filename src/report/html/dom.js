// What all the overview's scripts share: the page's data, and two ways to get an element.
/* exported element, make, grids */
"use strict";

/**
 * `path` and `flag` are quoted for a shell. `link` is the path of `file` from the page.
 * @typedef {{name: string, ids: string[], score: number | null, verdict: string, notes: string, cells: string[], path: string | null, html: string}} Row
 * @typedef {{name: string, flag: string, input: string | null, file: string | null, link: string | null}} Case
 * @typedef {{problem: string, command: string | null, words: Record<string, string>, cases: Case[], rows: Row[]}} Grid
 */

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

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {Grid[]} */
const grids = JSON.parse(element(document, "#data", HTMLScriptElement).text);
