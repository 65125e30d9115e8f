/** The extension's own copy of the lines under the picture, for when the server cannot give them back. */
import {
  Position,
  Range,
  type TextDocument,
  type TextDocumentContentChangeEvent,
  TextEdit,
} from "vscode";
import type * as lsp from "vscode-languageclient";
import { TextDocument as Scratch } from "vscode-languageserver-textdocument";
import { lineRange } from "./edits";

/**
 * Invariant: putting `text` in place of lines `first` to `last` gives the user's text. Lines
 * outside them have never been part of the picture.
 */
export class Backup {
  first: number;
  last: number;
  text: string;

  /** Takes the lines of `window` before the first frame is drawn on them. */
  constructor(
    private readonly document: TextDocument,
    window: lsp.Range,
  ) {
    this.first = window.start.line;
    this.last = window.end.line;
    this.text = document.getText(this.range);
  }

  get range(): Range {
    return lineRange(this.document, this.first, this.last);
  }

  get hidden(): boolean {
    return this.document.getText(this.range) !== this.text;
  }

  /** The edits that give the user's text back. */
  edits(): TextEdit[] {
    return this.hidden ? [TextEdit.replace(this.range, this.text)] : [];
  }

  /** The user's whole text. */
  wholeText(): string {
    const { document, range } = this;
    const all = document.getText();
    return (
      all.slice(0, document.offsetAt(range.start)) +
      this.text +
      all.slice(document.offsetAt(range.end))
    );
  }

  /** Takes in any lines of `range` that lie outside, before they are drawn on. */
  cover({ start, end }: lsp.Range): void {
    const { document, range } = this;
    this.first = Math.min(this.first, start.line);
    this.last = Math.max(this.last, end.line);
    const wider = this.range;
    this.text =
      document.getText(new Range(wider.start, range.start)) +
      this.text +
      document.getText(new Range(range.end, wider.end));
  }

  /** Follows the lines through a change. Changes of one event come last first, so each is valid in turn. */
  follow(changes: readonly TextDocumentContentChangeEvent[], byGame: boolean): void {
    for (const { range, text } of changes) {
      const added = text.split("\n").length - 1 - (range.end.line - range.start.line);
      const wholeLines = text.endsWith("\n") || (text === "" && range.start.character === 0);
      const abuts = !byGame && wholeLines && range.end.isEqual(new Position(this.first, 0));
      if (range.end.line < this.first || abuts) {
        this.first += added;
        this.last += added;
      } else if (range.start.line <= this.last) {
        this.first = Math.min(this.first, range.start.line);
        this.last = Math.max(this.last, range.end.line) + added;
      }
    }
  }

  /**
   * Learns from the server's restoring edits what the user's text is now. The user may have changed
   * text that shares these lines, such as that beside a rectangle.
   */
  learn(restoring: lsp.TextEdit[]): void {
    for (const { range } of restoring) this.cover(range);
    const shift = ({ line, character }: lsp.Position): lsp.Position => ({
      line: line - this.first,
      character,
    });
    this.text = Scratch.applyEdits(
      Scratch.create("", "", 0, this.document.getText(this.range)),
      restoring.map(({ range, newText }) => ({
        range: { start: shift(range.start), end: shift(range.end) },
        newText,
      })),
    );
  }
}
