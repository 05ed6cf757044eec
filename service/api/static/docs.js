// The API reference, drawn from the service's own OpenAPI document.

import { get } from "./api.js";
import { html } from "./dom.js";
import { prose, Schemas } from "./schema.js";
import { trial } from "./trial.js";

const jsonOf = (part) => part?.content?.["application/json"]?.schema;
const heading = (method, path) => [html("span", { class: `method ${method.toLowerCase()}` }, method), " ", path];

function routeSection({ id, method, path, operation }, schemas) {
  const request = jsonOf(operation.requestBody);
  const successes = Object.entries(operation.responses).filter(([status]) => status.startsWith("2"));
  const reply = jsonOf(successes[0]?.[1]);
  const parameters = operation.parameters ?? [];
  const parameterSchema = parameters.length > 0 && {
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
  const example = request && (schemas.objectIn(request)?.examples?.[0] ?? {});
  return html(
    "section",
    { id, class: "route card" },
    html("h2", {}, heading(method, path)),
    html("p", {}, prose(operation.description ?? operation.summary)),
    html(
      "div",
      {},
      parameterSchema && [html("h3", {}, "Parameters"), schemas.fields(parameterSchema, true)],
      request && [html("h3", {}, "Request"), schemas.fields(request, true)],
      html("h3", {}, `Reply: ${successes.map(([status]) => status).join(" or ")}`),
      reply && schemas.fields(reply, false),
    ),
    trial(method, path, parameters, example),
  );
}

function start(openapi) {
  const schemas = new Schemas(openapi);
  for (const [path, operations] of Object.entries(openapi.paths)) {
    for (const [verb, operation] of Object.entries(operations)) {
      const route = { id: `${verb}${path}`.replaceAll(/[{}]/g, "").replaceAll("/", "-"), method: verb.toUpperCase(), path, operation };
      document.getElementById("contents").append(html("a", { href: `#${route.id}` }, heading(route.method, path)));
      document.getElementById("routes").append(routeSection(route, schemas));
    }
  }
  if (location.hash) document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

get("openapi.json").then(start, (failure) => (document.getElementById("trouble").textContent = failure.message));
