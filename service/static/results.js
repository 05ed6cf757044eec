// The table of results, a page at a time: filtering, sorting, and reviewing by mouse or keyboard.

import { keepingFocus } from "./dom.js";
import { resultRow } from "./result-row.js";
import { number } from "./wording.js";

const PAGE_ROWS = 50;

const FILTERS = {
  all: () => true,
  doubtful: ({ status }) => status === "doubtful",
  confident: ({ status }) => status === "confident",
  reviewed: ({ status }) => status === "accepted" || status === "rejected",
  problem: ({ status }) => status === "problem",
};
const byConfidence = (sign) => (a, b) =>
  Boolean(b.match) - Boolean(a.match) || sign * ((a.matches?.[0].confidence ?? 0) - (b.matches?.[0].confidence ?? 0));
const ORDERS = { list: () => 0, rising: byConfidence(1), falling: byConfidence(-1) };

export function resultsTable(section, review, onVerdict) {
  const part = (name) => section.querySelector(`[data-part="${name}"]`);
  const table = section.querySelector("table");
  const filter = () => part("filters").querySelector(":checked").value;
  let reference;
  let outcomes = new Map(); // by row number
  let listed = []; // the row numbers that pass the filter, in order
  let position = 0; // of the current row in `listed`
  let isOpen = false;
  const drawn = new WeakMap(); // for each element, what it was drawn from

  const current = () => outcomes.get(listed[position]);
  const within = (target) => Math.max(0, Math.min(listed.length - 1, target));
  const pageStart = () => position - (position % PAGE_ROWS);

  function readOutcomes() {
    outcomes = new Map(review.outcomes().map((outcome) => [outcome.row.number, outcome]));
  }

  // A verdict does not call this: the row stays in view, where a slip can be seen and undone.
  function relist({ fromTop = false } = {}) {
    const kept = listed[position];
    readOutcomes();
    listed = [...outcomes.values()].filter(FILTERS[filter()]).sort(ORDERS[part("order").value]).map(({ row }) => row.number);
    // The current row is followed to its new place, unless the person has yet to leave the top.
    if (fromTop || (position === 0 && !isOpen)) position = 0;
    else position = listed.includes(kept) ? listed.indexOf(kept) : within(position);
    if (listed[position] !== kept) isOpen = false;
    draw();
  }

  function draw() {
    for (const input of part("filters").querySelectorAll("input")) {
      const count = [...outcomes.values()].filter(FILTERS[input.value]).length;
      input.parentElement.querySelector(".count").textContent = number(count);
      if (input.value === "problem") input.parentElement.hidden = !count && !input.checked;
      if (input.value === "reviewed") part("undo-all").hidden = !count;
    }
    const start = pageStart();
    const page = listed.slice(start, start + PAGE_ROWS);
    keepingFocus(table, () => drawRows(page));
    part("nothing").hidden = listed.length > 0;
    part("pages").hidden = listed.length <= PAGE_ROWS;
    part("range").textContent = `${number(start + 1)}–${number(start + page.length)} of ${number(listed.length)}`;
    part("previous").ariaDisabled = String(start === 0);
    part("next").ariaDisabled = String(start + PAGE_ROWS >= listed.length);
  }

  // Rows that have not changed are left alone, so that arriving answers disturb no click or selection.
  function drawRows(page) {
    const bodies = [...table.tBodies];
    page.forEach((rowNumber, i) => {
      const outcome = outcomes.get(rowNumber);
      const isCurrent = outcome === current();
      const options = { reference, isCurrent, isOpen: isCurrent && isOpen && Boolean(outcome.match) };
      const source = [outcome.row, outcome.match, outcome.status, ...Object.values(options)];
      if (drawn.get(bodies[i])?.every((value, j) => value === source[j])) return;
      const body = resultRow(outcome, options);
      drawn.set(body, source);
      if (bodies[i]) bodies[i].replaceWith(body);
      else table.append(body);
    });
    for (const body of bodies.slice(page.length)) body.remove();
  }

  function goTo(target) {
    position = within(target);
    draw();
    const body = table.tBodies[position % PAGE_ROWS];
    body.rows[0].focus({ preventScroll: true });
    body.scrollIntoView({ block: "nearest" });
  }

  // With no `match`, the verdict is taken back.
  function decide(match, isRight) {
    if (match) review.decide(current().row, match, isRight);
    else review.undo(current().row);
    readOutcomes();
    onVerdict(current());
  }

  // Makes the row that holds the event's target the current one.
  function select({ target }) {
    const body = target.closest("tbody");
    if (!body) return false;
    const selected = listed.indexOf(Number(body.dataset.number));
    if (selected !== position) [position, isOpen] = [selected, false];
    return true;
  }

  table.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    const isSelectingText = !button && !getSelection().isCollapsed;
    if (isSelectingText || !select(event)) return;
    const [action, rank] = (button?.dataset.action ?? "expand").split(" ");
    const { match, matches } = current();
    if (action === "expand") isOpen = !isOpen;
    else if (button.ariaPressed === "true") decide(null);
    else decide(action === "pick" ? matches[rank] : match, action !== "reject");
    draw();
  });

  table.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !select(event)) return;
    const key = event.key.toLowerCase();
    const { match, matches } = current();
    const steps = { arrowdown: 1, arrowup: -1, pagedown: PAGE_ROWS, pageup: -PAGE_ROWS, end: Infinity, home: -Infinity };
    const judged = key === "y" || key === "n" ? match : /^[1-9]$/.test(key) && matches?.[key - 1];
    const isToggle = (key === "enter" || key === " ") && event.target.matches("tr");
    let step = 0;
    if (key in steps) step = steps[key];
    else if (key === "arrowright" || key === "arrowleft") isOpen = key === "arrowright";
    else if (isToggle) isOpen = !isOpen;
    else if (key === "u" && match) decide(null);
    else if (judged && !event.repeat) {
      decide(judged, key !== "n");
      step = 1;
    } else return;
    event.preventDefault();
    if (step) isOpen = true;
    goTo(position + step);
  });

  for (const [name, step] of [["previous", -PAGE_ROWS], ["next", PAGE_ROWS]]) {
    part(name).addEventListener("click", () => {
      if (part(name).ariaDisabled === "true") return;
      isOpen = false;
      goTo(pageStart() + step);
    });
  }
  // A click, so that choosing the same filter again clears away the rows that no longer pass it.
  part("filters").addEventListener("click", ({ target }) => target.matches("input") && relist({ fromTop: true }));
  part("order").addEventListener("change", () => relist({ fromTop: true }));

  // Call it whenever the lists, the answers or the floor have changed.
  return function update(referenceTable) {
    reference = referenceTable;
    relist();
  };
}
