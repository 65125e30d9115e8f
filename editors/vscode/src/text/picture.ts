/** A game's picture in a text document: draws the frames, and takes them off again. */
import {
  commands,
  DecorationRangeBehavior,
  Range,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextEdit,
  type TextEditor,
  ThemeColor,
  window,
  workspace,
} from "vscode";
import type { View } from "../game";
import type { Frame } from "../protocol";
import { Queue } from "../timing";
import { Backup } from "./backup";
import { applyEdits, toEdits } from "./edits";

/** The editor takes no edits. */
export class ReadOnly extends Error {
  constructor() {
    super('This editor is read-only. Set life-ls.playIn to "auto" to play on a copy.');
  }
}

const BORN = window.createTextEditorDecorationType({
  color: new ThemeColor("life.bornCell"),
  rangeBehavior: DecorationRangeBehavior.ClosedClosed,
});
/** Colouring more runs than this would cost more than drawing the frame. */
const MAX_BORN_RUNS = 500;
/** A window that held more characters than this is played without colours, which take a third of a frame. */
const MAX_COLORED_IN_PLAY = 6000;
/** Each cursor move during a game starts another undo step. */
const MAX_UNDO_STEPS = 20;

export class Picture implements View {
  backup?: Backup;
  /** While true, frames are dropped. The server believes only `didChange`, so that does no harm. */
  held = false;
  /** A frame came while the document was in no editor. */
  behind = false;

  private readonly edits = new Queue();
  /** The changes that arrived during an edit of ours, before it is known which one is ours. */
  private arrivals?: TextDocumentChangeEvent[];
  private startsUndoStep = true;
  /** The undo stack above the saved text holds nothing but frames. */
  private undoable: boolean;

  constructor(
    readonly document: TextDocument,
    private readonly isPlaying: () => boolean,
    private readonly onUserEdit: () => void,
  ) {
    this.undoable = !document.isDirty;
  }

  get editor(): TextEditor | undefined {
    return [window.activeTextEditor, ...window.visibleTextEditors].find(
      (editor) => editor?.document === this.document,
    );
  }

  get visible(): boolean {
    return this.editor !== undefined;
  }

  get wants(): { born: boolean } {
    const isHurried = this.isPlaying() && (this.backup?.text.length ?? 0) > MAX_COLORED_IN_PLAY;
    return { born: !isHurried && workspace.getConfiguration("life-ls").get("colorBirths", true) };
  }

  show(frame: Frame): Promise<void> {
    return this.edits.add(async () => {
      if (this.held || frame.version !== this.document.version || !frame.window) return;
      this.backup ??= new Backup(this.document, frame.window);
      this.backup.cover(frame.window);
      const editor = this.editor;
      this.behind = !editor;
      if (editor && (await this.edit(editor, toEdits(frame.edits ?? []), false))) {
        this.colorBirths(frame.born ?? []);
      }
    });
  }

  /** Settles once no edit of ours is in flight. */
  still(): Promise<void> {
    return this.edits.drained();
  }

  /** Applies the edits that `make` gives when their turn comes, and closes the undo step. */
  settle(make: () => TextEdit[] | undefined): Promise<boolean> {
    return this.edits.add(async () => {
      const edits = make();
      if (!edits) return false;
      this.colorBirths([]);
      const editor = this.editor;
      if (editor) return this.edit(editor, edits, true);
      return this.own(() => applyEdits(this.document, edits));
    });
  }

  /** Puts the user's text back with no help from the server. */
  async uncover(): Promise<void> {
    // An edit is refused only when a key of the user's got in before it.
    for (let attempt = 0; attempt < 10; attempt++) {
      if (await this.settle(() => this.backup?.edits() ?? [])) return;
    }
    throw new Error("The editor refused the original text. Run Life: Recover Text.");
  }

  /** Where it is safe, takes the frames off by undoing them, which alone leaves a saved file clean. */
  undoFrames(): Promise<void> {
    return this.edits.add(async () => {
      const editor = window.activeTextEditor;
      if (!this.undoable || editor?.document !== this.document) return;
      // `undo` goes to whatever has the focus, which must not be the explorer.
      await window.showTextDocument(this.document, editor.viewColumn);
      for (let step = 0; step < MAX_UNDO_STEPS && this.canUndoIn(editor); step++) {
        await this.own(() => commands.executeCommand("undo").then(() => true));
      }
    });
  }

  changed(event: TextDocumentChangeEvent): void {
    if (this.arrivals) this.arrivals.push(event);
    else this.follow(event, false);
  }

  private canUndoIn(editor: TextEditor): boolean {
    return this.undoable && window.activeTextEditor === editor && this.backup?.hidden === true;
  }

  private follow(event: TextDocumentChangeEvent, byGame: boolean): void {
    this.backup?.follow(event.contentChanges, byGame);
    if (byGame) return;
    this.undoable = false;
    this.startsUndoStep = true;
    this.colorBirths([]);
    this.onUserEdit();
  }

  /** Runs an edit of ours. If it went through, the first change to arrive was its own. */
  private async own(edit: () => Thenable<boolean>): Promise<boolean> {
    const arrivals: TextDocumentChangeEvent[] = (this.arrivals = []);
    let applied = false;
    try {
      return (applied = await edit());
    } finally {
      this.arrivals = undefined;
      arrivals.forEach((event, index) => {
        this.follow(event, applied && index === 0);
      });
    }
  }

  private async edit(editor: TextEditor, edits: TextEdit[], last: boolean): Promise<boolean> {
    const { document } = this;
    const changes = edits.filter(({ range, newText }) => document.getText(range) !== newText);
    if (changes.length === 0) return true;
    const version = document.version;
    const applied = await this.own(async () => {
      try {
        return await editor.edit(
          (builder) => {
            for (const { range, newText } of changes) builder.replace(range, newText);
          },
          { undoStopBefore: this.startsUndoStep, undoStopAfter: last },
        );
      } catch {
        // The tab was hidden or closed on the way.
        return false;
      }
    });
    // A read-only editor reports success and changes nothing.
    if (applied && document.version === version) throw new ReadOnly();
    if (applied) this.startsUndoStep = last;
    return applied;
  }

  private colorBirths(runs: number[]): void {
    const ranges: Range[] = [];
    for (let i = 0; runs.length <= 3 * MAX_BORN_RUNS && i < runs.length; i += 3) {
      const [line = 0, start = 0, end = 0] = runs.slice(i, i + 3);
      ranges.push(new Range(line, start, line, end));
    }
    for (const editor of window.visibleTextEditors) {
      if (editor.document === this.document) editor.setDecorations(BORN, ranges);
    }
  }
}
