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
import { lastLine, lineRange } from "../text/edits";

/**
 * Invariant: putting `text` in place of lines `first` to `last` gives the user's text. Lines
 * outside them have never been part of the picture.
 */
export class Backup {
  first: number;
  last: number;
  text: string;
  /** A window of whole lines ends at the start of a line that is not part of the picture. */
  private readonly overhang: number;

  /** Takes the lines of `window` before the first frame is drawn on them. */
  constructor(
    private readonly document: TextDocument,
    window: lsp.Range,
  ) {
    this.first = window.start.line;
    this.last = window.end.line;
    this.overhang = this.last - lastLine(window);
    this.text = this.read(this.range);
  }

  get range(): Range {
    return lineRange(this.document, this.first, this.last);
  }

  get pictureRange(): Range {
    return lineRange(this.document, this.first, Math.max(this.first, this.last - this.overhang));
  }

  get hidden(): boolean {
    return this.read(this.range) !== this.text;
  }

  /** The edits that give the user's text back. */
  edits(): TextEdit[] {
    return this.hidden ? [TextEdit.replace(this.range, this.text)] : [];
  }

  /** The user's whole text. */
  wholeText(): string {
    const { start, end } = this.range;
    const [top, bottom] = [new Position(0, 0), new Position(this.document.lineCount, 0)];
    return this.read(new Range(top, start)) + this.text + this.read(new Range(end, bottom));
  }

  /** Takes in any lines of `range` that lie outside, before they are drawn on. */
  cover({ start, end }: lsp.Range): void {
    const { range } = this;
    this.first = Math.min(this.first, start.line);
    this.last = Math.max(this.last, end.line);
    const wider = this.range;
    this.text =
      this.read(new Range(wider.start, range.start)) +
      this.text +
      this.read(new Range(range.end, wider.end));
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
      Scratch.create("", "", 0, this.read(this.range)),
      restoring.map(({ range, newText }) => ({
        range: { start: shift(range.start), end: shift(range.end) },
        newText: newText.replaceAll("\r\n", "\n"),
      })),
    );
  }

  /** With one kind of line end, since the document's may change during the game. */
  private read(range: Range): string {
    return this.document.getText(range).replaceAll("\r\n", "\n");
  }
}
