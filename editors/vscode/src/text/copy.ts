/**
 * A game on a copy. The server draws in a `Page`, and the editor's document is made to match it.
 * Typing is never passed on as text: it sets cells or is refused, and is then painted over.
 */
import {
  Disposable,
  type Position,
  Range,
  Selection,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextDocumentWillSaveEvent,
  TextDocumentSaveReason,
  ThemeColor,
  window,
} from "vscode";
import type { Daemon } from "../daemon/daemon";
import { Page } from "../daemon/page";
import { editorOf } from "../documents";
import type { View } from "../game";
import { inform, report } from "../messages";
import type { Frame } from "../protocol";
import type { Setup, StyledRow } from "../protocol.generated";
import { Queue } from "../timing";
import { color } from "./colors";
import { fitting, widthOf } from "./columns";
import { difference, lastLine, Pen, replaceLine } from "./edits";
import { overwrite } from "./overwrite";
import { Session } from "./session";
import { onThemeChange } from "./theme";

/** The rows that a game drew, and the rows of the copy that they took the place of. */
export interface Drawing {
  picture: string[];
  first: number;
  last: number;
}

/** Where a copy came from. */
export interface Origin {
  readonly text: string;
  /** Resolves to false if the user would rather play on. */
  keep(drawing: Drawing): Promise<boolean>;
  /** Takes the copy off the screen. `goBack` is false if the user has already left it. */
  close(goBack: boolean): Promise<void>;
}

const EDGE = window.createTextEditorDecorationType({
  backgroundColor: new ThemeColor("editor.inactiveSelectionBackground"),
});
/** Ends a row of letters, so that the copy's grammar does not read a quote or a comment into it. */
const NOT_CODE = " \t";
const NARROWEST_WINDOW = 80;
const HINT_MS = 3000;

export class CopySession extends Session implements View {
  private readonly page: Page;
  private readonly pen: Pen;
  private readonly repaints: Disposable;
  private readonly paintings = new Queue();
  /** The window as it was before the first frame, and how many rows lie below it. */
  private window?: { first: number; last: number; below: number; width: number };
  private styles: StyledRow[] = [];
  /** The document may differ from the page outside the picture too. */
  private isSpoiled = true;
  /** Where the cursor belongs after the next painting, whose edits would push it along. */
  private cursor?: Position;
  private ending?: Promise<void>;

  constructor(
    daemon: Daemon,
    document: TextDocument,
    rows: string[],
    private readonly setup: Setup,
    private readonly origin: Origin,
  ) {
    super(daemon, document);
    this.page = new Page(daemon, this.game.uri, [...rows]);
    this.pen = new Pen((event, isOurs) => {
      if (!isOurs) this.typed(event);
    });
    this.game.views.add(this);
    this.repaints = Disposable.from(
      this.onChange(this.repaint),
      window.onDidChangeVisibleTextEditors(this.repaint),
      onThemeChange(this.repaint),
    );
  }

  get original(): string {
    return this.origin.text;
  }

  get visible(): boolean {
    return editorOf(this.document) !== undefined;
  }

  protected get extent(): Range | undefined {
    const rows = this.cells();
    return rows[0]?.union(rows.at(-1) ?? rows[0]);
  }

  begin(languageId: string): Promise<void> {
    const { daemon } = this.game;
    return this.launch(async (target) => {
      await daemon.start();
      if (!this.game.ended) this.page.open(languageId);
      return daemon.command("life.start", { ...this.setup, ...target, journal: false });
    });
  }

  async show(frame: Frame): Promise<void> {
    const { lines } = this.page;
    if (frame.window && !this.window) {
      const first = frame.window.start.line;
      const last = this.setup.rectangle ? frame.window.end.line : lastLine(frame.window);
      const widths = lines.slice(first, last + 1).map((row) => widthOf(row, this.tabWidth));
      this.window = {
        first,
        last,
        below: lines.length - 1 - last,
        width: widths.reduce((a, b) => Math.max(a, b), this.setup.width ?? NARROWEST_WINDOW),
      };
    }
    this.page.apply(frame);
    this.styles = frame.painted ?? this.styles;
    await this.paint();
  }

