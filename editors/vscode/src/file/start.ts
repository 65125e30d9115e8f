/** Starts a game in the file itself, where that is safe. */
import { type TextEditor, workspace } from "vscode";
import type { Daemon } from "../daemon/daemon";
import { isWritable, nameOf, usesJournal } from "../documents";
import type { Keys } from "../keys";
import { inform, report } from "../messages";
import type { Notes } from "../recovery/notes";
import { ReadOnly } from "../text/edits";
import type { Screen } from "../text/screen";
import type { Sessions } from "../text/sessions";
import { FileSession } from "./session";

/** What these settings do to a picture, they may do before the text has been put back. */
const CHANGES_ON_SAVE = [
  "editor.formatOnSave",
  "editor.codeActionsOnSave",
  "files.trimTrailingWhitespace",
  "files.trimFinalNewlines",
  "files.insertFinalNewline",
];

function isOn(value: unknown): boolean {
  if (typeof value === "object" && value) return Object.values(value).some(isOn);
  return Boolean(value) && value !== "never";
}

async function obstacle({ document }: TextEditor, screen: Screen): Promise<string | undefined> {
  const settings = workspace.getConfiguration(undefined, document);
  const setting = CHANGES_ON_SAVE.find((name) => isOn(settings.get(name)));
  if (setting) return `${setting} would change the picture in a save`;
  if (document.isUntitled) return "it has no file to recover from";
  if (screen.isReshaped) return "its lines are wrapped or folded";
  return (await isWritable(document)) ? undefined : "it is read-only";
}

export async function playInFile(
  parts: { daemon: Daemon; sessions: Sessions; keys: Keys; notes: Notes },
  editor: TextEditor,
  screen: Screen,
  onCopy: () => Promise<unknown>,
): Promise<unknown> {
  const { document } = editor;
  const instead = (why: string): Promise<unknown> => {
    inform(`the game is on a copy of ${nameOf(document.uri)}, because ${why}.`);
    return onCopy();
  };
  const why = await obstacle(editor, screen);
  if (why) return instead(why);

  // Wraps and folds above the window have moved its rows away from its lines.
  const { range, ...setup } = screen.setup;
  const row = range?.start.line ?? 0;
  const shift = (screen.lines[row] ?? 0) - row;
  const lines = range && {
    start: { ...range.start, line: row + shift },
    end: { ...range.end, line: range.end.line + shift },
  };
  const session = new FileSession(parts.daemon, editor, parts.keys, parts.notes);
  parts.sessions.add(session);
  session
    .begin({
      ...setup,
      paint: { ...setup.paint, look: "asterisks" },
      range: lines,
      journal: usesJournal(document),
    })
    .catch(async (error: unknown) => {
      await session.restore();
      // No API tells of an editor that `files.readonlyInclude` or a command made read-only.
      if (error instanceof ReadOnly) await parts.keys.during(() => instead("it is read-only"));
      else throw error;
    })
    .catch(report);
}
