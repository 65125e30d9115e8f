/** One workbench, in a terminal tab. The interpreter is the server's: keys go in, screens come out. */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  EventEmitter,
  type OutputChannel,
  type Pseudoterminal,
  type Terminal,
  type TerminalDimensions,
  TerminalLocation,
  ThemeIcon,
  window,
} from "vscode";
import type { Daemon } from "../daemon/daemon";
import { Page } from "../daemon/page";
import { describe, report, warn } from "../messages";
import { failedWith, Failure, NO_DOCUMENT } from "../protocol";
import type { WorkbenchState } from "../protocol.generated";
import { BOTTOM_ROWS, type Message, paint, SET_UP, toKeys } from "./screen";

const INTERRUPT = "\x03";
/** While generations run, the screen is drawn this often at most. */
const BUSY_FRAME_MS = 16;
/** More lines of output than this go to the Output panel. */
const MAX_MESSAGE_LINES = 3;
const WELCOME = "hjkl move · o draws · g steps · ;help lists the commands · ;quit leaves";

export class Workbench {
  readonly uri = `${NO_DOCUMENT}:workbench/${randomUUID()}`;
  terminal?: Terminal;

  private readonly written = new EventEmitter<string>();
  /** The document that the server draws the screen in. */
  private readonly screen: Page;
  private size = { width: 80, height: 24 };
  private state?: WorkbenchState;
  private message: Message = { text: WELCOME, isError: false };
  private keys = "";
  private stale = false;
  private sending = false;
  private ended = false;

  constructor(
    private readonly daemon: Daemon,
    private readonly output: OutputChannel,
    private readonly options: { from?: string; directory: string },
    private readonly onEnd: () => void,
  ) {
    this.screen = new Page(daemon, this.uri, [""]);
    this.screen.open("plaintext");
    this.show();
  }

  end(): void {
    if (this.ended) return;
    this.ended = true;
    this.screen.close();
    this.terminal?.dispose();
    this.onEnd();
  }

  private show(): void {
    const pty: Pseudoterminal = {
      onDidWrite: this.written.event,
      open: (dimensions) => {
        // Only now is there something that can take the focus.
        this.terminal?.show();
        this.written.fire(SET_UP);
        this.resize(dimensions);
      },
      setDimensions: this.resize.bind(this),
      handleInput: (input) => {
        this.type(toKeys(input));
      },
      close: () => {
        this.closed().catch(report);
      },
    };
    this.terminal = window.createTerminal({
      name: "Life Workbench",
      pty,
      location: TerminalLocation.Editor,
      iconPath: new ThemeIcon("tools"),
      isTransient: true,
    });
  }

  /** No extension can keep a tab from closing, so the question about unsaved objects comes after. */
  private async closed(): Promise<void> {
    this.terminal = undefined;
    const unsaved = this.ended ? [] : (this.state?.unsaved ?? []);
    if (unsaved.length === 0) {
      this.end();
      return;
    }
    const answer = await warn(
      `The workbench has not written ${unsaved.join(", ")}.`,
      "Reopen",
      "Discard",
    );
    if (answer === "Reopen" && !this.ended) this.show();
    else this.end();
  }

  private resize(dimensions?: TerminalDimensions): void {
    if (dimensions) {
      this.size = {
        width: Math.max(1, dimensions.columns),
        height: Math.max(1, dimensions.rows - BOTTOM_ROWS),
      };
    }
    void this.update();
  }

  private type(keys: string): void {
    if (keys.includes(INTERRUPT)) {
      this.keys = "";
      // The call in flight may be one long step.
      if (this.sending) this.daemon.command("life.halt", { uri: this.uri }).catch(() => undefined);
    }
    this.keys += keys;
    this.message = { text: "", isError: false };
    void this.update();
  }

  /** One call is in flight at a time, and the next takes all the keys that came meanwhile. */
  private async update(): Promise<void> {
    this.stale = true;
    if (this.sending) return;
    this.sending = true;
    while (this.stale && this.terminal && !this.ended) {
      this.stale = false;
      const nextFrame = sleep(BUSY_FRAME_MS);
      try {
        await this.exchange();
        if (this.state?.busy) {
          await nextFrame;
          this.stale = true;
        }
      } catch (error) {
        if (failedWith(error, Failure.cancelled)) continue;
        this.message = { text: describe(error), isError: true };
        if (this.state) this.draw(this.state);
        else {
          report(error);
          this.end();
        }
      }
    }
    this.sending = false;
  }

  private async exchange(): Promise<void> {
    const args = { ...this.options, ...this.size, uri: this.uri, keys: this.keys, journal: false };
    this.keys = "";
    const frame = await this.daemon.command("life.keys", args);
    const { workbench } = frame;
    if (!workbench) throw new Error("The server did not open a workbench.");
    this.screen.apply(frame);
    this.state = workbench;
    this.print(workbench);
    if (workbench.quit) this.end();
    else this.draw(workbench);
  }

  private print({ output, error }: WorkbenchState): void {
    for (const line of output) this.output.appendLine(line);
    if (output.length > MAX_MESSAGE_LINES) this.output.show(true);
    else if (output.length > 0) this.message = { text: output.join(" · "), isError: false };
    if (error !== null) this.message = { text: error, isError: true };
  }

  private draw(state: WorkbenchState): void {
    this.written.fire(paint(this.screen.lines, state, this.message, this.size));
  }
}
