// Joins the search, the grids and the dialog, and keeps their state in the page's address, so that
// reloading keeps the place and Back closes the dialog.
/* global GridView, dialog, element, grids, showGroup, showStudent */

const search = element(document, "#search", HTMLInputElement);
const views = grids.map((grid, index) => {
  const section = /** @type {HTMLElement} */ (document.querySelectorAll(".problem")[index]);
  /** @type {GridView} */
  const view = new GridView(section, grid, { onOpen: (row, caseIndex) => openStudent(view, row, caseIndex), onSort: saveAddress });
  return view;
});

/** @type {{address: Record<string, string>, goBack: () => void} | undefined} What the dialog shows, and the way back to where it was opened. */
let opened;
/** Leaving the dialog's entry of the history takes a moment, in which another may be opened. */
let isLeavingEntry = false;

function saveAddress() {
  if (isLeavingEntry) return;
  const state = new URLSearchParams(opened?.address);
  if (search.value !== "") state.set("search", search.value);
  if (views.some((view) => view.order !== 0)) state.set("sort", views.map((view) => view.order).join(" "));
  if (opened && !history.state?.isDialog) history.pushState({ isDialog: true }, "", `#${state}`);
  else history.replaceState(history.state, "", `#${state}`);
}

/**
 * @param {GridView} view
 * @param {Row} row
 * @param {number} caseIndex
 * @param {HTMLElement} [button] What gets the focus back, in place of the cell.
 */
function openStudent(view, row, caseIndex, button) {
  const { problem, cases } = view.grid;
  showStudent(view.grid, row, caseIndex);
  opened = {
    address: { problem, student: row.name, case: cases[caseIndex]?.name ?? "" },
    goBack: () => (button ? button.focus() : view.mark(row, caseIndex)),
  };
  saveAddress();
}

/**
 * @param {GridView} view
 * @param {number} index
 */
function openGroup(view, index) {
  const group = view.section.querySelectorAll(".group")[index];
  const button = group?.querySelector(".whole-group");
  if (!(button instanceof HTMLElement)) return;
  group.setAttribute("open", "");
  showGroup(view.grid, group);
  opened = { address: { problem: view.grid.problem, group: String(index) }, goBack: () => button.focus() };
  saveAddress();
}

/**
 * Opens the dialog that an address names, if this page still has it.
 * @param {URLSearchParams} state
 */
function openFrom(state) {
  const view = views.find((it) => it.grid.problem === state.get("problem"));
  if (!view) return;
  const row = view.grid.rows.find((it) => it.name === state.get("student"));
  if (row) openStudent(view, row, view.grid.cases.findIndex((it) => it.name === state.get("case")));
  else if (state.has("group")) openGroup(view, Number(state.get("group")));
}

/** While there is a query, only the grids show, so that what it finds is in view. */
function runSearch() {
  const isSearching = search.value.trim() !== "";
  document.body.classList.toggle("searching", isSearching);
  for (const view of views) view.search(search.value);
  const names = new Set(views.flatMap((view) => view.visible.map((row) => row.name)));
  const count = names.size === 0 ? "Nobody is found." : `${names.size} found. Enter goes to the first.`;
  element(document, "#found", HTMLElement).textContent = isSearching ? count : "";
}

for (const view of views) {
  view.section.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    if (target.matches(".member")) openStudent(view, view.grid.rows[Number(target.dataset.row)], -1, target);
    else if (target.matches(".hard")) view.showFailuresOf(Number(target.dataset.case));
    else if (target.matches(".whole-group")) openGroup(view, [...view.section.querySelectorAll(".whole-group")].indexOf(target));
  });
}

search.addEventListener("input", () => {
  runSearch();
  saveAddress();
});
search.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  const view = views.find((it) => it.visible.length > 0);
  view?.mark(view.visible[0], -1);
});
document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
  if (event.key !== "/" || isTyping) return;
  event.preventDefault();
  search.focus();
  search.select();
});

// Only the backdrop counts as the dialog itself. A selection may end there, and the second half
// of a double click on a cell may land there, and neither closes it.
let isPressOnBackdrop = false;
dialog.addEventListener("mousedown", (event) => {
  isPressOnBackdrop = event.target === dialog && event.detail <= 1;
});
dialog.addEventListener("click", (event) => {
  if (isPressOnBackdrop && event.target === dialog) dialog.close();
});
dialog.addEventListener("close", () => {
  if (dialog.open) return;
  opened?.goBack();
  opened = undefined;
  if (history.state?.isDialog && !isLeavingEntry) {
    isLeavingEntry = true;
    history.back();
  }
  saveAddress();
});
addEventListener("popstate", () => {
  if (isLeavingEntry) {
    isLeavingEntry = false;
    saveAddress();
  } else if (dialog.open) dialog.close();
  else openFrom(new URLSearchParams(location.hash.slice(1)));
});

// The editor's script, which comes later, has to hear of a dialog that is open from the start.
addEventListener("DOMContentLoaded", () => {
  const state = new URLSearchParams(location.hash.slice(1));
  search.value = state.get("search") ?? "";
  const orders = state.get("sort")?.split(" ") ?? [];
  views.forEach((view, index) => view.sort(Number(orders[index])));
  runSearch();
  openFrom(state);
});
