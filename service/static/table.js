// A pasted or opened list, as a table. Every guess here is shown, and a choice overrules it.

import { NO_SEPARATOR, parseRows } from "./delimited.js";

const SEPARATORS = ["\t", ";", ",", "|"]; // the earlier wins a tie
const SAMPLE_ROWS = 200;
const EXCEL_HINT = /^sep=([\t;,|])\n/i;
const PHRASE_NAME = /^(.*[ _])?(text|phrase|query|title|name|label|description)$/i;
const OTHER_NAME = /^(id|code|sku|.*[ _](id|code))$/i;

// The form in which the service compares texts, near enough to tell blanks and repeats.
export const normalise = (text) =>
  text.normalize("NFKC").replace(/\s/g, " ").replace(/[\p{DI}\p{Cc}]/gu, "").replace(/ +/g, " ").trim().toLowerCase();

const isFilled = (cell) => cell.trim() !== "";
const hasContent = ({ cells }) => cells.some(isFilled);

// `choices` may hold `separator`, `multiline`, `hasHeader` and `compared`, the positions of the phrase's columns.
// Each row has its `line` in the text, its `number` in a spreadsheet, its `cells` and its `phrase`.
export function readTable(text, fileName, choices) {
  const isTableFile = /\.(csv|tsv)$/i.test(fileName);
  const hint = EXCEL_HINT.exec(text);
  const separator = choices.separator ?? hint?.[1] ?? guessSeparator(text, isTableFile);
  const multiline = choices.multiline ?? true;
  const parsed = parseRows(text, separator, { multiline }).slice(hint ? 1 : 0);
  const width = parsed.reduce((most, { cells }) => Math.max(most, cells.findLastIndex(isFilled) + 1), 1);
  const all = parsed.map(({ line, cells }, i) => ({
    line,
    number: i + 1,
    cells: Array.from({ length: width }, (_, column) => cells[column] ?? ""),
  }));

  const first = all.findIndex(hasContent);
  const hasHeader = first >= 0 && (choices.hasHeader ?? startsWithHeader(all.slice(first, first + SAMPLE_ROWS)));
  const rows = first < 0 ? [] : all.slice(hasHeader ? first + 1 : 0);
  // Unnamed columns are called what the command line calls them, so that --reviewed finds them.
  const unnamed = width === 1 && !isTableFile ? ["text"] : Array(width).fill("");
  const columns = distinctNames(hasHeader ? all[first].cells : unnamed);
  const compared = choices.compared?.filter((column) => column < width) ?? [guessColumn(columns, rows)];
  for (const row of rows) row.phrase = compared.map((column) => row.cells[column].trim()).filter(Boolean).join(" ");
  return { separator, multiline, hasHeader, columns, compared, rows };
}

// Phrases have commas too, so pasted text is split on anything but tabs only if it starts with a header.
function guessSeparator(text, isTableFile) {
  function fit(separator) {
    const rows = parseRows(text, separator, { limit: SAMPLE_ROWS }).filter(hasContent);
    const widths = rows.map(({ cells }) => cells.length).filter((width) => width > 1);
    if (!widths.length) return 0;
    const usual = Math.max(...[...new Set(widths)].map((width) => widths.filter((one) => one === width).length));
    if (separator === "\t") return isTableFile ? usual : Infinity;
    const isFirstSplit = rows[0].cells.length > 1;
    if (!isTableFile) return isFirstSplit && rows[0].cells.some(isUsualName) ? usual : 0;
    const isUnderTitle = widths.filter((width) => width > 2).length > rows.length / 2;
    return isFirstSplit || isUnderTitle ? usual : 0;
  }
  const fits = SEPARATORS.map(fit);
  return fits.some(Boolean) ? SEPARATORS[fits.indexOf(Math.max(...fits))] : NO_SEPARATOR;
}

const isUsualName = (cell) => PHRASE_NAME.test(cell.trim()) || OTHER_NAME.test(cell.trim());
const hasDigit = (cell) => /\d/.test(cell);
const isNumber = (cell) => hasDigit(cell) && !/\p{L}/u.test(cell);

// A header has no number, and either a usual name or a word above a column of numbers.
function startsWithHeader([{ cells }, ...below]) {
  if (!below.length || cells.some(isNumber)) return false;
  // Alone, "white label" or "dress code" is as likely a phrase.
  if (cells.length === 1) return isUsualName(cells[0]) && !cells[0].trim().includes(" ");
  const headsNumbers = (cell, column) => {
    const values = below.map((row) => row.cells[column]).filter(isFilled);
    return isFilled(cell) && !hasDigit(cell) && values.length > 1 && values.every(isNumber);
  };
  return cells.some(isUsualName) || cells.some(headsNumbers);
}

// The column with varied words. A usual name counts only if the contents bear it out.
function guessColumn(columns, rows) {
  const isWords = (cell) => /(^|\s)\p{L}{2,}(?![\p{L}\p{N}]|[-_]\p{N})/u.test(cell) && !/@|:\/\//.test(cell);
  const sample = rows.slice(0, SAMPLE_ROWS);
  const variety = columns.map((_, column) => new Set(sample.map(({ cells }) => cells[column]).filter(isWords)).size);
  const most = Math.max(...variety);
  const named = columns.findIndex((name, column) => PHRASE_NAME.test(name) && variety[column] > most / 2);
  return named >= 0 ? named : variety.findIndex((count) => count >= 0.8 * most);
}

// A column with no name is column_3, and the second called city is city_2.
function distinctNames(cells) {
  const taken = new Set(cells.map(normalise));
  const seen = new Set();
  return cells.map((cell, column) => {
    let name = cell.trim();
    if (!name || seen.has(normalise(name))) {
      const stem = (name ||= `column_${column + 1}`);
      for (let copy = 2; taken.has(normalise(name)); copy++) name = `${stem}_${copy}`;
      taken.add(normalise(name));
    }
    seen.add(normalise(name));
    return name;
  });
}
