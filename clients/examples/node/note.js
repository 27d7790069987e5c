// Builds the Note that goes with an answer. The server cuts it down to size.

/** @import { Note, NoteValues } from "./types" */

const LONGEST_TEXT = 16 * 1024 + 1; // Just more than is kept, so that the server marks the cut.

/**
 * @param {Note | undefined} note @param {string} text @param {NoteValues} values
 * @returns {Note}
 */
function addToNote(note, text, values = {}) {
  const added = Object.entries(values).map(([name, value]) =>
    typeof value === "number"
      ? { name, number: value }
      : { name, perOption: Array.from(value, (each) => each ?? NaN) },
  );
  const lines = [note?.text, text].filter(Boolean).join("\n").slice(0, LONGEST_TEXT);
  return {
    text: Buffer.from(lines).toString(), // Half of a surrogate pair would not be valid UTF-8.
    values: [...(note?.values ?? []).filter(({ name = "" }) => !(name in values)), ...added],
  };
}

module.exports = { addToNote };
