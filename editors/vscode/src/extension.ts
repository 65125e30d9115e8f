/** Puts the parts together. Nothing here starts the server: the first part that needs it does. */
import { type ExtensionContext, workspace } from "vscode";
import { Canvases } from "./canvas/canvases";
import { registerCommands } from "./commands";
import { Daemon } from "./daemon/daemon";
import { Focus } from "./focus";
import { Indicators } from "./indicators";
import { report } from "./messages";
import { Patterns } from "./patterns";
import { Copies, COPY_SCHEME } from "./text/copies";
import { Drafts } from "./text/drafts";
import { Notes } from "./text/notes";
import { Recovery } from "./text/recovery";
import { Sessions } from "./text/sessions";
import { Starter } from "./text/starter";
import { Workbenches } from "./workbench/workbenches";

let running: Daemon | undefined;

export function activate({ extensionUri, subscriptions, workspaceState }: ExtensionContext): void {
  const daemon = (running = new Daemon(extensionUri.fsPath));
  const copies = new Copies();
  const sessions = new Sessions(daemon);
  const drafts = new Drafts(workspaceState);
  const starter = new Starter(daemon, sessions, copies, drafts);
  const notes = new Notes(workspaceState, sessions);
  const recovery = new Recovery(daemon, sessions, notes);
  const patterns = new Patterns(daemon, sessions);
  const canvases = new Canvases(daemon, extensionUri);
  const workbenches = new Workbenches(daemon);
  const focus = new Focus(sessions, canvases, workbenches);

  subscriptions.push(
    workspace.registerFileSystemProvider(COPY_SCHEME, copies, { isCaseSensitive: true }),
    daemon.onOpen(({ text, canvas }) => {
      (canvas ? canvases.create({ pattern: text }) : starter.onPattern(text)).catch(report);
    }),
    registerCommands({
      extensionUri,
      daemon,
      sessions,
      starter,
      recovery,
      patterns,
      canvases,
      workbenches,
      focus,
    }),
    new Indicators(sessions, focus),
    sessions,
    notes,
    recovery,
    patterns,
    workbenches,
    focus,
  );
  Promise.all([copies.closeLeftovers(), drafts.reopen()]).catch(report);
}

export async function deactivate(): Promise<void> {
  await running?.dispose();
}
