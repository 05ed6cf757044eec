// Two lists in, one reviewed table out.

import { copy } from "./clipboard.js";
import { html } from "./dom.js";
import { EXAMPLE } from "./example.js";
import { asClipboardText, asCsv } from "./export.js";
import { download } from "./files.js";
import { listInput } from "./list-input.js";
import { ListError, Matcher } from "./matcher.js";
import { failure } from "./panel.js";
import { resultsTable } from "./results.js";
import { Review } from "./review.js";
import { keep, recall } from "./storage.js";
import { counted, number, percent, place } from "./wording.js";

const PAUSE_MILLISECONDS = 300;
const SLOW_MILLISECONDS = 5000;
const MOST_PROBLEMS_SHOWN = 3;

export function workbench(section, model) {
  const part = (name) => section.querySelector(`#results [data-part="${name}"]`);
  const composer = section.querySelector("#match-composer");
  const floor = section.querySelector("#floor");
  const review = new Review(recall("review"));
  const lists = {};
  for (const name of ["queries", "reference"]) {
    lists[name] = listInput(section.querySelector(`#${name}`), () => listChanged(name));
  }
  const { queries, reference } = lists;
  const updateTable = resultsTable(section.querySelector("#results"), review, verdictGiven);
  const unkept = new Set();
  let matcher, run, pause, slowness;

  function save(name, value) {
    if (keep(name, value)) unkept.delete(name);
    else unkept.add(name);
    part("unkept").hidden = unkept.size === 0;
  }

  function listChanged(name) {
    save(name, lists[name].state);
    if (name === "reference") matcher = null;
    restart(PAUSE_MILLISECONDS);
  }

  // Answers that no longer apply go at once, before any new ones are asked for.
  function restart(delay = 0) {
    run?.abort();
    clearTimeout(pause);
    matcher ??= new Matcher(model, composer.value, reference.table.rows);
    review.follow(queries.table.rows, matcher.answers);
    const missing = whatIsMissing(queries.table, reference.table);
    section.querySelector("#start").hidden = !missing;
    section.querySelector("#start p").textContent = missing;
    section.querySelector("#example").hidden = Boolean(queries.state.text || reference.state.text);
    section.querySelector("#results").hidden = Boolean(missing);
    part("failure").replaceChildren();
    part("exported").textContent = "";
    show(!missing);
    if (!missing) pause = setTimeout(match, delay);
  }

  async function match() {
    const { signal } = (run = new AbortController());
    const phrases = review.outcomes().filter(({ status }) => status === "pending").map(({ row }) => row.phrase);
    try {
      await matcher.match(phrases, signal, () => show(true));
    } catch (error) {
      if (!signal.aborted) part("failure").replaceChildren(...failure(error, !(error instanceof ListError) && (() => restart())));
    }
    if (!signal.aborted) show(false);
  }

  function show(isRunning) {
    const outcomes = review.outcomes();
    const done = outcomes.filter(({ status }) => status !== "pending").length;
    const progress = `${number(done)} of ${counted(outcomes.length, "row")}`;
    const finished = done < outcomes.length ? `Stopped at ${progress}.` : `Finished ${counted(done, "row")}.`;
    part("status").textContent = isRunning ? `Matching: ${progress}…` : finished;
    clearTimeout(slowness);
    if (isRunning) slowness = setTimeout(() => part("status").append(" Still waiting for the service."), SLOW_MILLISECONDS);
    Object.assign(part("progress"), { hidden: !isRunning, max: outcomes.length || 1, value: done });
    part("copy").disabled = part("download").disabled = isRunning || !outcomes.some(({ match }) => match);
    part("problems").replaceChildren(...problems(outcomes, matcher.leftOut));
    section.dataset.state = isRunning ? "running" : "idle";
    updateTable(reference.table);
  }

  function verdictGiven({ row, match, status }) {
    save("review", review.state);
    const verdict = status === "accepted" || status === "rejected" ? `${status} ${match.row.phrase}` : "not reviewed";
    part("announcer").textContent = `Row ${row.number}: ${verdict}.`;
    part("exported").textContent = "";
  }

  function showFloor() {
    floor.ariaValueText = section.querySelector("output").value = percent(review.floor);
  }

  floor.addEventListener("input", () => {
    review.floor = floor.valueAsNumber / 100;
    save("review", review.state);
    showFloor();
    part("exported").textContent = "";
    updateTable(reference.table);
  });
  composer.addEventListener("change", () => {
    save("composer", composer.value);
    matcher = null;
    restart();
  });
  section.querySelector("#example").addEventListener("click", () => {
    for (const [name, list] of Object.entries(lists)) {
      list.load(EXAMPLE[name]);
      listChanged(name);
    }
    section.querySelector("#results h2").focus();
  });
  part("undo-all").addEventListener("click", () => {
    if (!confirm("Take back every accepted and rejected match?")) return;
    review.undoAll();
    save("review", review.state);
    updateTable(reference.table);
    section.querySelector("#results h2").focus();
  });

  const result = () => [queries.table, reference.table, review.outcomes()];
  const exported = () => `a header and ${counted(queries.table.rows.length, "row")}`;
  part("copy").addEventListener("click", async () => {
    part("exported").textContent = (await copy(asClipboardText(...result())))
      ? `Copied ${exported()}. Paste them into a spreadsheet.`
      : "The browser did not allow copying. Download the result instead.";
  });
  part("download").addEventListener("click", () => {
    const name = `${queries.state.fileName.replace(/\.\w+$/, "") || "list"}-matched.csv`;
    download(name, asCsv(...result()));
    part("exported").textContent = `Downloaded ${exported()} as ${name}.`;
  });
  addEventListener("beforeunload", (event) => unkept.size > 0 && event.preventDefault());

  composer.append(...model.composers.map((name) => html("option", {}, name)));
  composer.value = model.composers.find((name) => name === recall("composer")) ?? model.defaultComposer;
  floor.value = Math.round(100 * review.floor);
  showFloor();
  for (const [name, list] of Object.entries(lists)) {
    // What was pasted while the page waited for the service is newer than what was kept.
    if (list.state.text) save(name, list.state);
    else list.load(recall(name) ?? {});
  }
  restart();
}

function whatIsMissing(queries, reference) {
  if (!queries.rows.length && !reference.rows.length) return "Matching starts as soon as both lists are here.";
  if (!queries.rows.length) return "Now add the list to match.";
  if (!reference.rows.length) return "Now add the reference list.";
  return queries.compared.length && reference.compared.length ? "" : "Choose a column to compare in each list.";
}

function problems(outcomes, leftOut) {
  const some = (lines) =>
    lines.length > MOST_PROBLEMS_SHOWN + 1
      ? [...lines.slice(0, MOST_PROBLEMS_SHOWN), `So were ${number(lines.length - MOST_PROBLEMS_SHOWN)} more of its rows.`]
      : lines;
  const skipped = (list) => ([row, problem]) => `${place(row)} of the ${list} was skipped: ${problem}.`;
  const unread = outcomes.filter(({ problem }) => problem).map(({ row, problem }) => [row, problem]);
  const lines = [...some(unread.map(skipped("list to match"))), ...some([...leftOut].map(skipped("reference list")))];
  return lines.map((line) => html("li", {}, line));
}
