// CSV and TSV, as spreadsheets save, copy and paste them.

export const NO_SEPARATOR = "";

// Rows of `{ line, cells }`, blank ones included. Lines end in \n, as a text box gives them.
// A quote that does not enclose a whole cell is part of its text, as in: "Deluxe" sofa.
export function parseRows(text, separator, { multiline = true, limit = Infinity } = {}) {
  const endsCell = (at) => at >= text.length || text[at] === "\n" || text[at] === separator;
  const rows = [];
  let at = 0;
  let line = 1;

  function quotedCell() {
    let start = at;
    while (separator === "," && text[start] === " ") start++;
    if (text[start] !== '"') return null;
    let close = text.indexOf('"', start + 1);
    while (close >= 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
    if (close < 0 || !endsCell(close + 1)) return null;
    const cell = text.slice(start + 1, close);
    const breaks = cell.split("\n").length - 1;
    if (breaks && !multiline) return null;
    line += breaks;
    at = close + 1;
    return cell.replaceAll('""', '"');
  }

  function plainCell() {
    const start = at;
    while (!endsCell(at)) at++;
    return text.slice(start, at);
  }

  while (at < text.length && rows.length < limit) {
    const row = { line, cells: [] };
    do row.cells.push(quotedCell() ?? plainCell());
    while (text[at++] === separator);
    rows.push(row);
    line++;
  }
  return rows;
}

export function formatRows(rows, separator) {
  // Any separator is quoted, since a spreadsheet may split on another than ours and find a formula after it.
  const needsQuotes = separator === "\t" ? /["\t\n]/ : /["\t\n,;]/;
  const quoted = (cell) => (needsQuotes.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return rows.map((cells) => `${cells.map(asText).map(quoted).join(separator)}\r\n`).join("");
}

const FORMULA_START = /^\s*[=+\-@＝＋－＠]/;
const SIGNED_NUMBER = /^\s*[+-][\d\s.,'’%()\p{Sc}]*(?:(?<=\d)e[+-]?\d+)?$/iu; // amounts and telephone numbers too

// A spreadsheet would run a cell that starts like a formula; an apostrophe stops it.
const asText = (cell) => (FORMULA_START.test(cell) && !SIGNED_NUMBER.test(cell) ? `'${cell}` : cell);
