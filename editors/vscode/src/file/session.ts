/** A game in the user's own document, from the first frame until the text is back or the picture kept. */
import {
  commands,
  Disposable,
  type EndOfLine,
  type Range,
  Selection,
  type TextDocumentChangeEvent,
  type TextDocumentWillSaveEvent,
  type TextEdit,
  type TextEditor,
  window,
  workspace,
} from "vscode";
import type { Daemon } from "../daemon/daemon";
import { editorOf } from "../documents";
import type { Keys } from "../keys";
import { inform, report } from "../messages";
import type { Setup } from "../protocol.generated";
import type { Notes } from "../recovery/notes";
import { fitting } from "../text/columns";
import { replaceText, toEdits } from "../text/edits";
import { PATIENCE_MS, Session } from "../text/session";
import { within } from "../timing";
import { skipFrames, stopSkippingFrames } from "./history";
import { Picture } from "./picture";

/** VS Code gives a save's listeners 1.5 s in all, and stops calling one that is often late. */
const SAVE_PATIENCE_MS = 300;
/** No event tells of a save that failed, so frames are held for one only this long. */
const SAVE_HOLD_MS = 5000;

export class FileSession extends Session {
  private readonly picture: Picture;
  private readonly listeners: Disposable;
  private readonly selections: readonly Selection[];
  private readonly textAtStart: string;
  private readonly eol: EndOfLine;
  /** What the file holds, if that is known. */
  private savedText?: string;
  private setup: Setup = {};
  private mayNote = false;
  private ending?: Promise<void>;
  private lesson: Promise<void> = Promise.resolve();
  private saveHold?: NodeJS.Timeout;

  constructor(
    private readonly daemon: Daemon,
    { document, selections }: TextEditor,
    private readonly keys: Keys,
    private readonly notes: Notes,
  ) {
    super(daemon, document);
    stopSkippingFrames(document);
    this.selections = selections;
    this.textAtStart = document.getText();
    this.eol = document.eol;
    if (!document.isDirty) this.savedText = this.textAtStart;
    this.picture = new Picture(document, this.game, (event) => this.typed(event));
    this.game.views.add(this.picture);
    this.listeners = Disposable.from(
      workspace.onDidSaveTextDocument((saved) => {
        if (saved === document) this.afterSave().catch(report);
      }),
      workspace.onDidCloseTextDocument(() => {
        // A change of language closes the document in name only.
        if (document.isClosed) this.drop().catch(report);
      }),
      workspace.onWillRenameFiles((event) => {
        // The picture would move to a new document, with no game to guard it.
        const path = `${document.uri.toString()}/`;
        if (event.files.some(({ oldUri }) => path.startsWith(`${oldUri.toString()}/`)))
          event.waitUntil(this.restore());
      }),
      window.onDidChangeVisibleTextEditors(() => {
        if (this.picture.visible && this.picture.behind)
          this.game.run("life.start", {}).catch(report);
      }),
    );
  }

  get original(): string {
    return this.picture.backup?.wholeText() ?? this.document.getText();
  }

  protected get extent(): Range | undefined {
    const { columns: [left] = [0], tabWidth = 8 } = this.setup;
    const range = this.picture.backup?.pictureRange;
    if (!range) return undefined;
    const character = fitting(this.document.lineAt(range.start).text, left, tabWidth);
    return range.with({ start: range.start.with({ character }) });
  }

  async begin(setup: Setup): Promise<void> {
    this.setup = setup;
    // A highlight would hide the picture, and a key that is not the game's would replace it.
    const editor = editorOf(this.document);
    const start = this.selections[0]?.start;
    if (editor && start) editor.selection = new Selection(start, start);
    await this.launch(async (target) => {
      await this.daemon.share(this.document);
      // A note is a copy on disk too, and only the server knows which files are secret.
      const entry = { uri: target.uri, text: this.textAtStart };
      if (setup.journal)
        this.mayNote = (await this.daemon.request("life/journal", entry)).id !== null;
      return this.daemon.command("life.start", { ...setup, ...target });
    });
    this.writeNote();
  }

  edited(event: TextDocumentChangeEvent): void {
    if (this.document.eol === this.eol || this.ending) {
      this.picture.pen.saw(event);
      return;
    }
    this.end(() => this.giveUp()).then(() => {
      inform("The line ends were changed, so the game is over. Your text is back.");
    }, report);
  }

  willSave(event: TextDocumentWillSaveEvent): void {
    event.waitUntil(this.beforeSave());
  }

  restore(): Promise<void> {
    return this.end(async () => {
      if (!(await this.conclude("life.restore").catch(() => false))) await this.giveUp();
      await this.tidy();
    });
  }

