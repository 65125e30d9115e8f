/** Small helpers for ranges and edits. */
import {
  Range,
  type TextDocument,
  type TextDocumentChangeEvent,
  TextEdit,
  type TextEditor,
  workspace,
  WorkspaceEdit,
} from "vscode";
import type * as lsp from "vscode-languageclient";

/** The last line of a window, which for whole lines ends at the start of the next. */
export function lastLine({ start, end }: lsp.Range): number {
  return end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
}

export function toEdits(edits: lsp.TextEdit[]): TextEdit[] {
  return edits.map(({ range: { start, end }, newText }) =>
    TextEdit.replace(new Range(start.line, start.character, end.line, end.character), newText),
  );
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

export function replaceText(document: TextDocument, text: string): Promise<boolean> {
  return applyEdits(document, difference(document, text.split(/\r\n?|\n/)));
}

/**
 * Leaves the last character alone if it can. A line that is replaced whole loses its tokens, and is
 * drawn a second time when the grammar has given them back.
 */
export function replaceLine(document: TextDocument, line: number, text: string): TextEdit {
  const old = document.lineAt(line).text;
  const kept = /[\t*]$/.test(old) && old.at(-1) === text.at(-1) ? 1 : 0;
  const range = new Range(line, 0, line, old.length - kept);
  return TextEdit.replace(range, text.slice(0, text.length - kept));
}

/** The edit that gives the document these lines, leaving alone those at either end that match. */
export function difference(document: TextDocument, lines: string[]): TextEdit[] {
  const most = Math.min(lines.length, document.lineCount) - 1;
  const fromEnd = (count: number): number => document.lineCount - 1 - count;
  let head = 0;
  let tail = 0;
  while (head < most && lines[head] === document.lineAt(head).text) head++;
  while (head + tail < most && lines.at(-1 - tail) === document.lineAt(fromEnd(tail)).text) tail++;
  const range = lineRange(document, head, fromEnd(tail));
  const middle = lines.slice(head, lines.length - tail).join("\n");
  const isSame = middle === document.getText(range).replaceAll("\r\n", "\n");
  return isSame ? [] : [TextEdit.replace(range, middle)];
}

export class ReadOnly extends Error {
  constructor() {
    super("The game cannot be drawn, because its editor is read-only.");
  }
}

/** Edits a document, and tells its own changes from the user's. */
export class Pen {
  /** The changes that arrived during an edit of ours, before it is known which one is ours. */
  private arrivals?: TextDocumentChangeEvent[];

  constructor(private readonly follow: (event: TextDocumentChangeEvent, isOurs: boolean) => void) {}

  saw(event: TextDocumentChangeEvent): void {
    if (event.contentChanges.length === 0) return;
    if (this.arrivals) this.arrivals.push(event);
    else this.follow(event, false);
  }

  /** Resolves to false if another change got in first, or the tab was hidden on the way. */
  async edit(
    editor: TextEditor,
    edits: TextEdit[],
    stops = { undoStopBefore: false, undoStopAfter: false },
  ): Promise<boolean> {
    const { document } = editor;
    const { version } = document;
    const changes = edits.filter(({ range, newText }) => document.getText(range) !== newText);
    if (changes.length === 0) return true;
    const applied = await this.own(() =>
      editor.edit((builder) => {
        for (const { range, newText } of changes) builder.replace(range, newText);
      }, stops),
    ).catch(() => false);
    // A read-only editor reports success and changes nothing.
    if (applied && document.version === version) throw new ReadOnly();
    return applied;
  }

  /** Runs an edit of ours. If it went through, the first change to arrive was its own. */
  async own(edit: () => Thenable<boolean>): Promise<boolean> {
    const arrivals: TextDocumentChangeEvent[] = (this.arrivals = []);
    let applied = false;
    try {
      return (applied = await edit());
    } finally {
      this.arrivals = undefined;
      arrivals.forEach((event, index) => this.follow(event, applied && index === 0));
    }
  }
}
