/** What an editor shows, and which part of it a game is played on. */
import { commands, Position, Selection, type TextEditor, workspace } from "vscode";
import type { Setup } from "../protocol.generated";
import { paintFor } from "./colors";
import { widthOf, wrap } from "./columns";
import { lastLine } from "./edits";

/** A document's text as the rows of a screen. */
export interface Screen {
  rows: string[];
  /** The document's line for each row. */
  lines: number[];
  /** The row at the top of the editor. */
  top: number;
  /** The arguments of `life.start`, with the window in rows. */
  setup: Setup;
  /** Some line in the window is wrapped or folded. */
  isReshaped: boolean;
}

/** A cursor this near the editor's top or bottom makes it scroll. */
const SCROLL_MARGIN = 5;

/** The lines of the selection, the column selection, or what is visible. */
function chooseWindow(
  editor: TextEditor,
  selected: Selection[],
  tabWidth: number,
): [number, number, Setup] {
  const ranges = selected.length > 0 ? editor.selections : editor.visibleRanges;
  const first = Math.min(...ranges.map(({ start }) => start.line));
  if (selected.length > 0 && ranges.length > 1 && ranges.every((row) => row.isSingleLine)) {
    const column = ({ line, character }: Position): number =>
      widthOf(editor.document.lineAt(line).text.slice(0, character), tabWidth);
    // VS Code cuts each row of a column selection short at the end of its line.
    const left = Math.min(...selected.map(({ start }) => column(start)));
    const right = Math.max(...selected.map(({ end }) => column(end)));
    const last = Math.max(...ranges.map(({ end }) => end.line));
    return [first, last, { rectangle: true, columns: [left, right] }];
  }
  return [first, Math.max(...ranges.map(lastLine)), {}];
}

/**
 * No API tells where lines wrap, and no setting knows of Alt+Z. A cursor that goes one row down from
 * the start of a line shows where its first row ends, and the widest such row is the estimate.
 */
async function wrapWidth(editor: TextEditor, visible: number[], tabWidth: number): Promise<number> {
  const { document, selections, visibleRanges } = editor;
  const settings = workspace.getConfiguration("editor", document);
  const text = (line: number): string => document.lineAt(line).text;
  const top = visibleRanges[0]?.start ?? new Position(0, 0);
  const isAtEnd = visible.at(-1) === document.lineCount - 1;
  const inner = visible.slice(top.line > 0 ? SCROLL_MARGIN : 0, isAtEnd ? undefined : -2);
  const mayWrap = settings.get("wordWrap") !== "off";
  const probed = inner.length === 0 && mayWrap ? visible : inner;
  if (probed.length === 0) return mayWrap ? settings.get("wordWrapColumn", 80) : Infinity;
  editor.selections = probed.map((line) => new Selection(line, 0, line, 0));
  await commands.executeCommand("cursorMove", { to: "down", by: "wrappedLine", select: true });
  const rows = editor.selections.filter(
    ({ isSingleLine, end }) => isSingleLine && end.character < text(end.line).length,
  );
  editor.selections = selections;
  const widths = rows.map((row) => widthOf(document.getText(row), tabWidth)).filter(Boolean);
  if (widths.length === 0)
    return settings.get("wordWrap") === "wordWrapColumn"
      ? settings.get("wordWrapColumn", 80)
      : Infinity;
  const unbroken = probed.filter((line) => !rows.some(({ start }) => start.line === line));
  return Math.max(...widths, ...unbroken.map((line) => widthOf(text(line), tabWidth)));
}

/**
 * The screensaver takes no notice of a selection. While the user is away the focus may be anywhere,
 * so no cursor is moved, and lines wrap at the configured column.
 */
export async function readScreen(
  editor: TextEditor,
  { whole = false, isAway = false } = {},
): Promise<Screen> {
  const { document, visibleRanges } = editor;
  const tabWidth = Number(editor.options.tabSize);
  const selected = editor.selections.filter(({ isEmpty }) => !isEmpty && !whole);
  const [first, last, shape] = chooseWindow(editor, selected, tabWidth);
  const visible = visibleRanges.flatMap(({ start, end }) =>
    Array.from({ length: end.line - start.line + 1 }, (_, index) => start.line + index),
  );
  const [top = 0, bottom = 0] = [visible[0], visible.at(-1)];
  // A rectangle's columns are those of whole lines.
  const width = shape.rectangle
    ? Infinity
    : await wrapWidth(editor, isAway ? [] : visible, tabWidth);
  const [rows, lines]: [string[], number[]] = [[], []];
  for (let line = 0; line < document.lineCount; line++) {
    const isOnScreen = line >= top && line <= bottom;
    if (isOnScreen && !visible.includes(line) && line !== first) continue;
    const { text } = document.lineAt(line);
    const wraps = width < Infinity && (isOnScreen || (line >= first && line <= last));
    for (const row of wraps ? wrap(text, width, tabWidth) : [text]) {
      rows.push(row);
      lines.push(line);
    }
  }
  const [start, end] = [lines.indexOf(first), lines.findLastIndex((line) => line <= last)];
  const endsText = shape.rectangle ?? end === rows.length - 1;
  const range = {
    start: { line: start, character: 0 },
    end: endsText
      ? { line: end, character: rows[end]?.length ?? 0 }
      : { line: end + 1, character: 0 },
  };
  const scrolledOff = document.lineAt(top).text.slice(0, visibleRanges[0]?.start.character);
  const wrapped = width < Infinity && scrolledOff ? wrap(scrolledOff, width, tabWidth) : [];
  return {
    rows,
    lines,
    top: lines.indexOf(top) + wrapped.length,
    setup: {
      ...shape,
      range,
      tabWidth,
      width: width < Infinity ? width : undefined,
      paint: paintFor(document),
    },
    isReshaped:
      lines.slice(start, end + 1).some((line, row) => line !== first + row) || lines[end] !== last,
  };
}