  protected keepPicture(): Promise<void> {
    return this.end(async () => {
      await this.conclude("life.keep");
      // Cursor moves have split the frames into undo steps. One more, from the text, undoes them all.
      const kept = this.document.getText();
      await this.giveUp();
      await replaceText(this.document, kept);
      if (this.picture.backup) skipFrames(this.document, this.picture.backup, this.setup);
    });
  }

  drop(): Promise<void> {
    return this.end(async () => {
      await this.picture.settle(() => []);
      this.daemon.unshare(this.document);
    });
  }

  private typed({ contentChanges }: TextDocumentChangeEvent): void {
    if (this.game.ended) return;
    // A slip inside the picture sets a cell. Outside it the user is writing, and needs every key.
    const { extent } = this;
    const isOutside = !contentChanges.every(({ range }) => extent?.contains(range.start));
    if (this.game.playing) this.game.act("halt");
    if (isOutside) this.setPrompting(false);
    // The counts and any canvas follow the typing. A failure shows in the next command.
    this.game.run("life.status", {}).catch(() => undefined);
    this.lesson = this.updateBackup();
    this.writeNote();
  }

  /**
   * Takes the picture off for a save. Edits that VS Code applies for us would race with a frame in
   * flight, so they serve only for a document that is in no editor.
   */
  private async beforeSave(): Promise<TextEdit[]> {
    this.picture.held = true;
    clearTimeout(this.saveHold);
    this.saveHold = setTimeout(() => (this.picture.held = false), SAVE_HOLD_MS);
    if (this.game.playing) this.game.act("halt");
    await this.picture.still();
    await within(SAVE_PATIENCE_MS, Promise.all([this.lesson, this.game.idle()])).catch(() => []);
    if (!this.picture.visible) return this.picture.backup?.edits() ?? [];
    await this.picture.uncover();
    return [];
  }

  /** "Save without Formatting" skips `beforeSave`, so what it wrote is written over. */
  private async afterSave(): Promise<void> {
    const guarded = this.picture.held;
    clearTimeout(this.saveHold);
    this.picture.held = false;
    this.savedText = this.document.isDirty ? undefined : this.document.getText();
    if (!this.picture.backup?.hidden || (guarded && this.document.isDirty)) return;
    await this.beforeSave();
    await this.picture.uncover();
    await this.document.save();
  }

  private end(how: () => Promise<void>): Promise<void> {
    this.game.end();
    return (this.ending ??= this.keys.during(async () => {
      try {
        await how();
      } catch (error) {
        await this.giveUp();
        throw error;
      } finally {
        this.listeners.dispose();
        this.notes.forget(this.document);
        this.finish();
      }
    }));
  }

  /** Leaves the editor as the game found it: its selection, its saved mark and its undo. */
  private async tidy(): Promise<void> {
    const { document } = this;
    const { backup } = this.picture;
    if (backup) skipFrames(document, backup, this.setup);
    const editor = window.activeTextEditor;
    if (editor?.document !== document) return;
    // The command goes to whatever has the focus, which must not be the explorer.
    await window.showTextDocument(document, editor.viewColumn);
    const isSaved = document.getText() === this.savedText;
    if (isSaved && document.isDirty && window.activeTextEditor === editor)
      await commands.executeCommand("workbench.action.files.revert");
    if (document.getText() === this.textAtStart) editor.selections = this.selections;
  }

  private async conclude(command: "life.restore" | "life.keep"): Promise<boolean> {
    await this.picture.still();
    const frame = await within(PATIENCE_MS, this.daemon.command(command, { uri: this.game.uri }));
    return this.picture.settle(() =>
      frame.version === this.document.version ? toEdits(frame.edits ?? []) : undefined,
    );
  }

  /** Restores from the backup, and makes a server that is merely slow forget the game. */
  private async giveUp(): Promise<void> {
    await this.picture.uncover();
    this.daemon.unshare(this.document);
  }

  /** With no answer the backup stays as it is, which is right unless the edit shared a line with the window. */
  private async updateBackup(): Promise<void> {
    const answer = await this.daemon
      .request("life/original", { uri: this.game.uri })
      .catch(() => undefined);
    if (answer?.version === this.document.version) this.picture.backup?.learn(answer.edits);
    this.writeNote();
  }

  private writeNote(): void {
    const { backup } = this.picture;
    if (!backup || this.game.ended || !this.mayNote) return;
    const whole = backup.wholeText();
    const isUnsaved = whole !== this.savedText?.replaceAll("\r\n", "\n");
    this.notes.write(this.document, backup, isUnsaved ? whole : undefined);
  }
}
