// Requests to the service that served the page. Paths are relative, so a proxy may add a prefix.

import { html } from "./dom.js";
import { keep, recall } from "./storage.js";

const TIMEOUT_SECONDS = 30;
const MOST_TRIES_WHEN_BUSY = 10;

let key = recall("api-key");

// Each rejects with an Error for people to read, which has the reply's `status`, `code` and `param` if there was one.
export const get = (path) => send("GET", path);
export const post = (path, body, signal) => send("POST", path, JSON.stringify(body), signal);

// A 401 asks the user for a key, and a 429 waits; then each tries again.
async function send(method, path, body, signal) {
  for (let tries = 1; ; tries++) {
    const headers = body === undefined ? {} : { "Content-Type": "application/json" };
    const sentKey = key;
    if (key) headers.Authorization = `Bearer ${key}`;
    const { reply, contents } = await exchange(path, { method, headers, body }, signal);
    if (reply.ok && contents) return contents;
    if (reply.status === 401) {
      if (key === sentKey) await askForKey();
    } else if (reply.status === 429 && tries < MOST_TRIES_WHEN_BUSY) {
      const seconds = Math.min(Number(reply.headers.get("Retry-After") ?? 1) || 0, TIMEOUT_SECONDS);
      await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    } else {
      const { message = `The service gave no usable answer (status ${reply.status}).`, code, param } = contents?.error ?? {};
      throw Object.assign(new Error(message), { status: reply.status, code, param });
    }
  }
}

// The time limit covers the body too, since a reply can stall halfway.
async function exchange(path, options, signal) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), 1000 * TIMEOUT_SECONDS);
  try {
    const reply = await fetch(path, { ...options, signal: AbortSignal.any([timeout.signal, signal].filter(Boolean)) });
    return { reply, contents: parsed(await reply.text()) };
  } catch {
    const when = timeout.signal.aborted ? ` within ${TIMEOUT_SECONDS} seconds` : "";
    throw new Error(`The service did not answer${when}. Is it still running?`);
  } finally {
    clearTimeout(timer);
  }
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null; // a proxy's errors are not JSON
  }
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
      key = input.value.trim();
      keep("api-key", key);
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
      key !== undefined
        ? html("p", { class: "error", role: "alert" }, "The service refused that key.")
        : html("p", { class: "hint" }, "This service needs its key. It is kept until you close this tab."),
    );
    document.querySelector("header").after(form);
    input.focus();
  });
  return asking;
}
