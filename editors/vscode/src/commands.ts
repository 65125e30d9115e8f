/** The `life-ls.*` commands. The manifest says where each appears and which keys run it. */
import { commands, Disposable, type TextEditor, Uri, window } from "vscode";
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
  const isWholePattern =
    PATTERN_LANGUAGES.includes(editor.document.languageId) && editor.selection.isEmpty;
  await (isWholePattern ? openAtCursor(daemon, editor, false) : starter.start(editor));
}

/** Opens the pattern at the cursor, and says whether there is one. */
async function openAtCursor(
  daemon: Daemon,
  { document, selection }: TextEditor,
  canvas: boolean,
): Promise<boolean> {
  const isPatternFile = PATTERN_LANGUAGES.includes(document.languageId);
  if (!isPatternFile && !daemon.isShared(document)) return false;
  const { line, character } = selection.active;
  try {
    await daemon.share(document);
    await daemon.command("life.open", {
      uri: document.uri.toString(),
      position: { line, character },
      canvas,
    });
    return true;
  } catch (error) {
    if (isPatternFile) throw error;
    return false;
  }
}

/** `file` comes from the explorer's menu or a tab's title. */
async function openCanvas(
  { focus, canvases, daemon, sessions }: Parts,
  file: unknown,
): Promise<void> {
  const editor = window.activeTextEditor;
  const uri = file instanceof Uri ? file : editor?.document.uri;
  const isActive = uri?.toString() === editor?.document.uri.toString();
  const session = isActive
    ? focus.session
    : sessions.all.find(({ game }) => game.uri === uri?.toString());
  if (session) return canvases.show(session.game, nameOf(session.document.uri));
  if (isActive && focus.workbench) return canvases.copy(focus.workbench.uri);
  const isSavedPattern =
    editor && PATTERN_LANGUAGES.includes(editor.document.languageId) && !editor.document.isDirty;
  if (uri?.scheme === "file" && (!isActive || isSavedPattern))
    return canvases.create({ path: uri.fsPath }, nameOf(uri));
  const source = uri && !isActive ? await window.showTextDocument(uri) : editor;
  if (!source || !(await openAtCursor(daemon, source, true))) await canvases.create({});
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
