/** A game's picture in the user's own document: draws the frames, and takes them off again. */
import type { TextDocument, TextDocumentChangeEvent, TextEdit } from "vscode";
import { editorOf } from "../documents";
import type { Game, View } from "../game";
import type { Frame } from "../protocol";
import { color } from "../text/colors";
import { applyEdits, Pen, toEdits } from "../text/edits";
import { Queue } from "../timing";
import { Backup } from "./backup";

export class Picture implements View {
  backup?: Backup;
  /** While true, frames are dropped. The server believes only `didChange`, so that does no harm. */
  held = false;
  /** A frame came while the document was in no editor. */
  behind = false;
  readonly pen: Pen;

  private readonly edits = new Queue();
  private startsUndoStep = true;

  constructor(
    private readonly document: TextDocument,
    private readonly game: Game,
    onUserEdit: (event: TextDocumentChangeEvent) => void,
  ) {
    this.pen = new Pen((event, isOurs) => {
      this.backup?.follow(event.contentChanges, isOurs);
      if (isOurs) return;
      this.startsUndoStep = true;
      color(document);
      onUserEdit(event);
    });
  }

  get visible(): boolean {
    return editorOf(this.document) !== undefined;
  }

  show({ version, window, edits = [], painted }: Frame): Promise<void> {
    return this.edits.add(async () => {
      if (this.held || !window || version !== this.document.version) return;
      this.backup ??= new Backup(this.document, window);
      this.backup.cover(window);
      this.behind = !this.visible;
      if (this.behind) return;
      // Sent right behind the edit, the colours are drawn with it.
      const editing = this.edit(toEdits(edits), false);
      if (painted) color(this.document, painted, this.game.playing);
      if (!(await editing)) color(this.document);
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
      color(this.document);
      return edits !== undefined && this.edit(edits, true);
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

  private async edit(edits: TextEdit[], last: boolean): Promise<boolean> {
    const editor = editorOf(this.document);
    const stops = { undoStopBefore: this.startsUndoStep, undoStopAfter: last };
    const { version } = this.document;
    const applied = await (editor
      ? this.pen.edit(editor, edits, stops)
      : this.pen.own(() => applyEdits(this.document, edits)));
    if (applied && this.document.version !== version) this.startsUndoStep = last;
    return applied;
  }
}
