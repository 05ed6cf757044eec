// What has become of each row: the service's answer, the floor, and a person's verdict.

import { normalise } from "./table.js";

export class Review {
  floor;
  // By normalised phrase, as in `phrasevec match --reviewed`, so one verdict serves every repeat of a phrase.
  #verdicts;
  #rows = [];
  #answers = new Map();

  constructor({ floor = 0.8, verdicts = [] } = {}) {
    this.floor = floor;
    this.#verdicts = new Map(verdicts);
  }

  get state() {
    return { floor: this.floor, verdicts: [...this.#verdicts] };
  }

  // `answers` is a Matcher's, and may still be filling.
  follow(rows, answers) {
    this.#rows = rows.map((row) => ({ row, key: normalise(row.phrase) }));
    this.#answers = answers;
  }

  // One for each row. Its `status` is blank, pending, problem, doubtful, confident, accepted or rejected.
  outcomes() {
    return this.#rows.map(({ row, key }) => {
      if (!key) return { row, status: "blank" };
      const { matches, problem } = this.#answers.get(row.phrase) ?? {};
      if (!matches) return { row, problem, status: problem ? "problem" : "pending" };
      const verdict = this.#verdicts.get(key);
      const judged = verdict && judgedMatch(matches, verdict);
      if (judged) return { row, matches, match: judged, status: verdict.isRight ? "accepted" : "rejected" };
      return { row, matches, match: matches[0], status: matches[0].confidence >= this.floor ? "confident" : "doubtful" };
    });
  }

  decide(row, match, isRight) {
    this.#verdicts.set(normalise(row.phrase), { phrase: match.row.phrase, cells: match.row.cells.join("\t"), isRight });
  }

  undo(row) {
    this.#verdicts.delete(normalise(row.phrase));
  }

  undoAll() {
    this.#verdicts.clear();
  }
}

// By contents, not position, so that a verdict outlasts an edit of the list. Other cells tell copies apart.
const judgedMatch = (matches, { phrase, cells }) =>
  matches.find(({ row }) => row.cells.join("\t") === cells) ?? matches.find(({ row }) => row.phrase === phrase);
