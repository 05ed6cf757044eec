// Each query's best match in a pasted list.

import { post } from "./api.js";
import { figure, html } from "./dom.js";
import { hint, livePanel } from "./panel.js";

const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);

export function matchPanel(section, model) {
  const floor = section.querySelector("#floor");

  // The floor only marks rows, so that moving it shows what it would cost and needs no request.
  function applyFloor(scope) {
    section.querySelector("output").value = floor.valueAsNumber.toFixed(2);
    for (const row of scope.querySelectorAll("tbody tr")) {
      const below = Number(row.dataset.score) < floor.valueAsNumber - 1e-5;
      row.classList.toggle("below", below);
      row.querySelector(".verdict").hidden = !below;
    }
    return scope;
  }
  floor.addEventListener("input", () => applyFloor(section));
  applyFloor(section);

  return livePanel(section, async (fields, signal) => {
    const [queries, list] = [lines(fields.queries), lines(fields.list)];
    if (!queries.length || !list.length) return [hint("Paste some queries, and a list to match them against.")];
    const search = {
      queries: queries.map(model.phrase),
      candidates: list.map(model.phrase),
      k: 2,
      composer: model.chosen(),
    };
    const { results } = await post("nearest", search, signal);
    const row = ({ neighbors: [best, next] }, i) =>
      html(
        "tr",
        { "data-score": best.score },
        html("th", { scope: "row" }, html("bdi", {}, queries[i])),
        html("td", {}, html("bdi", {}, list[best.id]), " ", html("span", { class: "verdict" }, "below floor")),
        html("td", {}, figure(best.score)),
        html("td", { title: next && `Runner-up: ${list[next.id]}` }, next && figure(best.score - next.score)),
      );
    const names = ["Query", "Best match", "Score", "Margin"].map((name) => html("th", { scope: "col" }, name));
    return [applyFloor(html("table", {}, html("thead", {}, html("tr", {}, names)), html("tbody", {}, results.map(row))))];
  });
}
