import { get } from "./api.js";
import { comparePanel } from "./compare.js";
import { html } from "./dom.js";
import { explorePanel } from "./explore.js";
import { matchPanel } from "./match.js";

function start(info) {
  const composers = document.getElementById("composers");
  for (const name of info.composers) {
    const checked = name === info.default_composer && "";
    composers.append(html("label", {}, html("input", { type: "radio", name: "composer", value: name, checked }), name));
  }
  const model = {
    composers: info.composers,
    chosen: () => composers.querySelector(":checked").value,
    // Where the tokeniser cannot split the language, the user puts spaces between the words.
    phrase: (text) => (info.splits_text ? text : { tokens: text.trim().split(/\s+/).map((word) => ({ text: word })) }),
  };

  explorePanel(document.getElementById("explore"), model);
  const followers = [
    comparePanel(document.getElementById("compare"), model),
    matchPanel(document.getElementById("match"), model),
  ];
  composers.addEventListener("change", () => followers.forEach((refresh) => refresh()));

  const words = `${info.vocabulary_size.toLocaleString("en")} words`;
  const facts = [info.model, words, `${info.dim} dimensions`, `version ${info.version}`];
  document.getElementById("model").append(...facts.map((fact) => html("span", {}, fact)));
}

get("info").then(start, (failure) => (document.getElementById("trouble").textContent = failure.message));
