/** Overwrite mode: what a change to the text of a paused copy does to its cells. */
import type { Position, Range, TextDocumentContentChangeEvent } from "vscode";
import type { Input } from "../protocol.generated";

/**
 * What was deleted dies, and each character typed sets the cell under it. `rows` are the picture's.
 * A change over several lines also says where the cursor belongs.
 */
export function overwrite(
  { range, text }: TextDocumentContentChangeEvent,
  rows: Range[],
): { inputs: Input[]; cursor?: Position } {
  const inputs: Input[] = [];
  const set = (cell: Position, alive: boolean): void => {
    const row = rows.find((row) => row.contains(cell) && cell.isBefore(row.end));
    if (!row) return;
    const at: [number, number] = [cell.character - row.start.character, rows.indexOf(row)];
    inputs.push({ type: "press", at, modifiers: alive ? [] : ["ctrl"] }, { type: "release" });
  };
  for (const { start, end } of rows.flatMap((row) => range.intersection(row) ?? [])) {
    for (let cell = start; cell.isBefore(end); cell = cell.translate(0, 1)) set(cell, false);
  }
  let cursor = range.start;
  for (const character of text.replaceAll("\r", "")) {
    if (character === "\n") {
      const below = cursor.with(cursor.line + 1, 0);
      cursor = rows.find(({ start }) => start.line === below.line)?.start ?? below;
      continue;
    }
    set(cursor, character.trim() !== "");
    cursor = cursor.translate(0, 1);
  }
  return { inputs, cursor: text.includes("\n") || !range.isSingleLine ? cursor : undefined };
}
