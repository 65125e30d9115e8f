/** One game in one text editor, on a copy or in the file: at its prompt, or paused for editing. */
import { setTimeout as sleep } from "node:timers/promises";
import {
  EventEmitter,
  type Range,
  Selection,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextDocumentWillSaveEvent,
  window,
  workspace,
} from "vscode";
import type { Daemon } from "../daemon/daemon";
import { editorOf } from "../documents";
import { type Call, Game } from "../game";
import { report } from "../messages";
import { within } from "../timing";

/** Generations a second. */
const FIRST_SPEED = 20;
/** How long the end of a game waits for the server. */
export const PATIENCE_MS = 3000;
/** A server that takes this long over a trifle is stuck, and the user is not kept waiting. */
const STUCK_MS = 300;
const LONGEST_REWIND_MS = 1500;

function wantsRewind(): boolean {
  const settings = workspace.getConfiguration();
  return settings.get("life-ls.rewind") === true && settings.get("workbench.reduceMotion") !== "on";
}

export abstract class Session {
  protected readonly changed = new EventEmitter<void>();
  /** `prompting` or `over` is new. */
  readonly onChange = this.changed.event;
  readonly game: Game;
  /** The game's keys are on. Otherwise it is paused, and typing changes cells. */
  prompting = true;
  /** The game has ended, and the user has the text or the picture. */
  over = false;
  /** It is the screensaver, or is rewinding. */
  endsOnAnyKey = false;
  isQuitting = false;
  private keeping?: Promise<void>;

  constructor(
    daemon: Daemon,
    readonly document: TextDocument,
  ) {
    this.game = new Game(daemon, document.uri.toString());
    this.game.onChange(() => {
      if (this.game.report?.request === "quit" && !this.game.ended) this.restore().catch(report);
    });
  }

  /** From the picture's first cell to its last. */
  protected abstract get extent(): Range | undefined;
  /** The user's text, with no picture in it. */
  abstract get original(): string;
  /** Gives the text back, with the server's help or without. */
  abstract restore(): Promise<void>;
  protected abstract keepPicture(): Promise<void>;
  /** Ends the game because its tab has gone, or the server has ended it. */
  abstract drop(): Promise<void>;
  abstract edited(event: TextDocumentChangeEvent): void;
  abstract willSave(event: TextDocumentWillSaveEvent): void;

  /** Keeps the picture of the steps asked for so far, once, however long the key is held. */
  keep(): Promise<void> {
    this.game.act("halt");
    return (this.keeping ??= within(PATIENCE_MS, this.game.idle())
      .then(() => this.keepPicture())
      .finally(() => (this.keeping = undefined)));
  }

  /** A `q` that follows `K` must not overtake it. */
  async quit(mayRewind: boolean): Promise<void> {
    if (this.keeping) await this.keeping.catch(() => undefined);
    if (mayRewind && wantsRewind() && !this.game.ended) {
      this.endsOnAnyKey = this.isQuitting = true;
      this.game.act("quit");
      // The server's request to quit ends the rewind. This is for when it never comes.
      await within(STUCK_MS, this.game.daemon.request("life/actions", {})).then(
        () => sleep(LONGEST_REWIND_MS),
        () => undefined,
      );
    }
    await this.restore();
  }

  /** The user has pressed a key, or clicked. */
  async interrupt(): Promise<void> {
    if (this.endsOnAnyKey) await this.restore();
  }

  pause(): void {
    this.game.act("halt");
    this.setPrompting(false);
    this.moveCursorInside();
  }

  /** Turns the game's keys on, and takes the focus, which a click leaves on the status bar. */
  async resume(): Promise<void> {
    this.setPrompting(true);
    await Promise.all([
      this.game.run("life.start", {}),
      window.showTextDocument(this.document, editorOf(this.document)?.viewColumn),
    ]);
  }

  setPrompting(prompting: boolean): void {
    if (this.prompting === prompting) return;
    this.prompting = prompting;
    this.changed.fire();
  }

  protected async launch(start: Call): Promise<void> {
    const begun = this.game.begin(start, FIRST_SPEED);
    if (workspace.getConfiguration("life-ls").get("playAtOnce")) this.game.act("play");
    await begun;
    this.moveCursorInside();
  }

  private moveCursorInside(): void {
    const { extent } = this;
    const editor = editorOf(this.document);
    if (!editor || !extent) return;
    const { active } = editor.selection;
    const isInside = extent.contains(active) && active.character >= extent.start.character;
    const cursor = isInside ? active : extent.start;
    editor.selection = new Selection(cursor, cursor);
  }

  protected finish(): void {
    this.over = true;
    this.changed.fire();
  }
}
