/** After a game in the file, its frames are still in the undo history. Undo and redo pass over them. */
import {
  commands,
  type Disposable,
  type TextDocument,
  TextDocumentChangeReason,
  window,
  workspace,
} from "vscode";
import { report } from "../messages";
import type { Setup } from "../protocol.generated";
import { fitting } from "../text/columns";
import type { Backup } from "./backup";

/** Each cursor move during a game starts another undo step. */
const MAX_STEPS = 200;

const watches = new WeakMap<TextDocument, Disposable>();

export function stopSkippingFrames(document: TextDocument): void {
  watches.get(document)?.dispose();
}

/**
 * Lasts until the document's next game, whose own pictures must stay. `setup` has the columns of a
 * rectangle. A picture that the game left in the document was kept, and is the user's text.
 */
export function skipFrames(document: TextDocument, backup: Backup, setup: Setup): void {
  const { columns: [left, right] = [0, Infinity], tabWidth = 8 } = setup;
  const cells = (line: string): string =>
    line.slice(fitting(line, left, tabWidth), fitting(line, right, tabWidth));
  const isPicture = (line: string): boolean => /^[\s*]*$/.test(cells(line));
  const showsPicture = (): boolean =>
    backup.hidden && document.getText(backup.pictureRange).split("\n").every(isPicture);

  const wasKept = backup.hidden;
  let wasCovered = wasKept;
  let isSkipping = false;
  /** How many stretches of frames undo has passed over. Redo meets those before a kept picture. */
  let depth = 0;

  async function skip(direction: "undo" | "redo"): Promise<void> {
    depth += direction === "undo" ? 1 : -1;
    for (let step = 0; step < MAX_STEPS && showsPicture(); step++) {
      if (window.activeTextEditor?.document !== document) return;
      const { version } = document;
      await commands.executeCommand(direction);
      // The history ends in a picture, so the text lies the other way.
      if (document.version === version) direction = direction === "undo" ? "redo" : "undo";
    }
  }

  const watch = workspace.onDidChangeTextDocument(
    ({ document: changed, contentChanges, reason }) => {
      if (document.isClosed) watch.dispose();
      if (changed !== document || contentChanges.length === 0) return;
      backup.follow(contentChanges, reason !== undefined);
      const isUndo = reason === TextDocumentChangeReason.Undo;
      const isKept = wasKept && depth === 0 && (wasCovered || !isUndo);
      wasCovered = backup.hidden;
      if (isSkipping || isKept || !showsPicture()) return;
      // Asterisks that the user puts there are the user's text.
      if (reason === undefined) {
        watch.dispose();
        return;
      }
      isSkipping = true;
      skip(isUndo ? "undo" : "redo")
        .catch(report)
        .finally(() => (isSkipping = false));
    },
  );
  watches.set(document, watch);
}
