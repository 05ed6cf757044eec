// One input row of the results, and under it, when open, its candidates.
// A button names its `data-action`, and the table that holds it does the rest.

import { bar, html } from "./dom.js";
import { percent, place } from "./wording.js";

const STATUS_NAMES = { doubtful: "To check", confident: "Confident", accepted: "Accepted", rejected: "Rejected" };
const MOST_CHARACTERS = 300;

export function resultRow(outcome, { reference, isCurrent, isOpen }) {
  const { row, status, match } = outcome;
  // Only the current row is in the tab order, so that Tab leaves the table in a few steps.
  const tabindex = isCurrent ? 0 : -1;
  const button = (action, attributes, ...children) =>
    html("button", { type: "button", tabindex, "data-action": action, "data-focus": `${row.number} ${action}`, ...attributes }, ...children);
  return html(
    "tbody",
    { class: `${status}${isOpen ? " open" : ""}`, "data-number": row.number },
    html(
      "tr",
      { class: "outcome", tabindex, "data-focus": row.number },
      html("td", { class: "number" }, row.number),
      html("th", { class: "query", scope: "row" }, phrase(row.phrase), match && remarks(leftOver(match.words.query_left_over))),
      match ? answerCells(outcome, reference, isOpen, button) : html("td", { class: "note", colspan: 4 }, note(outcome)),
    ),
    isOpen && html("tr", { class: "candidates" }, html("td", { colspan: 6 }, candidates(outcome, reference, button))),
  );
}

function answerCells({ status, match }, reference, isOpen, button) {
  const verdict = (action, name, isPressed) =>
    button(action, { class: action, "aria-pressed": String(isPressed), "aria-label": name, title: name });
  return [
    html("td", { class: "match" }, entry(match, reference)),
    html("td", { class: "confidence" }, confidence(match)),
    html("td", { class: "status" }, html("span", {}, STATUS_NAMES[status])),
    html(
      "td",
      { class: "actions" },
      verdict("accept", "Accept", status === "accepted"),
      verdict("reject", "Reject", status === "rejected"),
      button("expand", { class: "expand", "aria-expanded": String(isOpen), "aria-label": "Runners-up", title: "Runners-up" }),
    ),
  ];
}

function candidates({ status, match, matches }, reference, button) {
  const candidate = (one, rank) =>
    button(
      `pick ${rank}`,
      { "aria-pressed": String(status === "accepted" && one === match) },
      html("kbd", {}, rank + 1),
      html("span", { class: "entry" }, entry(one, reference)),
      html("span", { class: "score" }, `score ${one.score.toFixed(2)}`),
      confidence(one),
    );
  return html("div", { role: "group", "aria-label": "Pick the right match" }, matches.map(candidate));
}

// A match's other cells, such as its code, tell apart entries that read alike.
function entry({ row, words }, { compared }) {
  const others = row.cells.filter((cell, column) => !compared.includes(column) && cell.trim());
  const details = others.length > 0 && html("span", { class: "details", dir: "auto" }, shortened(others.join(" · ")));
  return [phrase(row.phrase), remarks(details, leftOver(words.match_left_over))];
}

const shortened = (text) => (text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text);
const phrase = (text) => html("span", { class: "phrase", dir: "auto" }, shortened(text));
const remarks = (...parts) => html("span", { class: "remarks" }, parts);
const confidence = (match) => html("span", { class: "gauge" }, bar(match.confidence), html("span", { class: "figure" }, percent(match.confidence)));

const leftOver = (words) =>
  words.length > 0 && html("span", { class: "left-over" }, "left over: ", html("bdi", {}, shortened(words.join(" "))));

function note({ row, status, problem }) {
  if (problem) return `${place(row)} was not matched: ${problem}.`;
  return status === "blank" ? "Blank" : "No answer yet";
}
