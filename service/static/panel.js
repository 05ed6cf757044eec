// A form whose answer follows what is typed.

import { html } from "./dom.js";

const PAUSE_MILLISECONDS = 180;

// `answer(fields, signal)` resolves to the nodes to show. Returns a function that asks again.
export function livePanel(section, answer) {
  const form = section.querySelector("form");
  const error = section.querySelector(".error");
  const result = section.querySelector(".result");
  let latest, timer;

  function interrupt() {
    clearTimeout(timer);
    latest?.abort();
    section.setAttribute("aria-busy", "true");
  }

  async function refresh() {
    interrupt();
    latest = new AbortController();
    const { signal } = latest;
    let nodes = [];
    let message = "";
    try {
      nodes = await answer(Object.fromEntries(new FormData(form)), signal);
    } catch (failure) {
      message = failure.message;
    }
    if (signal.aborted) return;
    result.replaceChildren(...nodes.filter(Boolean));
    error.textContent = message;
    section.setAttribute("aria-busy", "false");
  }

  form.addEventListener("input", () => {
    interrupt();
    timer = setTimeout(refresh, PAUSE_MILLISECONDS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    refresh();
  });
  refresh();
  return refresh;
}

export const hint = (...text) => html("p", { class: "hint" }, ...text);

export const unknownWords = (words) =>
  words.length > 0 && hint("Not in the vocabulary, so read by spelling: ", html("bdi", {}, words.join(", ")));
