/** Small helpers for ranges and edits. */
import { Range, type TextDocument, TextEdit, workspace, WorkspaceEdit } from "vscode";
import type * as lsp from "vscode-languageclient";

export function toRange({ start, end }: lsp.Range): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

export function toEdits(edits: lsp.TextEdit[]): TextEdit[] {
  return edits.map(({ range, newText }) => TextEdit.replace(toRange(range), newText));
}

/** Whole lines, without the last one's line break. */
export function lineRange(document: TextDocument, first: number, last: number): Range {
  return document.validateRange(new Range(first, 0, last, Number.MAX_SAFE_INTEGER));
}

/** One undo step, in a document that need not be on screen. */
export async function applyEdits(document: TextDocument, edits: TextEdit[]): Promise<boolean> {
  const change = new WorkspaceEdit();
  change.set(document.uri, edits);
  return edits.length === 0 || workspace.applyEdit(change);
}

/** Gives the document this text, leaving alone the lines at either end that already match. */
export function replaceText(document: TextDocument, text: string): Promise<boolean> {
  const lines = text.split(/\r\n?|\n/);
  const most = Math.min(lines.length, document.lineCount) - 1;
  const fromEnd = (count: number): number => document.lineCount - 1 - count;
  let head = 0;
  let tail = 0;
  while (head < most && lines[head] === document.lineAt(head).text) head++;
  while (head + tail < most && lines.at(-1 - tail) === document.lineAt(fromEnd(tail)).text) tail++;
  const range = lineRange(document, head, fromEnd(tail));
  const middle = lines.slice(head, lines.length - tail).join("\n");
  return applyEdits(
    document,
    middle === document.getText(range) ? [] : [TextEdit.replace(range, middle)],
  );
}
