/** A game in the server, as this client drives it: commands in order, at the pace of its views. */
import { setTimeout as sleep } from "node:timers/promises";
import { CancellationTokenSource, EventEmitter } from "vscode";
import type { Daemon } from "./daemon/daemon";
import { report } from "./messages";
import { failedWith, Failure, type Frame } from "./protocol";
import type { Speed } from "./speed";
import type { Status } from "./status";
import { Queue } from "./timing";

/** Something that shows a game: its text, or a canvas. */
export interface View {
  readonly visible: boolean;
  /** More arguments that this view needs in each command. */
  readonly wants?: object;
  /** Settles when the view can take another frame. */
  show(frame: Frame): Promise<void>;
}

/** Keys that arrive during a frame are served by the next, up to this much of the server's time. */
const BACKLOG_MS = 250;
/** A step that runs this long after a halt is a long one, and is cancelled. */
const GRACE_MS = 300;

export class Game {
  private readonly changed = new EventEmitter<void>();
  /** The status, the speed, `playing` or `ended` is new. */
  readonly onChange = this.changed.event;
  readonly views = new Set<View>();
  status?: Status;
  ended = false;

  private readonly queue = new Queue();
  private playback?: AbortController;
  private cancellation = new CancellationTokenSource();
  private waitingSteps?: { generations: number };
  private waitingStrokes = 0;
  private msPerGeneration = 1;

  constructor(
    readonly daemon: Daemon,
    readonly uri: string,
    readonly speed: Speed,
  ) {}

  get playing(): boolean {
    return this.playback !== undefined;
  }

  /** Starts the game once `ready`. Keys pressed meanwhile wait their turn, and go with a failure. */
  begin(ready: Promise<void>, args: object): Promise<void> {
    return this.queue.add(async () => {
      try {
        await ready;
        await this.show(await this.send("life.start", args));
      } catch (error) {
        this.end();
        throw error;
      }
    });
  }

  /** Sends a command after those before it, and shows its frame. */
  run(command: string, args: object = {}): Promise<void> {
    this.waitingSteps = undefined;
    return this.queue.add(async () => this.show(await this.send(command, args)));
  }

  /** One generation forward or back. A held key never builds a backlog. */
  async step(direction: 1 | -1): Promise<void> {
    this.halt();
    const waiting = this.waitingSteps;
    if (waiting && Math.sign(waiting.generations) === direction) {
      const cost = Math.abs(waiting.generations) * this.msPerGeneration;
      if (cost < BACKLOG_MS) waiting.generations += direction;
      return;
    }
    const steps = (this.waitingSteps = { generations: direction });
    await this.queue.add(async () => {
      if (this.waitingSteps === steps) this.waitingSteps = undefined;
      const began = performance.now();
      const frame = await this.send("life.step", steps);
      this.msPerGeneration = (performance.now() - began) / Math.abs(steps.generations);
      await this.show(frame);
    });
  }

  /** Any number of generations forward or back, in one frame. */
  jump(generations: string): Promise<void> {
    this.halt();
    return this.run("life.step", { generations });
  }

  /** A stroke of the mouse. Strokes come faster than frames, so only the last of a burst is shown. */
  draw(stroke: object): Promise<void> {
    this.waitingSteps = undefined;
    this.waitingStrokes++;
    return this.queue.add(async () => {
      const frame = await this.send("life.draw", stroke).finally(() => this.waitingStrokes--);
      if (this.waitingStrokes === 0) await this.show(frame);
    });
  }

  play(): void {
    if (this.playback || this.ended) return;
    const playback = (this.playback = new AbortController());
    this.changed.fire();
    this.animate(playback.signal).catch((error: unknown) => {
      if (playback.signal.aborted) return;
      this.halt();
      report(error);
    });
  }

  /** Stops playing. A step that is under way may finish. */
  halt(): void {
    if (!this.playback) return;
    this.playback.abort();
    this.playback = undefined;
    this.changed.fire();
  }

  /** Halts, and cancels the commands sent so far unless they finish soon. */
  interrupt(): void {
    this.halt();
    const sent = this.cancellation;
    this.cancellation = new CancellationTokenSource();
    setTimeout(() => {
      sent.cancel();
    }, GRACE_MS);
  }

  haltIfUnseen(): void {
    if (![...this.views].some((view) => view.visible)) this.halt();
  }

  changeSpeed(notches: number): void {
    this.speed.change(notches);
    this.changed.fire();
  }

  idle(): Promise<void> {
    return this.queue.drained();
  }

  /** Sends and shows nothing more. Ending the game in the server is the caller's part. */
  end(): void {
    if (this.ended) return;
    this.ended = true;
    this.halt();
    this.cancellation.cancel();
    this.changed.fire();
    this.changed.dispose();
  }

  private async animate(signal: AbortSignal): Promise<void> {
    let due = performance.now();
    while (!signal.aborted) {
      await this.run("life.step", { generations: this.speed.generations });
      due = Math.max(due + 1000 / this.speed.framesPerSecond, performance.now());
      await sleep(Math.max(0, due - performance.now()), undefined, { signal });
    }
  }

  /** No frame comes of a command that was cancelled, or that outlived its game. */
  private async send(command: string, args: object, attempts = 3): Promise<Frame | undefined> {
    const wanted = [...this.views].reduce((all, view) => ({ ...all, ...view.wants }), args);
    try {
      if (this.ended) return undefined;
      return await this.daemon.command(
        command,
        { ...wanted, uri: this.uri },
        this.cancellation.token,
      );
    } catch (error) {
      if (this.ended || failedWith(error, Failure.cancelled)) return undefined;
      if (failedWith(error, Failure.windowChanged) && attempts > 1) {
        return this.send(command, args, attempts - 1);
      }
      throw error;
    }
  }

  private async show(frame: Frame | undefined): Promise<void> {
    if (!frame || this.ended) return;
    await Promise.all([...this.views].map((view) => view.show(frame)));
    this.status = frame.status;
    this.changed.fire();
  }
}
