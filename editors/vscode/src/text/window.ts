/** Which part of an editor a game is played on. */
import stringWidth from "string-width";
import type { Position, TextEditor } from "vscode";

function screenColumn(editor: TextEditor, position: Position, tabWidth: number): number {
  const before = editor.document.lineAt(position.line).text.slice(0, position.character);
  return before
    .split("\t")
    .map((piece) => stringWidth(piece))
    .reduce((column, width) => column - (column % tabWidth) + tabWidth + width);
}

function point({ line, character }: Position): object {
  return { line, character };
}

/** The arguments of `life.start` for the selection, the column selection, or what is visible. */
export function chooseWindow(editor: TextEditor): object {
  const tabWidth = Number(editor.options.tabSize);
  const selected = editor.selections.filter((selection) => !selection.isEmpty);
  const rows = [...editor.selections].sort((a, b) => a.start.compareTo(b.start));
  const [top, bottom] = [rows[0], rows.at(-1)];
  if (top && bottom && selected.length > 0) {
    const range = { start: point(top.start), end: point(bottom.end) };
    if (rows.length === 1 || !rows.every((row) => row.isSingleLine)) return { range, tabWidth };
    // VS Code cuts each row of a column selection short at the end of its line.
    const left = Math.min(...selected.map(({ start }) => screenColumn(editor, start, tabWidth)));
    const right = Math.max(...selected.map(({ end }) => screenColumn(editor, end, tabWidth)));
    return { range, tabWidth, rectangle: true, columns: [left, right] };
  }
  const { document, visibleRanges } = editor;
  const first = visibleRanges[0]?.start.line ?? 0;
  const last = visibleRanges.at(-1)?.end.line ?? document.lineCount - 1;
  const end = document.lineAt(last).rangeIncludingLineBreak.end;
  return { range: { start: { line: first, character: 0 }, end: point(end) }, tabWidth };
}
