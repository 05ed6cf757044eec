// Requests to the service that served the page. Paths are relative, so a proxy may add a prefix.

import { html } from "./dom.js";

const STORED_KEY = "phrasevec-key";

const hasKey = () => sessionStorage.getItem(STORED_KEY) !== null;

// The reply, whatever its status. A 401 asks the user for a key and tries again.
async function send(method, path, body, signal) {
  for (;;) {
    const headers = body === undefined ? {} : { "Content-Type": "application/json" };
    if (hasKey()) headers.Authorization = `Bearer ${sessionStorage.getItem(STORED_KEY)}`;
    const reply = await fetch(path, { method, headers, body, signal }).catch(() => {
      throw new Error("The service did not answer. Is it still running?");
    });
    if (reply.status !== 401) return reply;
    await askForKey();
  }
}

export const get = (path) => send("GET", path).then(contents);
export const post = (path, body, signal) => send("POST", path, JSON.stringify(body), signal).then(contents);

async function contents(reply) {
  if (reply.ok) return reply.json();
  const body = await reply.json().catch(() => null); // a proxy's errors are not JSON
  throw new Error(body?.error?.message ?? `The service answered ${reply.status}.`);
}

let asking = null;

function askForKey() {
  asking ??= new Promise((resolve) => {
    const input = html("input", {
      id: "key",
      type: "password",
      required: "",
      autocomplete: "off",
      pattern: "[ -~]+",
      title: "A key is ASCII text.",
    });
    const submit = (event) => {
      event.preventDefault();
      sessionStorage.setItem(STORED_KEY, input.value.trim());
      form.remove();
      asking = null;
      resolve();
    };
    const form = html(
      "form",
      { class: "key card", submit },
      html("label", { for: "key" }, "API key"),
      input,
      html("button", { class: "primary" }, "Use key"),
      hasKey()
        ? html("p", { class: "error", role: "alert" }, "The service refused that key.")
        : html("p", { class: "hint" }, "This service needs its key. It is kept until you close this tab."),
    );
    document.querySelector("header").after(form);
    input.focus();
  });
  return asking;
}
