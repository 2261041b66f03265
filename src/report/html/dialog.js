// Fills the dialog with a student's result or a group. Its `students` event tells the editor whose it is.
/* global element, make */
/* exported showStudent, showGroup */

const dialog = element(document, "dialog", HTMLDialogElement);
const dialogTitle = element(dialog, "#student", HTMLElement);
const dialogContent = element(dialog, "#content", HTMLElement);
const chosenCase = element(dialog, "#case", HTMLElement);
const resultDetails = element(dialog, "#details", HTMLElement);

/**
 * A link to a case's whole input, and the command that runs the student's program on it.
 * @param {Grid} grid
 * @param {Row} row
 * @param {Case} testCase
 */
function toolsFor(grid, row, { file, link, flag }) {
  const tools = make("div", { className: "tools" });
  if (file !== null) {
    const href = link?.split("/").map(encodeURIComponent).join("/");
    tools.append(make("p", {}, "The whole input: ", href ? make("a", { href, target: "_blank" }, file) : file));
  }
  if (grid.command !== null) {
    const where = row.path === null ? ", with the student's file or folder for FILES" : "";
    const command = make("pre", { className: "again" }, `${grid.command} ${row.path ?? "FILES"} ${flag}`);
    tools.append(make("p", {}, `Run it again${where}:`), command);
  }
  return tools;
}

/**
 * Stands in for a case of which the result shows nothing, such as one that passed.
 * @param {Grid} grid
 * @param {Row} row
 * @param {number} caseIndex
 */
function bareCase(grid, row, caseIndex) {
  const verdict = row.cells[caseIndex];
  const badge = make("span", { className: `badge ${verdict}` }, verdict);
  const bare = make("details", {}, make("summary", {}, badge, ` ${grid.cases[caseIndex].name}: ${grid.words[verdict]}`));
  bare.dataset.case = String(caseIndex);
  return bare;
}

/**
 * @param {Grid} grid
 * @param {string[]} names
 * @param {boolean} isGroup
 */
function openDialog(grid, names, isGroup) {
  dialog.dispatchEvent(new CustomEvent("students", { detail: { grid, names, isGroup } }));
  dialog.showModal();
  dialogContent.scrollTop = 0;
}

/**
 * Opens a student's result. The case at `caseIndex` comes first, unless that is negative.
 * @param {Grid} grid
 * @param {Row} row
 * @param {number} caseIndex
 */
function showStudent(grid, row, caseIndex) {
  dialogTitle.textContent = row.name;
  // gradekit rendered this markup and the inputs', and escaped all that came from a submission.
  resultDetails.innerHTML = row.html;
  chosenCase.replaceChildren();
  // Where no case ran, the result says why.
  if (caseIndex >= 0 && row.cells.some((verdict) => verdict !== "SKIP")) {
    chosenCase.append(resultDetails.querySelector(`details[data-case="${caseIndex}"]`) ?? bareCase(grid, row, caseIndex));
  }
  for (const shown of dialog.querySelectorAll("details")) {
    const testCase = grid.cases[Number(shown.dataset.case)];
    if (!testCase) continue;
    element(shown, "summary", HTMLElement).insertAdjacentHTML("afterend", testCase.input ?? "");
    shown.append(toolsFor(grid, row, testCase));
    if (chosenCase.hasChildNodes()) shown.open = chosenCase.contains(shown);
  }
  openDialog(grid, [row.name], false);
  (chosenCase.querySelector("summary") ?? dialogContent).focus();
}

/**
 * Opens the editor for a group of students who fail alike.
 * @param {Grid} grid
 * @param {Element} group
 */
function showGroup(grid, group) {
  const names = [...group.querySelectorAll(".member")].map((member) => member.textContent ?? "");
  dialogTitle.textContent = element(group, "summary", HTMLElement).textContent;
  chosenCase.replaceChildren();
  resultDetails.replaceChildren(element(group, ".evidence", HTMLElement).cloneNode(true), make("p", {}, `For each of: ${names.join(", ")}`));
  openDialog(grid, names, true);
  dialog.querySelector("textarea")?.focus();
}

// A hint links to its line of source. Following that link would change the address, which holds the place.
resultDetails.addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a[href^='#']") : null;
  const line = link instanceof HTMLAnchorElement ? document.getElementById(link.hash.slice(1)) : null;
  if (!line) return;
  event.preventDefault();
  line.closest("details")?.setAttribute("open", "");
  line.tabIndex = -1;
  line.focus({ preventScroll: true });
  line.scrollIntoView({ block: "center" });
});
