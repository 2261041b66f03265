// Shows two hand-ins side by side. Matching parts have one number, and going to one moves both sides.
/* global element, make */
"use strict";

/**
 * @typedef {{source: number, first: number, last: number}} LineRange
 * @typedef {{name: string, sources: {name: string, text: string}[]}} Author
 * @typedef {{a: number, b: number, score: number, quirks: string[], parts: {a: LineRange, b: LineRange}[]}} Pair
 */

/** @type {{pairs: Pair[], authors: Author[]}} */
const compared = JSON.parse(element(document, "#pairs", HTMLScriptElement).text);
const pairDialog = element(document, "#pair", HTMLDialogElement);
const pairSides = element(pairDialog, "#pair-sides", HTMLElement);
/** The part that is shown goes this far below the top of its side, which clears the side's heading. */
const PART_MARGIN = 80;

/** For each part of the open pair, its lines on each side. @type {HTMLElement[][][]} */
let partLines = [];
let currentPart = 0;

/**
 * One hand-in's files, with the lines of each range marked.
 * @param {Author} author
 * @param {LineRange[]} ranges
 */
function makeSide(author, ranges) {
  const side = make("section", { className: "side", tabIndex: 0, ariaLabel: author.name }, make("h2", {}, author.name));
  const files = author.sources.map(({ name, text }) => {
    const lines = text.trimEnd().split("\n").map((line) => make("span", {}, `${line}\n`));
    const listing = make("pre", { className: "source" });
    for (const line of lines) listing.append(line);
    side.append(make("h3", {}, name), listing);
    return lines;
  });
  ranges.forEach(({ source, first, last }, part) => {
    const lines = files[source]?.slice(first - 1, last) ?? [];
    for (const line of lines) {
      line.dataset.part = String(part + 1);
      line.classList.toggle("second", part % 2 === 1);
    }
    lines[0]?.classList.add("start");
    partLines[part].push(lines);
  });
  return side;
}

/** @param {number} part From 0. One step past either end leads to the other. */
function showPart(part) {
  for (const line of pairSides.querySelectorAll(".current")) line.classList.remove("current");
  currentPart = (part + partLines.length) % partLines.length;
  partLines[currentPart].forEach((lines, index) => {
    for (const line of lines) line.classList.add("current");
    const side = pairSides.children[index];
    if (lines.length > 0) side.scrollTop += lines[0].getBoundingClientRect().top - side.getBoundingClientRect().top - PART_MARGIN;
  });
  element(pairDialog, "#pair-place", HTMLElement).textContent = `Matching part ${currentPart + 1} of ${partLines.length}`;
}

/** @param {Pair} pair */
function showPair(pair) {
  const [a, b] = [compared.authors[pair.a], compared.authors[pair.b]];
  element(pairDialog, "#pair-title", HTMLElement).textContent = `${a.name} and ${b.name}: ${pair.score.toFixed(2)}`;
  element(pairDialog, "#pair-quirks", HTMLElement).textContent = pair.quirks.length > 0 ? `Both also have ${pair.quirks.join("; ")}.` : "";
  partLines = pair.parts.map(() => []);
  pairSides.replaceChildren(makeSide(a, pair.parts.map((part) => part.a)), makeSide(b, pair.parts.map((part) => part.b)));
  pairDialog.showModal();
  element(pairDialog, "#pair-next", HTMLElement).focus();
  showPart(0);
}

element(document, "#similar", HTMLElement).addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement) showPair(compared.pairs[Number(target.dataset.pair)]);
});
element(pairDialog, "#pair-previous", HTMLElement).addEventListener("click", () => showPart(currentPart - 1));
element(pairDialog, "#pair-next", HTMLElement).addEventListener("click", () => showPart(currentPart + 1));
pairSides.addEventListener("click", ({ target }) => {
  // Selecting text must not move it away.
  if (target instanceof HTMLElement && target.dataset.part && getSelection()?.isCollapsed) showPart(Number(target.dataset.part) - 1);
});
pairDialog.addEventListener("keydown", (event) => {
  // The overview's own keys are not for this dialog.
  event.stopPropagation();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "n") showPart(currentPart + 1);
  else if (event.key === "p") showPart(currentPart - 1);
});
