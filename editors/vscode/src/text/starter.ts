/** Starts games on text: in the file itself, on a copy of it, or on a pattern from elsewhere. */
import { access, constants } from "node:fs/promises";
import {
  FilePermission,
  Selection,
  type TextDocument,
  type TextEditor,
  TextEditorRevealType,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import type { Daemon } from "../daemon/daemon";
import { nameOf, showAsNew, usesJournal } from "../documents";
import { describe, inform } from "../messages";
import type { Copies } from "./copies";
import type { Drafts } from "./drafts";
import { lineRange, replaceText } from "./edits";
import { ReadOnly } from "./picture";
import type { Session } from "./session";
import type { Sessions } from "./sessions";
import { chooseWindow } from "./window";

async function isWritable({ uri, isUntitled }: TextDocument): Promise<boolean> {
  if (isUntitled) return true;
  if (!workspace.fs.isWritableFileSystem(uri.scheme)) return false;
  try {
    if (uri.scheme === "file") await access(uri.fsPath, constants.W_OK);
    return (await workspace.fs.stat(uri)).permissions !== FilePermission.Readonly;
  } catch {
    return false;
  }
}

function savesItself(document: TextDocument): boolean {
  return (
    !document.isUntitled && workspace.getConfiguration("files", document).get("autoSave") !== "off"
  );
}

export class Starter {
  constructor(
    private readonly daemon: Daemon,
    private readonly sessions: Sessions,
    private readonly copies: Copies,
    private readonly drafts: Drafts,
  ) {}

  /** Plays on the selection, or on what is visible, where `life-ls.playIn` says. */
  async start(editor: TextEditor): Promise<void> {
    const { document } = editor;
    const settings = workspace.getConfiguration("life-ls", document);
    const playIn = settings.get<string>("playIn");
    const edges = settings.get<string>("edges");
    const args = { ...chooseWindow(editor), edges, journal: usesJournal(document) };
    if (playIn === "file") return this.inFile(editor, args);
    // With no journal, a crash would take the only copy of unsaved text.
    const risky = savesItself(document) || !args.journal;
    if (playIn === "copy" || risky || !(await isWritable(document))) {
      return this.onCopy(editor, args);
    }
    try {
      await this.inFile(editor, args);
    } catch (error) {
      // No API tells of an editor that `files.readonlyInclude` or a command made read-only.
      if (!(error instanceof ReadOnly)) throw error;
      await this.onCopy(editor, args);
    }
  }

  /** Plays the text of a pattern file in a scratch document. */
  async onPattern(text: string): Promise<void> {
    const copy = await this.copies.open("Life", text);
    const session = this.sessions.add(copy, async (outcome) => {
      if (outcome === "kept") await showAsNew(copy.getText());
      await this.copies.close(copy.uri);
    });
    await window.showTextDocument(copy, { preview: false });
    await this.begin(session, "life-rle", { journal: false, width: 100, height: 36 });
  }

  private async inFile(editor: TextEditor, args: object): Promise<void> {
    const { document, selection, selections } = editor;
    const text = selections.map((range) => document.getText(range)).join();
    const session = this.sessions.add(document, (outcome) => {
      const same = selections.map((range) => document.getText(range)).join() === text;
      if (outcome === "restored" && same && session.picture.editor === editor)
        editor.selections = selections;
    });
    // A highlight would hide the picture. Moving the cursor later would split the undo step.
    editor.selection = new Selection(selection.active, selection.active);
    await this.begin(session, document.languageId, args);
  }

  private async onCopy(editor: TextEditor, args: { journal: boolean }): Promise<void> {
    const { document: source, viewColumn = ViewColumn.Active, visibleRanges } = editor;
    const { active } = editor.selection;
    const { tabSize } = editor.options;
    const before = source.getText();
    const copy = await this.copies.open(`Life on ${nameOf(source.uri)}`, before);
    const session: Session = this.sessions.add(copy, async (outcome) => {
      // What the user typed outside the window goes back to the file too, as if played there.
      const after =
        outcome === "closed" ? (session.picture.backup?.wholeText() ?? before) : copy.getText();
      if (outcome === "replaced") await showAsNew(after);
      else if (after !== before)
        await this.carryBack(source, before, after, outcome === "kept" ? args : undefined);
      this.drafts.forget(session);
      await this.copies.close(copy.uri);
    });
    if (args.journal) this.drafts.watch(session, before);
    const shown = await window.showTextDocument(copy, {
      viewColumn,
      preview: false,
      selection: new Selection(active, active),
    });
    shown.options = { tabSize };
    const top = visibleRanges[0]?.start.line ?? 0;
    shown.revealRange(lineRange(copy, top, top), TextEditorRevealType.AtTop);
    await this.begin(session, source.languageId, { ...args, journal: false });
  }

  private async begin(session: Session, languageId: string, args: object): Promise<void> {
    try {
      await session.game.begin(this.daemon.share(session.document, languageId), args);
    } catch (error) {
      await session.restore();
      throw error;
    }
  }

  /** `keptGame` has the arguments of the game, if `after` holds its picture. */
  private async carryBack(
    source: TextDocument,
    before: string,
    after: string,
    keptGame?: object,
  ): Promise<void> {
    try {
      const file = source.isClosed ? await workspace.openTextDocument(source.uri) : source;
      if (file.getText() !== before) throw new Error("it has changed since the game began");
      if (this.sessions.of(file)) throw new Error("another game is on in it");
      if (!(await isWritable(file))) throw new Error("it is read-only");
      if (keptGame) await this.journal(file, keptGame);
      if (!(await replaceText(file, after))) throw new Error("the editor refused the edit");
    } catch (error) {
      await showAsNew(after);
      inform(
        `the result is in a new document, and ${nameOf(source.uri)} is untouched: ${describe(error)}.`,
      );
    }
  }

  /**
   * Auto save will write the picture at once, so the file's text goes into the journal first. The
   * same game, kept with none of its edits applied, does that.
   */
  private async journal(file: TextDocument, args: object): Promise<void> {
    const uri = file.uri.toString();
    await this.daemon.share(file);
    await this.daemon.command("life.start", { ...args, uri });
    await this.daemon.command("life.keep", { uri });
  }
}
