// A form that sends one route's example, and shows the reply and the same request for curl.

import { hasKey, send } from "./api.js";
import { html } from "./dom.js";

const MOST_CHARACTERS_SHOWN = 20_000;
const LINE_WIDTH = 56;

export function trial(method, path, parameters, example) {
  const inputs = parameters.map((parameter) => {
    const { name, required, schema } = parameter;
    const value = parameter.example ?? schema.examples?.[0] ?? Object.values(parameter.examples ?? {})[0]?.value;
    return html("input", { name, value, required: required && "", placeholder: schema.default, spellcheck: "false" });
  });
  const typed = example && laidOut(example);
  const body = typed && html("textarea", { rows: typed.split("\n").length, spellcheck: "false" }, typed);
  const command = html("pre", { tabindex: 0 });
  const outcome = html("div", { class: "outcome" });

  function address() {
    let route = path.slice(1);
    const query = new URLSearchParams();
    parameters.forEach((parameter, i) => {
      const { value } = inputs[i];
      if (parameter.in === "path") route = route.replace(`{${parameter.name}}`, encodeURIComponent(value));
      else if (value) query.set(parameter.name, value);
    });
    return new URL(query.size ? `${route}?${query}` : route, document.baseURI);
  }

  const showCommand = () => (command.textContent = curl(method, address().href, body?.value));

  async function submit(event) {
    event.preventDefault();
    if (method === "DELETE" && !confirm(`Delete ${address().pathname} from this service, for good?`)) return;
    try {
      outcome.replaceChildren(...(await shown(await send(method, address(), body?.value))));
    } catch (failure) {
      outcome.replaceChildren(html("p", { class: "error", role: "alert" }, failure.message));
    }
    showCommand();
  }

  showCommand();
  return html(
    "form",
    { class: "trial", submit, input: showCommand },
    inputs.map((input) => html("label", {}, input.name, input)),
    body && html("label", {}, "Body", body),
    html("button", { class: "primary" }, "Send"),
    outcome,
    html("details", {}, html("summary", {}, "With curl"), command),
  );
}

async function shown(reply) {
  let text = await reply.text();
  if (text && reply.headers.get("Content-Type")?.includes("json")) text = laidOut(JSON.parse(text));
  if (text.length > MOST_CHARACTERS_SHOWN) text = `${text.slice(0, MOST_CHARACTERS_SHOWN)}\n... and more`;
  const status = `${reply.status} ${reply.statusText}`;
  const heading = html("p", { class: reply.ok ? "status" : "status failed", role: "status" }, status);
  return text ? [heading, html("pre", { tabindex: 0 }, text)] : [heading];
}

// JSON with short values and vectors kept on one line.
function laidOut(value, indent = "") {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const isList = Array.isArray(value);
  const [open, close] = isList ? "[]" : "{}";
  const parts = Object.entries(value).map(
    ([key, inner]) => (isList ? "" : `${JSON.stringify(key)}: `) + laidOut(inner, `${indent}  `),
  );
  const line = open + parts.join(", ") + close;
  if (line.length <= LINE_WIDTH || (isList && typeof value[0] === "number")) return line;
  return `${open}\n${parts.map((part) => `${indent}  ${part}`).join(",\n")}\n${indent}${close}`;
}

function curl(method, address, body) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const parts = [`curl -X ${method} ${quoted(address)}`];
  if (hasKey()) parts.push('-H "Authorization: Bearer $PHRASEVEC_API_KEY"');
  if (body) parts.push("-H 'Content-Type: application/json'", `--data-raw ${quoted(body)}`);
  return parts.join(" \\\n  ");
}
