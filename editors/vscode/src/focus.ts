/** Which game the user means: the one in the active tab. */
import { Disposable, EventEmitter, window } from "vscode";
import type { Canvas } from "./canvas/canvas";
import type { Canvases } from "./canvas/canvases";
import type { Game } from "./game";
import type { Session } from "./text/session";
import type { Sessions } from "./text/sessions";
import type { Workbench } from "./workbench/workbench";
import type { Workbenches } from "./workbench/workbenches";

export class Focus {
  private readonly changed = new EventEmitter<void>();
  /** Another tab is active, or something about a game on text or a canvas is new. */
  readonly onChange = this.changed.event;
  private readonly listeners: Disposable;

  constructor(
    private readonly sessions: Sessions,
    private readonly canvases: Canvases,
    private readonly workbenches: Workbenches,
  ) {
    const announce = (): void => {
      this.changed.fire();
    };
    this.listeners = Disposable.from(
      sessions.onChange(announce),
      canvases.onChange(announce),
      window.onDidChangeActiveTextEditor(announce),
      window.onDidChangeActiveTerminal(announce),
      window.tabGroups.onDidChangeTabs(announce),
      window.tabGroups.onDidChangeTabGroups(announce),
    );
  }

  get canvas(): Canvas | undefined {
    return this.canvases.active;
  }

  get workbench(): Workbench | undefined {
    return this.workbenches.active;
  }

  /** The game on text, also while its canvas is the active tab. */
  get session(): Session | undefined {
    const { canvas } = this;
    if (canvas) return this.sessions.all.find(({ game }) => game === canvas.game);
    return this.sessions.of(window.activeTextEditor?.document);
  }

  get game(): Game | undefined {
    return this.canvas?.game ?? this.session?.game;
  }

  /** The server's name for the universe in the active tab, of whatever kind. */
  get uri(): string | undefined {
    return this.game?.uri ?? this.workbench?.uri;
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
