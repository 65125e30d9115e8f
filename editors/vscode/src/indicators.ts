/** The status bar, and the context keys that turn keys and menu entries on. */
import { commands, Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";
import type { Focus } from "./focus";
import { grouped, type Status } from "./status";
import type { Session } from "./text/session";
import type { Sessions } from "./text/sessions";

/** Nobody reads faster, and each update of the status bar takes time from the frames. */
const COUNTS_INTERVAL_MS = 100;

function counts({ generation, population, births, deaths }: Status): string {
  return (
    `Generation ${grouped(generation)}: population ${grouped(population)}, ` +
    `births ${grouped(births)}, deaths ${grouped(deaths)}`
  );
}

function prompt({ prompting, count, game }: Session): string {
  if (!prompting) return "$(edit) Life is paused: click to resume";
  if (count) return `Step ${count}? y forward, b back`;
  if (game.playing) return `$(play) ${game.speed.label} · p halt · +/- speed`;
  return "Continue? y step · p play · n edit · q restore · ? help";
}

/** What `resourcePath` may be for these documents, in a local window or a remote one. */
function paths(sessions: Session[]): string[] {
  return sessions.flatMap(({ document: { uri } }) =>
    uri.scheme === "file" ? [uri.path, uri.fsPath] : [uri.path],
  );
}

export class Indicators {
  private readonly counts = window.createStatusBarItem("counts", StatusBarAlignment.Left, -1);
  private readonly prompt = window.createStatusBarItem("prompt", StatusBarAlignment.Left, -2);
  private readonly contexts = new Map<string, string>();
  private readonly listener: Disposable;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly sessions: Sessions,
    private readonly focus: Focus,
  ) {
    this.counts.name = "Life Counts";
    this.counts.command = "life-ls.openCanvas";
    this.prompt.name = "Life Prompt";
    this.listener = focus.onChange(() => {
      this.setContexts();
      this.timer ??= setTimeout(() => {
        this.timer = undefined;
        this.draw();
      }, COUNTS_INTERVAL_MS);
    });
  }

  dispose(): void {
    clearTimeout(this.timer);
    Disposable.from(this.listener, this.counts, this.prompt).dispose();
  }

  private setContexts(): void {
    const { game, session, uri } = this.focus;
    const contexts = {
      // A list, because a flag for the active editor would lag behind a switch of tabs and steal keys.
      promptingPaths: paths(this.sessions.all.filter(({ prompting }) => prompting)),
      universe: uri !== undefined,
      game: game !== undefined,
      playing: game?.playing === true,
      textGame: session !== undefined,
      prompting: session?.prompting === true,
    };
    for (const [key, value] of Object.entries(contexts)) {
      if (this.contexts.get(key) === JSON.stringify(value)) continue;
      this.contexts.set(key, JSON.stringify(value));
      void commands.executeCommand("setContext", `life-ls.${key}`, value);
    }
  }

  private draw(): void {
    const { session } = this.focus;
    const status = session?.game.status;
    if (!session || !status) {
      this.counts.hide();
      this.prompt.hide();
      return;
    }
    this.counts.text = counts(status);
    this.counts.tooltip = `Rule ${status.rule}, ${grouped(status.offscreen)} cells off screen. Click for the canvas.`;
    this.prompt.text = prompt(session);
    this.prompt.command = session.prompting ? "life-ls.help" : "life-ls.start";
    this.prompt.backgroundColor = session.prompting
      ? undefined
      : new ThemeColor("statusBarItem.warningBackground");
    this.counts.show();
    this.prompt.show();
  }
}
