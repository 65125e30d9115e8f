/** The `life-ls.*` commands. The manifest says where each appears and which keys run it. */
import { commands, Disposable, Uri, window, workspace } from "vscode";
import type { Canvases } from "./canvas/canvases";
import { PATTERN_LANGUAGES } from "./daemon/client";
import type { Daemon } from "./daemon/daemon";
import { nameOf } from "./documents";
import { copyPattern, savePattern } from "./export";
import type { Focus } from "./focus";
import type { Game } from "./game";
import { report } from "./messages";
import type { Patterns } from "./patterns";
import { askGenerations, askRule } from "./prompts";
import type { Recovery } from "./text/recovery";
import type { Sessions } from "./text/sessions";
import type { Starter } from "./text/starter";
import type { Workbenches } from "./workbench/workbenches";

interface Parts {
  extensionUri: Uri;
  daemon: Daemon;
  sessions: Sessions;
  starter: Starter;
  recovery: Recovery;
  patterns: Patterns;
  canvases: Canvases;
  workbenches: Workbenches;
  focus: Focus;
}

type Command = (argument: unknown) => unknown;

async function start({ focus, starter, daemon }: Parts): Promise<void> {
  const editor = window.activeTextEditor;
  if (focus.session) return focus.session.resume();
  if (!editor) throw new Error("Open some text first, or run Life: Open Canvas.");
  const { document, selection } = editor;
  if (!PATTERN_LANGUAGES.includes(document.languageId) || !selection.isEmpty)
    return starter.start(editor);
  await daemon.share(document);
  await daemon.command("life.open", { uri: document.uri.toString() });
}

/** `file` comes from the explorer's menu or a tab's title. */
async function openCanvas(
  { focus, canvases, daemon, sessions }: Parts,
  file: unknown,
): Promise<void> {
  const editor = window.activeTextEditor;
  if (file instanceof Uri && file.toString() !== editor?.document.uri.toString()) {
    const game = sessions.all.find(({ game }) => game.uri === file.toString())?.game;
    if (game) return canvases.show(game, nameOf(file));
    if (file.scheme === "file") return canvases.create({ path: file.fsPath }, nameOf(file));
    return canvases.create(
      { pattern: (await workspace.openTextDocument(file)).getText() },
      nameOf(file),
    );
  }
  if (focus.session) return canvases.show(focus.session.game, nameOf(focus.session.document.uri));
  if (focus.workbench) return canvases.copy(focus.workbench.uri);
  if (!editor) return canvases.create({});
  const { document, selection } = editor;
  if (PATTERN_LANGUAGES.includes(document.languageId)) {
    return canvases.create({ pattern: document.getText() }, nameOf(document.uri));
  }
  if (!daemon.isShared(document)) return canvases.create({});
  const position = { line: selection.active.line, character: selection.active.character };
  await daemon
    .command("life.open", { uri: document.uri.toString(), position, canvas: true })
    .catch(() => canvases.create({}));
}

function table(parts: Parts): Record<string, Command> {
  const { daemon, focus } = parts;
  /** A key that was held down may arrive after its game has ended, and then does nothing. */
  const inGame =
    (action: (game: Game) => unknown): Command =>
    () =>
      focus.game && action(focus.game);
  const step =
    (direction: 1 | -1): Command =>
    () =>
      (focus.session ?? focus.game)?.step(direction);
  const speed = (notches: number): Command =>
    inGame((game) => {
      game.changeSpeed(notches);
    });
  const play = (game: Game): void => {
    focus.session?.setPrompting(true);
    game.play();
  };
  const halt = (game: Game): void => {
    game.interrupt();
  };

  return {
    start: () => start(parts),
    step: step(1),
    stepBack: step(-1),
    stepN: inGame(async (game) => {
      game.halt();
      const generations = await askGenerations();
      if (generations) await game.jump(generations);
    }),
    digit: (digit) => focus.session?.addDigit(String(digit)),
    play: inGame(play),
    halt: inGame(halt),
    playOrHalt: inGame((game) => {
      (game.playing ? halt : play)(game);
    }),
    faster: speed(1),
    slower: speed(-1),
    pause: () => focus.session?.pause(),
    erase: inGame((game) => game.run("life.erase")),
    setRule: inGame(async (game) => {
      const rule = await askRule(game.status?.rule);
      if (rule) await game.run("life.setRule", { rule });
    }),
    restore: () => focus.session?.restore(),
    keep: () => focus.session?.keep(),
    copyAs: () => focus.uri && copyPattern(daemon, focus.uri),
    saveAs: () => focus.uri && savePattern(daemon, focus.uri),
    openCanvas: (file) => openCanvas(parts, file),
    openWorkbench: async () => {
      const { game } = focus;
      game?.interrupt();
      await game?.idle();
      await parts.workbenches.open(game?.uri);
    },
    recover: () => parts.recovery.choose(),
    restartServer: async () => {
      await Promise.allSettled(parts.sessions.all.map((session) => session.restore()));
      await daemon.stop();
      await daemon.start();
      parts.patterns.shareVisible();
    },
    help: () => {
      focus.game?.halt();
      return commands.executeCommand(
        "markdown.showPreviewToSide",
        Uri.joinPath(parts.extensionUri, "manual.md"),
      );
    },
  };
}

export function registerCommands(parts: Parts): Disposable {
  const registered = Object.entries(table(parts)).map(([name, command]) =>
    commands.registerCommand(`life-ls.${name}`, async (argument: unknown) => {
      try {
        await parts.canvases.actingFor(argument, () => command(argument));
      } catch (error) {
        report(error);
      }
    }),
  );
  return Disposable.from(...registered);
}
