/** What Open Canvas shows: the game that is on, a pattern, or an empty universe. */
import { Uri, window } from "vscode";
import { PATTERN_LANGUAGES } from "../daemon/client";
import type { Daemon } from "../daemon/daemon";
import { nameOf } from "../documents";
import type { Focus } from "../focus";
import { openAtCursor } from "../patterns";
import type { Sessions } from "../text/sessions";

/** `file` comes from the explorer's menu or a tab's title. */
export async function openCanvas(
  { focus, daemon, sessions }: { focus: Focus; daemon: Daemon; sessions: Sessions },
  file: unknown,
): Promise<void> {
  const editor = window.activeTextEditor;
  const uri = file instanceof Uri ? file : editor?.document.uri;
  const isActive = uri?.toString() === editor?.document.uri.toString();
  const session = isActive
    ? focus.session
    : sessions.all.find(({ game }) => game.uri === uri?.toString());
  const canvases = await focus.loadCanvases();
  if (session) return canvases.show(session.game, nameOf(session.document.uri));
  if (isActive && focus.workbench) return canvases.copy(focus.workbench.uri);
  const isSavedPattern =
    editor && PATTERN_LANGUAGES.includes(editor.document.languageId) && !editor.document.isDirty;
  if (uri?.scheme === "file" && (!isActive || isSavedPattern))
    return canvases.create({ path: uri.fsPath }, nameOf(uri));
  const source = uri && !isActive ? await window.showTextDocument(uri) : editor;
  if (!source || !(await openAtCursor(daemon, source, true))) await canvases.create({});
}
