const REQUIREMENT_LABEL = /^###\s*Requirement:(?=.)/i;
const SCENARIO_LABEL = /^Scenario:/i;
const CLOSING_HASHES = /[ \t]#+[ \t]*$/;

/** One `replace` over millions of spaces needs many times the text's own memory. */
const PIECE = /[^]{1,65536}\s*/g;

const bare = (title: string) => title.trimStart().replace(CLOSING_HASHES, '').trimEnd();

export const isRequirementHeading = (line: string) => REQUIREMENT_LABEL.test(line);

export const requirementNameOf = (heading: string) => bare(heading.replace(REQUIREMENT_LABEL, ''));

export const scenarioNameOf = (heading: string) =>
  bare(heading.slice('####'.length)).replace(SCENARIO_LABEL, '').trimStart();

/** Two different names with the same loose form are a near miss. */
export const looseForm = (name: string) =>
  name.toLowerCase().replace(PIECE, (piece) => piece.split(/\s+/).join(' '));
