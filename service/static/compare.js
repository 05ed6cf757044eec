// Two phrases under every composer.

import { post } from "./api.js";
import { bar, figure, html } from "./dom.js";
import { hint, livePanel, wordNotes } from "./panel.js";

export function comparePanel(section, model) {
  return livePanel(section, async ({ first, second }, signal) => {
    if (!first.trim() || !second.trim()) return [hint("Type two phrases.")];
    const pairs = [[model.phrase(first), model.phrase(second)]];
    const replies = await Promise.all(model.composers.map((composer) => post("similarity", { pairs, composer }, signal)));
    const row = ({ composer, scores: [score] }) =>
      html("li", { class: composer !== model.chosen() && "other" }, html("code", {}, composer), bar(score), figure(score));
    const [{ unknown, read_as: readAs }] = replies;
    return [html("ul", { class: "scores" }, replies.map(row)), ...wordNotes(unknown[0], readAs[0])];
  });
}