  override pause(): void {
    super.pause();
    this.cursor = editorOf(this.document)?.selection.active;
  }

  edited(event: TextDocumentChangeEvent): void {
    this.pen.saw(event);
  }

  willSave({ reason }: TextDocumentWillSaveEvent): void {
    if (reason === TextDocumentSaveReason.Manual && !this.game.ended)
      inform("Nothing was saved: this is a copy. Keep Picture (K) puts the picture in your text.");
  }

  restore(): Promise<void> {
    return this.end(this.visible);
  }

  drop(): Promise<void> {
    return this.end(false);
  }

  protected async keepPicture(): Promise<void> {
    if (!this.window || this.game.ended) return;
    const picture = this.pictureRows().map((row) => this.page.lines[row] ?? "");
    if (await this.origin.keep({ ...this.window, picture })) await this.restore();
  }

  private get tabWidth(): number {
    return this.setup.tabWidth ?? 8;
  }

  private get columns(): [left: number, right: number] {
    return this.setup.columns ?? [0, this.window?.width ?? 0];
  }

  private end(goBack: boolean): Promise<void> {
    this.game.end();
    return (this.ending ??= this.origin.close(goBack).finally(() => {
      this.page.close();
      this.repaints.dispose();
      this.finish();
    }));
  }

  private pictureRows(): number[] {
    const { first = 0, below = Infinity } = this.window ?? {};
    return Array.from({ length: this.page.lines.length - below - first }, (_, row) => first + row);
  }

  /** A row with a space for each dead cell at its end, so that the cursor can reach them. */
  private padded(row: number): string {
    const text = this.page.lines[row] ?? "";
    return text + " ".repeat(Math.max(0, this.columns[1] - widthOf(text, this.tabWidth)));
  }

  private cells(): Range[] {
    return this.pictureRows().map((row) => {
      const at = (column: number): number => fitting(this.padded(row), column, this.tabWidth);
      return new Range(row, at(this.columns[0]), row, at(this.columns[1]));
    });
  }

  private readonly repaint = (): void => {
    this.paint().catch(report);
  };

  private paint(): Promise<void> {
    return this.paintings.add(async () => {
      const editor = editorOf(this.document);
      if (!editor || this.game.ended) return;
      const rows = this.pictureRows();
      const lines = [...this.page.lines];
      if (!this.prompting) for (const row of rows) lines[row] = this.padded(row);
      const mark = this.setup.rectangle ? "" : NOT_CODE;
      for (const { line, start, text } of this.styles) {
        const row = lines[line] ?? "";
        if (text) lines[line] = row.slice(0, start) + text + row.slice(start + text.length) + mark;
      }
      const suspects = this.isSpoiled ? lines.map((_, row) => row) : rows;
      const edits =
        lines.length === this.document.lineCount
          ? suspects.map((row) => replaceLine(this.document, row, lines[row] ?? ""))
          : difference(this.document, lines);
      this.isSpoiled = false;
      // An edit is refused when a key got in before it, and that key asks for another painting.
      const editing = this.pen.edit(editor, edits);
      if (this.cursor) editor.selection = new Selection(this.cursor, this.cursor);
      this.cursor = undefined;
      // Sent right behind the edit, the colours are drawn with it.
      color(this.document, this.styles, this.game.playing);
      editor.setDecorations(EDGE, this.prompting ? [] : this.cells());
      if (!(await editing)) this.isSpoiled = true;
    });
  }

  private typed({ contentChanges, reason }: TextDocumentChangeEvent): void {
    this.interrupt().catch(report);
    this.isSpoiled = true;
    const changes = !this.prompting && reason === undefined ? contentChanges : [];
    const effects = changes.map((change) => overwrite(change, this.cells()));
    const inputs = effects.flatMap(({ inputs }) => inputs);
    this.cursor = effects.at(-1)?.cursor ?? this.cursor;
    if (inputs.length > 0) {
      this.game.send(inputs);
      return;
    }
    this.repaint();
    const hint = this.prompting ? "Please answer y or n" : "Only the marked picture can be edited";
    window.setStatusBarMessage(hint, HINT_MS);
  }
}
