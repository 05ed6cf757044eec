export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// Rounded down, so that a row under a floor of 80% never shows as 80%.
export const percent = (share) => `${Math.floor(100 * share + 1e-9)}%`;

// The two differ below a cell of several lines.
export const place = (row) => `Line ${row.line}${row.line === row.number ? "" : ` (row ${row.number})`}`;
