// A JSON Schema as a list of fields that a person can read.

import { html } from "./dom.js";

// Descriptions mark code with backticks.
export const prose = (text = "") => text.split("`").map((part, i) => (i % 2 ? html("code", {}, part) : part));

export class Schemas {
  constructor(openapi) {
    this.named = openapi.components?.schemas ?? {};
  }

  resolve(schema) {
    return schema.$ref ? this.named[schema.$ref.split("/").pop()] : schema;
  }

  // What a value may be, other than null.
  forms(schema) {
    const resolved = this.resolve(schema);
    const choices = resolved.anyOf ?? resolved.oneOf;
    return choices ? choices.flatMap((choice) => this.forms(choice)) : resolved.type === "null" ? [] : [resolved];
  }

  typeName(schema) {
    const name = (form) => {
      if (form.enum || "const" in form) return (form.enum ?? [form.const]).map((v) => JSON.stringify(v)).join(" | ");
      return form.type === "array" ? `[${this.typeName(form.items ?? {})}]` : (form.type ?? "any");
    };
    return [...new Set(this.forms(schema).map(name))].join(" | ");
  }

  // The object that a value is, or is a list of.
  objectIn(schema) {
    const objects = this.forms(schema).map((form) => (form.items ? this.objectIn(form.items) : form.properties && form));
    return objects.find(Boolean);
  }

  fields(schema, markRequired) {
    const object = this.objectIn(schema);
    if (!object) return null;
    const field = ([name, property]) => {
      const inner = this.fields(property, markRequired);
      return html(
        "li",
        {},
        html("code", { class: "name" }, name),
        html("code", { class: "type" }, this.typeName(property)),
        markRequired && object.required?.includes(name) && html("span", { class: "required" }, "required"),
        markRequired && property.default != null && html("code", { class: "type" }, `= ${JSON.stringify(property.default)}`),
        property.description && html("p", {}, prose(property.description)),
        inner && html("details", {}, html("summary", {}, `Fields of ${name}`), inner),
      );
    };
    return html("ul", { class: "fields" }, Object.entries(object.properties).map(field));
  }
}
