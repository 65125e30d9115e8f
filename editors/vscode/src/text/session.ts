/** One game on one text document, from the first frame until the text is back or the picture kept. */
import { EventEmitter, type TextDocument, type TextEdit } from "vscode";
import type { Daemon } from "../daemon/daemon";
import { Game } from "../game";
import type { Edits } from "../protocol";
import { Speed } from "../speed";
import { within } from "../timing";
import { toEdits } from "./edits";
import { Picture } from "./picture";

/** How a game ended. `replaced` and `closed` leave the document as it is. */
export type Outcome = "restored" | "kept" | "replaced" | "closed";

const PATIENCE_MS = 3000;
/** VS Code gives a save's listeners 1.5 s in all, and stops calling one that is often late. */
const SAVE_PATIENCE_MS = 300;
/** No event tells of a save that failed, so frames are held for one only this long. */
const SAVE_HOLD_MS = 5000;

export class Session {
  private readonly changed = new EventEmitter<void>();
  /** `prompting`, `count` or the backup is new. */
  readonly onChange = this.changed.event;
  readonly game: Game;
  readonly picture: Picture;
  /** The game's keys are on. Otherwise it is paused, and typing changes cells. */
  prompting = true;
  /** The digits typed at the prompt, which make the next step that many generations. */
  count = "";

  private ending?: Promise<void>;
  private lesson: Promise<void> = Promise.resolve();
  private saveHold?: NodeJS.Timeout;

  constructor(
    private readonly daemon: Daemon,
    readonly document: TextDocument,
    private readonly onEnd: (outcome: Outcome) => Promise<void> | void,
  ) {
    this.game = new Game(daemon, document.uri.toString(), new Speed(20));
    const isPlaying = (): boolean => this.game.playing;
    this.picture = new Picture(document, isPlaying, () => {
      this.pause();
      this.lesson = this.updateBackup();
      // The counts and any canvas follow the typing. A failure shows in the next command.
      this.game.run("life.status").catch(() => undefined);
    });
    this.game.views.add(this.picture);
  }

  pause(): void {
    this.game.interrupt();
    this.setPrompting(false);
  }

  /** Turns the game's keys on, and draws the picture if a save or an undo took it off. */
  resume(): Promise<void> {
    this.setPrompting(true);
    return this.game.run("life.start");
  }

  addDigit(digit: string): void {
    this.count += digit;
    this.changed.fire();
  }

  step(direction: 1 | -1): Promise<void> {
    const { count } = this;
    this.setPrompting(true);
    if (!count) return this.game.step(direction);
    return this.game.jump(direction < 0 ? `-${count}` : count);
  }

  setPrompting(prompting: boolean): void {
    if (this.prompting === prompting && !this.count) return;
    this.prompting = prompting;
    this.count = "";
    this.changed.fire();
  }

  /** Gives the text back, with the server's help or without. */
  restore(): Promise<void> {
    return this.end(async () => {
      this.game.end();
      await this.picture.undoFrames();
      if (!(await this.finish("life.restore").catch(() => false))) await this.giveUp();
      return "restored";
    });
  }

  async keep(): Promise<void> {
    this.game.interrupt();
    await within(PATIENCE_MS, this.game.idle());
    return this.end(async () => {
      this.game.end();
      await this.finish("life.keep");
      return "kept";
    });
  }

  /** Ends the game and leaves the document as it is. */
  drop(outcome: "replaced" | "closed"): Promise<void> {
    return this.end(async () => {
      this.game.end();
      await this.picture.settle(() => []);
      this.daemon.unshare(this.document);
      return outcome;
    });
  }

  /**
   * Takes the picture off for a save. Edits that VS Code applies for us would race with a frame in
   * flight, so they serve only for a document that is in no editor.
   */
  async beforeSave(): Promise<TextEdit[]> {
    this.game.halt();
    this.picture.held = true;
    clearTimeout(this.saveHold);
    this.saveHold = setTimeout(() => (this.picture.held = false), SAVE_HOLD_MS);
    await this.picture.still();
    await within(SAVE_PATIENCE_MS, this.lesson).catch(() => undefined);
    if (!this.picture.visible) return this.picture.backup?.edits() ?? [];
    await this.picture.uncover();
    return [];
  }

  /** "Save without Formatting" skips `beforeSave`, so what it wrote is written over. */
  async afterSave(): Promise<void> {
    const guarded = this.picture.held;
    clearTimeout(this.saveHold);
    this.picture.held = false;
    if (!this.picture.backup?.hidden || (guarded && this.document.isDirty)) return;
    this.game.halt();
    await this.picture.uncover();
    await this.document.save();
  }

  private end(how: () => Promise<Outcome>): Promise<void> {
    return (this.ending ??= how().then(this.onEnd, async (error: unknown) => {
      await this.giveUp().finally(() => this.onEnd("restored"));
      throw error;
    }));
  }

  private async finish(command: string): Promise<boolean> {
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
      .request<Edits>("life/original", { uri: this.game.uri })
      .catch(() => undefined);
    if (answer?.version === this.document.version) this.picture.backup?.learn(answer.edits);
    this.changed.fire();
  }
}
