/** Text as the editor lays it out on a fixed-pitch grid. */
import stringWidth from "string-width";

/** The editor breaks a row after a run of these, or at a double-width character. */
const BREAKS_AFTER = /[ \t})\]?|/&.,;]/;

function advance(column: number, character: string, tabWidth: number): number {
  if (character === "\t") return column - (column % tabWidth) + tabWidth;
  return column + (character < "\x7f" ? 1 : stringWidth(character));
}

export function widthOf(text: string, tabWidth: number): number {
  let column = 0;
  for (const character of text) column = advance(column, character, tabWidth);
  return column;
}

/** The length of the longest start of `text` that fits in `width` columns. */
export function fitting(text: string, width: number, tabWidth: number): number {
  let [column, length] = [0, 0];
  for (const character of text) {
    column = advance(column, character, tabWidth);
    if (column > width) break;
    length += character.length;
  }
  return length;
}

/** The rows of a wrapped line, each indented as the first. */
export function wrap(line: string, width: number, tabWidth: number): string[] {
  const margin = widthOf(/^\s*/.exec(line)?.[0] ?? "", tabWidth);
  const indent = " ".repeat(margin < width / 2 ? margin : 0);
  const rows: string[] = [];
  for (let rest = line; ;) {
    const most = Math.max(fitting(rest, width, tabWidth), indent.length + 2);
    if (most >= rest.length) return [...rows, rest];
    const canBreak = (at: number): boolean =>
      rest[at] !== " " &&
      (BREAKS_AFTER.test(rest.charAt(at - 1)) || stringWidth(rest.charAt(at)) > 1);
    let end = most;
    while (end > indent.length && !canBreak(end)) end--;
    if (end <= indent.length) end = most;
    rows.push(rest.slice(0, end));
    rest = indent + rest.slice(end);
  }
}
