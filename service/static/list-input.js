// One list: its text box, its file, and the controls for how it is read.

import { html, keepingFocus } from "./dom.js";
import { readText } from "./files.js";
import { readTable } from "./table.js";
import { counted, number } from "./wording.js";

// Calls `onChange` once `table` is up to date. `state` can be stored, and given back to `load`.
export function listInput(slot, onChange) {
  slot.append(document.getElementById("list-template").content.cloneNode(true));
  const part = (name) => slot.querySelector(`[data-part="${name}"]`);
  const box = slot.querySelector("textarea");
  slot.querySelector(".tools").after(box);
  let fileName = "";
  let choices = {};
  let table;

  function read() {
    table = readTable(box.value, fileName, choices);
    part("error").textContent = "";
    part("clear").hidden = box.value === "";
    part("reading").hidden = !box.value.trim();
    part("separator").value = table.separator;
    part("header").checked = table.hasHeader;
    part("summary").replaceChildren(...summary(table, fileName));
    showQuotes();
    part("columns").hidden = table.columns.length === 1 && table.compared.length === 1;
    keepingFocus(part("chips"), () => part("chips").replaceChildren(...table.columns.map(columnChip)));
  }

  // A stray quote, and an inch mark some rows on, look just like a cell of several lines.
  function showQuotes() {
    const joined = table.rows.filter(({ cells }) => cells.some((cell) => cell.includes("\n")));
    const others = joined.length > 1 ? ` and ${number(joined.length - 1)} more` : "";
    part("quotes").hidden = table.multiline && !joined.length;
    part("multiline").checked = table.multiline;
    part("joined").textContent = joined.length ? `(from line ${joined[0].line}${others})` : "";
  }

  function columnChip(name, column) {
    const toggle = ({ target }) => {
      const others = table.compared.filter((one) => one !== column);
      choose({ compared: target.checked ? [...others, column].sort((a, b) => a - b) : others });
    };
    const sample = table.rows.find(({ cells }) => cells[column].trim())?.cells[column];
    const checked = table.compared.includes(column) && "";
    return html(
      "label",
      { class: "chip" },
      html("input", { type: "checkbox", checked, change: toggle, "data-focus": column }),
      html("bdi", {}, table.hasHeader ? name : `Column ${column + 1}`),
      html("bdi", { class: "sample", "aria-hidden": "true" }, sample?.slice(0, 60)),
    );
  }

  function choose(changes) {
    choices = { ...choices, ...changes };
    read();
    onChange();
  }

  function load(state) {
    box.value = state.text ?? "";
    box.setSelectionRange(0, 0);
    box.scrollTo(0, 0);
    fileName = state.fileName ?? "";
    choices = state.choices ?? {};
    read();
  }

  async function open(file) {
    try {
      load({ text: await readText(file), fileName: file.name });
    } catch (failure) {
      part("error").textContent = failure.message;
      return;
    }
    onChange();
  }

  // Choices made for one list must not pass to the next: a header taken for granted would lose a row.
  box.addEventListener("beforeinput", () => {
    if (box.selectionEnd - box.selectionStart >= box.value.trimEnd().length) [fileName, choices] = ["", {}];
  });
  box.addEventListener("input", () => choose({}));
  part("separator").addEventListener("change", ({ target }) => choose({ separator: target.value, compared: undefined }));
  part("header").addEventListener("change", ({ target }) => choose({ hasHeader: target.checked }));
  part("multiline").addEventListener("change", ({ target }) => choose({ multiline: target.checked }));
  part("open").addEventListener("click", () => part("file").click());
  part("file").addEventListener("change", async ({ target }) => {
    if (target.files.length) await open(target.files[0]);
    target.value = ""; // or the same file could not be opened again
  });
  part("clear").addEventListener("click", () => {
    load({});
    box.focus();
    onChange();
  });
  slot.addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
  slot.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  });

  read();
  return {
    load,
    get table() {
      return table;
    },
    get state() {
      return { text: box.value, fileName, choices };
    },
  };
}

function summary({ rows, columns, hasHeader }, fileName) {
  const blank = rows.filter(({ phrase }) => !phrase).length;
  const size = counted(rows.length, "row") + (blank ? ` (${number(blank)} blank)` : "");
  const header = hasHeader ? [" under the header ", html("q", { dir: "auto" }, columns.join(", "))] : [", with no header"];
  return [...(fileName ? [html("bdi", {}, fileName), ": "] : []), size, ...header];
}
