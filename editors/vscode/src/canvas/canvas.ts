/** One canvas: a webview that shows a game and sends back clicks and keys. */
import { readFileSync } from "node:fs";
import {
  commands,
  Disposable,
  Uri,
  ViewColumn,
  type Webview,
  type WebviewPanel,
  window,
} from "vscode";
import type { Game, View } from "../game";
import type { Keys } from "../keys";
import { report } from "../messages";
import type { Binding } from "../protocol.generated";
import { COMMANDS, type FromPage, type ToPage } from "./messages";
import { Painter } from "./painter";

/** The page is a fixed file. Names and counts reach it only as messages, and it shows them as text. */
function page(webview: Webview, folder: Uri): string {
  return readFileSync(Uri.joinPath(folder, "canvas.html").fsPath, "utf8")
    .replaceAll("{{source}}", () => webview.cspSource)
    .replaceAll("{{folder}}", () => webview.asWebviewUri(folder).toString());
}

export class Canvas implements View {
  readonly panel: WebviewPanel;
  private readonly painter: Painter;
  private pace = "";
  private bindings?: Promise<Binding[]>;

  constructor(
    readonly game: Game,
    private readonly keys: Keys,
    title: string,
    extensionUri: Uri,
  ) {
    const folder = Uri.joinPath(extensionUri, "webview");
    const column = window.activeTextEditor ? ViewColumn.Beside : ViewColumn.Active;
    this.panel = window.createWebviewPanel("life-ls.canvas", title, column, {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [folder],
      retainContextWhenHidden: true,
    });
    this.panel.iconPath = Uri.joinPath(extensionUri, "icon.png");
    this.painter = new Painter(game, this.post.bind(this));
    const listeners = Disposable.from(
      this.panel.webview.onDidReceiveMessage((message: FromPage) =>
        this.receive(message).catch(report),
      ),
      this.panel.onDidChangeViewState(() => {
        game.haltIfUnseen();
        void this.show();
      }),
      game.onChange(() => {
        if (game.ended) this.panel.dispose();
        else this.showPace();
      }),
    );
    this.panel.onDidDispose(() => {
      listeners.dispose();
      game.views.delete(this);
      game.haltIfUnseen();
    });
    game.views.add(this);
    this.panel.webview.html = page(this.panel.webview, folder);
  }

  get visible(): boolean {
    return this.game.views.has(this) && this.panel.visible;
  }

  async show(): Promise<void> {
    if (this.visible) await this.painter.refresh();
  }

  private post(message: ToPage): void {
    if (this.game.views.has(this)) void this.panel.webview.postMessage(message);
  }

  private showPace(): void {
    const pace = { playing: this.game.playing, speed: this.game.report?.speedLabel ?? "" };
    if (JSON.stringify(pace) === this.pace) return;
    this.pace = JSON.stringify(pace);
    this.post({ type: "pace", ...pace });
  }

  private async receive(message: FromPage): Promise<void> {
    const { game, painter } = this;
    switch (message.type) {
      case "painted":
        painter.painted(message.id);
        break;
      case "surface":
        await this.teachKeys();
        painter.surface = message.surface;
        this.pace = "";
        this.showPace();
        await painter.refresh();
        break;
      case "inputs":
        game.send(message.inputs, "canvas");
        break;
      case "stamp":
        await game.run("life.stamp", { pattern: message.pattern, at: message.at });
        break;
      case "choosePattern":
        await this.choosePattern();
        break;
      case "command": {
        const command = COMMANDS[message.action];
        if (command) await commands.executeCommand(`life-ls.${command}`, this);
        // A file dialog leaves the focus on the tab, where the canvas's keys do nothing.
        if (message.action === "save" && this.visible) this.panel.reveal();
        break;
      }
      case "quit":
        // A `q` that is held goes on into the editor behind the canvas.
        await this.keys.during(() => void this.panel.dispose());
    }
  }

  private async teachKeys(): Promise<void> {
    const keymap = { dialect: "vscode", surface: "canvas" } as const;
    this.bindings ??= this.game.daemon.request("life/actions", keymap);
    this.post({ type: "keys", bindings: await this.bindings });
  }

  private async choosePattern(): Promise<void> {
    const patterns = await this.game.daemon.request("life/patterns", null);
    const choice = await window.showQuickPick(
      patterns.map(({ name, description }) => ({ label: name, description })),
      { title: "Stamp which pattern?", matchOnDescription: true },
    );
    if (choice) this.post({ type: "pattern", name: choice.label });
  }
}
