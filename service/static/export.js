// The result as `phrasevec match --explain` writes it, with the column `correct` that --reviewed reads.

import { formatRows } from "./delimited.js";
import { normalise } from "./table.js";

const ADDED = ["score", "confidence", "left_over", "match_left_over", "note"];
const VERDICT = "correct";
const VERDICTS = { accepted: "yes", rejected: "no" };
const NOTES = { doubtful: "below floor", rejected: "rejected", pending: "no answer from the service" };

// Where the decimal mark is a comma, Excel reads 0.912 as 912, and expects semicolons in a CSV file.
const HAS_DECIMAL_COMMA = (0.5).toLocaleString(navigator.language).includes(",");

export const asCsv = (...result) => formatRows(resultRows(...result), HAS_DECIMAL_COMMA ? ";" : ",");
export const asClipboardText = (...result) => formatRows(resultRows(...result), "\t");

function resultRows(queries, reference, outcomes) {
  const own = prefixed(queries.columns, [VERDICT], "query_");
  const matched = prefixed(reference.columns, [...own, "score", VERDICT], "match_");
  const header = [...own, ...matched, ...prefixed(ADDED, [...own, ...matched], "match_"), VERDICT];
  const unmatched = Array(matched.length + ADDED.length - 1).fill("");
  const cells = ({ row, match, status, problem }) => [
    ...row.cells,
    // A rejected match stays, since --reviewed must know what was rejected.
    ...(match && status !== "doubtful" ? matchCells(match) : unmatched),
    problem ?? NOTES[status] ?? "",
    VERDICTS[status] ?? "",
  ];
  return [header, ...outcomes.map(cells)];
}

function matchCells({ row, score, confidence, words }) {
  const decimal = (value) => value.toFixed(6).replace(".", HAS_DECIMAL_COMMA ? "," : ".");
  return [...row.cells, decimal(score), decimal(confidence), words.query_left_over.join(" "), words.match_left_over.join(" ")];
}

// `names`, with `prefix` on those that clash with a name in `beside`.
function prefixed(names, beside, prefix) {
  const clashing = new Set(beside.map(normalise));
  const taken = new Set([...beside, ...names].map(normalise));
  return names.map((name) => {
    if (!clashing.has(normalise(name))) return name;
    while (taken.has(normalise(name))) name = prefix + name;
    taken.add(normalise(name));
    return name;
  });
}
