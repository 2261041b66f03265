// The fields in which a TA types an adjustment, the list of what waits to be applied, and the download.
/* global dialog, element, grids, Drafts, Sheet */

/** A line of the list names this many students, and counts the rest. */
const MOST_NAMES = 3;

/** @type {{assignment: string, table: Table}} */
const { assignment, table: presentTable } = JSON.parse(element(document, "#present", HTMLScriptElement).text);
const presentSheet = new Sheet(presentTable);
const drafts = new Drafts(assignment, listDrafts);
const editor = element(document, "#editor", HTMLFieldSetElement);
const fields = {
  comment: element(editor, "[name=comment]", HTMLTextAreaElement),
  add: element(editor, "[name=add]", HTMLInputElement),
  score: element(editor, "[name=score]", HTMLInputElement),
};
const downloadButton = element(document, "#download", HTMLButtonElement);
/** For each problem, the grid's rows by the student's name. */
const rowsByName = new Map(grids.map((grid) => [grid.problem, new Map(grid.rows.map((row) => [row.name, row]))]));
/** @type {Draft | undefined} */
let openDraft;

/** @param {Draft} draft */
function isEmpty(draft) {
  return draft.comment.trim() === "" && draft.add === "" && draft.score === "";
}

/** The drafts that would change the present file. An emptied one does if its rows are in it. */
function waitingDrafts() {
  return drafts.all().filter((draft) => !isEmpty(draft) || presentSheet.revisionOf(draft) > 0);
}

/**
 * Makes the fields those of one student's draft, or one group's.
 * @param {Grid} grid
 * @param {string[]} students
 * @param {boolean} isGroup
 */
function edit(grid, students, isGroup) {
  openDraft = drafts.find(grid.problem, students, isGroup);
  fields.comment.value = openDraft.comment;
  fields.add.value = openDraft.add;
  fields.score.value = openDraft.score;
}

/**
 * Nothing where the field holds no number, which the browser then points out. It is a text field,
 * since a number field may drop a decimal comma and make 15 of 1,5.
 * @param {HTMLInputElement} field
 */
function pointsIn(field) {
  return field.value !== "" && field.validity.valid ? String(Number(field.value.replace(",", "."))) : "";
}

function saveFields() {
  if (!openDraft) return;
  openDraft.comment = fields.comment.value;
  openDraft.add = pointsIn(fields.add);
  openDraft.score = pointsIn(fields.score);
  drafts.save(openDraft);
  listDrafts();
}

/** @param {Draft} draft */
function describe(draft) {
  let who = draft.students.slice(0, MOST_NAMES).join(", ");
  if (draft.students.length > MOST_NAMES) who += ` and ${draft.students.length - MOST_NAMES} more`;
  if (grids.length > 1) who += `, on ${draft.problem}`;
  const parts = [];
  if (draft.add !== "") parts.push(`add ${draft.add}`);
  if (draft.score !== "") parts.push(`mark ${draft.score}`);
  if (draft.comment.trim() !== "") parts.push(`“${draft.comment.trim()}”`);
  if (isEmpty(draft)) parts.push("taken out of the file");
  const absent = draft.students.filter((name) => !rowsByName.get(draft.problem)?.has(name));
  if (absent.length > 0) parts.push(`left out of the download, as this page has no such result: ${absent.join(", ")}`);
  return `${who}: ${parts.join("; ")}`;
}

/** @param {Draft} draft */
function listItem(draft) {
  const item = document.createElement("li");
  const words = describe(draft);
  if (!isEmpty(draft)) {
    const button = item.appendChild(document.createElement("button"));
    Object.assign(button, { textContent: "Remove", ariaLabel: `Remove ${words}` });
    button.addEventListener("click", () => {
      // It is emptied and not forgotten, since a download may hold its rows already.
      drafts.save({ ...draft, comment: "", add: "", score: "" });
      listDrafts();
      downloadButton.focus();
    });
  }
  item.append(` ${words}`);
  return item;
}

function listDrafts() {
  const waiting = waitingDrafts();
  element(document, "#drafts", HTMLElement).replaceChildren(...waiting.map(listItem));
  element(document, "#waiting", HTMLElement).textContent = waiting.length > 0 ? `${waiting.length} typed, and not yet in the marks below.` : "";
  for (const warning of document.querySelectorAll(".unsaved")) warning.toggleAttribute("hidden", drafts.isStored);
}

function download() {
  const sheet = new Sheet(presentTable);
  const waiting = waitingDrafts();
  // Groups come first, so that a student's own score takes the place of the group's.
  waiting.sort((a, b) => Number(b.isGroup) - Number(a.isGroup));
  for (const draft of waiting) {
    sheet.withdraw(draft);
    if (isEmpty(draft)) continue;
    for (const name of draft.students) {
      const row = rowsByName.get(draft.problem)?.get(name);
      if (row) sheet.add(draft, [...row.ids, row.name], grids.length === 1);
    }
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([sheet.csv()], { type: "text/csv" }));
  link.download = "adjustments.csv";
  link.click();
}

for (const draft of drafts.all()) {
  if (presentSheet.revisionOf(draft) >= draft.revision) drafts.forget(draft);
}
listDrafts();
dialog.addEventListener("students", (event) => {
  const { grid, names, isGroup } = /** @type {CustomEvent<{grid: Grid, names: string[], isGroup: boolean}>} */ (event).detail;
  edit(grid, names, isGroup);
});
editor.addEventListener("input", saveFields);
for (const field of [fields.add, fields.score]) field.addEventListener("change", () => field.reportValidity());
downloadButton.addEventListener("click", download);
addEventListener("beforeunload", (event) => {
  if (!drafts.isStored && waitingDrafts().length > 0) event.preventDefault();
});
