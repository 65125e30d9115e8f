/** The games on text in this window, and the editor's events that concern them. */
import {
  Disposable,
  EventEmitter,
  type TextDocument,
  type TextEdit,
  window,
  workspace,
} from "vscode";
import type { Daemon } from "../daemon/daemon";
import { hasTab, shows } from "../documents";
import { inform, report, warn } from "../messages";
import { COPY_SCHEME } from "./copies";
import { type Outcome, Session } from "./session";

export class Sessions {
  private readonly changed = new EventEmitter<void>();
  /** A session has come, gone or changed, or its game has. */
  readonly onChange = this.changed.event;
  private readonly ended = new EventEmitter<{ document: TextDocument; outcome: Outcome }>();
  readonly onEnd = this.ended.event;
  private readonly sessions = new Map<TextDocument, Session>();
  private readonly listeners: Disposable;

  constructor(private readonly daemon: Daemon) {
    this.listeners = Disposable.from(
      workspace.onDidChangeTextDocument((event) => {
        if (event.contentChanges.length > 0) this.of(event.document)?.picture.changed(event);
      }),
      workspace.onWillSaveTextDocument((event) => {
        event.waitUntil(this.beforeSave(event.document));
      }),
      workspace.onDidSaveTextDocument((document) => {
        if (document.uri.scheme !== COPY_SCHEME) this.of(document)?.afterSave().catch(report);
      }),
      workspace.onDidCloseTextDocument((document) => {
        // A change of language closes the document in name only.
        if (document.isClosed) this.of(document)?.drop("closed").catch(report);
      }),
      workspace.onWillRenameFiles((event) => {
        // The picture would move to a new document, with no game to guard it.
        const moving = this.all.filter(({ document }) =>
          event.files.some(({ oldUri }) =>
            `${document.uri.toString()}/`.startsWith(`${oldUri.toString()}/`),
          ),
        );
        event.waitUntil(Promise.all(moving.map((session) => session.restore())));
      }),
      daemon.onGameEnded(({ uri, message }) => {
        const session = this.all.find(({ game }) => game.uri === uri);
        if (!session || session.game.ended) return;
        session.drop("replaced").catch(report);
        inform(message);
      }),
      daemon.onStopped(() => {
        const stranded = this.all.filter(({ game }) => !game.ended);
        if (stranded.length === 0) return;
        Promise.all(stranded.map((session) => session.restore())).then(() => {
          void warn("The server stopped, so the game is over. Your text is back.");
        }, report);
      }),
      window.onDidChangeVisibleTextEditors(() => {
        for (const { game, picture } of this.all) {
          game.haltIfUnseen();
          if (picture.visible && picture.behind) game.run("life.start").catch(report);
        }
      }),
      window.tabGroups.onDidChangeTabs(({ closed }) => {
        for (const session of this.all) {
          const { uri } = session.document;
          if (closed.some((tab) => shows(tab, uri)) && !hasTab(uri))
            session.drop("closed").catch(report);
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

  add(document: TextDocument, onEnd: (outcome: Outcome) => Promise<void> | void): Session {
    const session = new Session(this.daemon, document, (outcome) => {
      this.sessions.delete(document);
      this.changed.fire();
      this.ended.fire({ document, outcome });
      return onEnd(outcome);
    });
    this.sessions.set(document, session);
    const announce = this.changed.fire.bind(this.changed);
    session.onChange(announce);
    session.game.onChange(announce);
    announce();
    return session;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async beforeSave(document: TextDocument): Promise<TextEdit[]> {
    if (document.uri.scheme === COPY_SCHEME) return [];
    const session = this.of(document);
    if (session) return session.beforeSave();
    // "Save As" saves a new document that was given the text of the active one.
    const source = this.all.find(
      ({ document: other }) =>
        other.uri.scheme !== COPY_SCHEME &&
        other.lineCount === document.lineCount &&
        other.getText() === document.getText(),
    );
    return source?.picture.backup?.edits() ?? [];
  }
}
