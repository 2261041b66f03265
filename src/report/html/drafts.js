// Keeps what a TA has typed in the browser, until it shows up in the applied adjustments.csv.
/* exported Drafts */
"use strict";

/**
 * What was typed for one student or one group, on one problem.
 * @typedef {object} Draft
 * @property {string} id
 * @property {number} revision Counts the edits, so that the rows of an earlier download can be told.
 * @property {string} problem
 * @property {boolean} isGroup
 * @property {string[]} students Their names, as the grid shows them.
 * @property {string} comment
 * @property {string} add
 * @property {string} score
 */

/** The drafts of this page. Each is stored by itself, so that two tabs do not overwrite each other's. */
class Drafts {
  /** @type {Map<string, Draft>} */
  #byId = new Map();
  #prefix;
  /** Whether all that was typed will outlive the page. */
  isStored = true;

  /**
   * @param {string} assignment
   * @param {() => void} onChangeElsewhere Called when another tab has changed a draft.
   */
  constructor(assignment, onChangeElsewhere) {
    // A browser may give all pages on disk one storage, and a TA may use one folder every week.
    this.#prefix = JSON.stringify(["gradekit", location.pathname, assignment]);
    this.#withStorage((storage) => {
      for (const key of Object.keys(storage)) this.#take(key, storage.getItem(key));
      // Some browsers can read, and refuse only to write.
      storage.setItem(this.#prefix, "");
      storage.removeItem(this.#prefix);
    });
    addEventListener("storage", (event) => {
      if (event.key !== null) this.#take(event.key, event.newValue);
      onChangeElsewhere();
    });
  }

  /** The oldest first. */
  all() {
    return [...this.#byId.values()].sort((a, b) => a.id.localeCompare(b.id));
  }

  /**
   * The draft for these students, or an empty one.
   * @param {string} problem
   * @param {string[]} students
   * @param {boolean} isGroup
   * @returns {Draft}
   */
  find(problem, students, isGroup) {
    const names = students.join("\n");
    const known = this.all().find((it) => it.problem === problem && it.isGroup === isGroup && it.students.join("\n") === names);
    // It starts with a letter, so that no spreadsheet takes it for a number or a date.
    const id = `t${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`;
    return known ?? { id, revision: 0, problem, isGroup, students, comment: "", add: "", score: "" };
  }

  /** @param {Draft} draft */
  save(draft) {
    draft.revision += 1;
    this.#byId.set(draft.id, draft);
    this.#withStorage((storage) => storage.setItem(this.#prefix + draft.id, JSON.stringify(draft)));
  }

  /** @param {Draft} draft */
  forget(draft) {
    this.#byId.delete(draft.id);
    this.#withStorage((storage) => storage.removeItem(this.#prefix + draft.id));
  }

  /**
   * @param {string} key
   * @param {string | null} stored
   */
  #take(key, stored) {
    if (!key.startsWith(this.#prefix)) return;
    const id = key.slice(this.#prefix.length);
    if (stored) this.#byId.set(id, JSON.parse(stored));
    else this.#byId.delete(id);
  }

  /** @param {(storage: Storage) => void} action */
  #withStorage(action) {
    try {
      action(localStorage);
    } catch {
      this.isStored = false;
    }
  }
}
