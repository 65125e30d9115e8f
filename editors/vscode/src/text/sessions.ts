/** The games on text in this window, and the editor's events that concern them. */
import {
  Disposable,
  EventEmitter,
  type TextDocument,
  TextEdit,
  TextEditorSelectionChangeKind,
  window,
  workspace,
} from "vscode";
import type { Daemon } from "../daemon/daemon";
import { hasTab, shows } from "../documents";
import { inform, report, warn } from "../messages";
import { lineRange } from "./edits";
import type { Session } from "./session";

export class Sessions {
  private readonly changed = new EventEmitter<void>();
  /** A session has come, gone or changed, or its game has. */
  readonly onChange = this.changed.event;
  private readonly ended = new EventEmitter<Session>();
  readonly onEnd = this.ended.event;
  private readonly sessions = new Map<TextDocument, Session>();
  private readonly listeners: Disposable;

  constructor(daemon: Daemon) {
    this.listeners = Disposable.from(
      workspace.onDidChangeTextDocument((event) => this.of(event.document)?.edited(event)),
      workspace.onWillSaveTextDocument((event) => {
        const session = this.of(event.document);
        if (session) session.willSave(event);
        else event.waitUntil(Promise.resolve(this.editsForSaveAs(event.document)));
      }),
      window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
        const { Keyboard, Mouse } = TextEditorSelectionChangeKind;
        if (kind === Keyboard || kind === Mouse)
          this.of(textEditor.document)?.interrupt().catch(report);
      }),
      daemon.onGameEnded(({ uri, message }) => {
        const session = this.all.find(({ game }) => game.uri === uri && !game.ended);
        session?.drop().then(() => inform(message), report);
      }),
      daemon.onStopped(() => {
        const stranded = this.all.filter(({ game }) => !game.ended);
        if (stranded.length === 0) return;
        Promise.all(stranded.map((session) => session.restore())).then(() => {
          void warn("The server stopped, so the game is over. Your text is back.");
        }, report);
      }),
      window.onDidChangeVisibleTextEditors(() => {
        for (const { game } of this.all) game.haltIfUnseen();
      }),
      window.tabGroups.onDidChangeTabs(({ closed }) => {
        for (const session of this.all) {
          const { uri } = session.document;
          if (closed.some((tab) => shows(tab, uri)) && !hasTab(uri)) session.drop().catch(report);
        }
      }),
    );
  }

  get all(): Session[] {
    return [...this.sessions.values()];
  }

  of(document: TextDocument | undefined): Session | undefined {
    return document && this.sessions.get(document);
  }

  add(session: Session): void {
    this.sessions.set(session.document, session);
    session.game.onChange(() => this.changed.fire());
    session.onChange(() => {
      if (session.over && this.sessions.delete(session.document)) this.ended.fire(session);
      this.changed.fire();
    });
    this.changed.fire();
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** "Save As" saves a new document that was given the text of the active one, picture and all. */
  private editsForSaveAs(saved: TextDocument): TextEdit[] {
    const source = this.all.find(
      ({ document, game }) =>
        !game.ended &&
        document.lineCount === saved.lineCount &&
        document.getText() === saved.getText(),
    );
    return source ? [TextEdit.replace(lineRange(saved, 0, saved.lineCount), source.original)] : [];
  }
}
