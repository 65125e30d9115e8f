/** The canvases of this window. */
import { randomUUID } from "node:crypto";
import type { Uri } from "vscode";
import type { Daemon } from "../daemon/daemon";
import { exportText } from "../export";
import { Game } from "../game";
import type { Keys } from "../keys";
import { warn } from "../messages";
import { NO_DOCUMENT } from "../protocol";
import { Canvas } from "./canvas";

/** Generations a second. */
const FIRST_SPEED = 30;

export class Canvases {
  private readonly all = new Set<Canvas>();
  private claimant?: Canvas;

  constructor(
    private readonly daemon: Daemon,
    private readonly keys: Keys,
    private readonly extensionUri: Uri,
    /** A canvas has come, gone or taken the focus, or its game has changed. */
    private readonly announce: () => void,
  ) {}

  get active(): Canvas | undefined {
    return this.claimant ?? [...this.all].find(({ panel }) => panel.active);
  }

  actingFor<T>(source: unknown, command: () => T): T {
    this.claimant = source instanceof Canvas ? source : undefined;
    try {
      return command();
    } finally {
      this.claimant = undefined;
    }
  }

  /** Shows a game that is on elsewhere, and goes on when its canvas closes. */
  async show(game: Game, name: string): Promise<void> {
    await game.idle();
    const shown = [...this.all].find((canvas) => canvas.game === game);
    if (shown) shown.panel.reveal();
    else if (!game.ended) this.add(game, name);
  }

  /** Starts a game that lasts as long as its canvas. With no source, the universe is empty. */
  async create(source: { pattern?: string; path?: string }, name?: string): Promise<void> {
    const { daemon } = this;
    const game = new Game(daemon, `${NO_DOCUMENT}:canvas/${randomUUID()}`);
    await daemon.start();
    await game.begin(({ uri }) => daemon.request("life/create", { uri, ...source }), FIRST_SPEED);
    const watch = daemon.onStopped(() => {
      game.end();
      void warn("The server stopped, and the canvas with it.");
    });
    this.add(game, name).panel.onDidDispose(() => {
      watch.dispose();
      game.end();
      daemon.command("life.restore", { uri: game.uri }).catch(() => undefined);
    });
  }

  /** Starts a game on a copy of another's universe. */
  async copy(uri: string): Promise<void> {
    await this.create({ pattern: await exportText(this.daemon, uri, "rle") });
  }

  private add(game: Game, name?: string): Canvas {
    const canvas = new Canvas(
      game,
      this.keys,
      name ? `Canvas: ${name}` : "Life Canvas",
      this.extensionUri,
    );
    const { announce } = this;
    const listener = game.onChange(announce);
    canvas.panel.onDidChangeViewState(announce);
    canvas.panel.onDidDispose(() => {
      listener.dispose();
      this.all.delete(canvas);
      announce();
    });
    this.all.add(canvas);
    announce();
    return canvas;
  }
}
