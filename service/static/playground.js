import { get } from "./api.js";
import { comparePanel } from "./compare.js";
import { html } from "./dom.js";
import { explorePanel } from "./explore.js";
import { failure, waiting } from "./panel.js";
import { workbench } from "./workbench.js";

function start(info) {
  const composers = document.getElementById("composers");
  for (const name of info.composers) {
    const checked = name === info.default_composer && "";
    composers.append(html("label", {}, html("input", { type: "radio", name: "composer", value: name, checked }), name));
  }
  const model = {
    composers: info.composers,
    defaultComposer: info.default_composer,
    limits: info.limits,
    chosen: () => composers.querySelector(":checked").value,
    // Where the tokeniser cannot split the language, the user puts spaces between the words.
    phrase: (text) => (info.splits_text ? text : { tokens: text.trim().split(/\s+/).map((word) => ({ text: word })) }),
  };

  workbench(document.getElementById("match"), model);
  explorePanel(document.getElementById("explore"), model);
  composers.addEventListener("change", comparePanel(document.getElementById("compare"), model));

  const words = `${info.vocabulary_size.toLocaleString("en")} words`;
  const facts = [info.model, words, `${info.dim} dimensions`, `version ${info.version}`];
  document.getElementById("model").append(...facts.map((fact) => html("span", {}, fact)));
}

function connect() {
  const trouble = document.getElementById("trouble");
  trouble.replaceChildren();
  document.querySelector("#start p").replaceWith(waiting());
  get("info").then(start, (cause) => {
    document.querySelector("#start p").textContent = "";
    trouble.replaceChildren(...failure(cause, connect));
  });
}

connect();
