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
import type { Backup } from "./backup";

/** Each cursor move during a game starts another undo step. */
const MAX_STEPS = 200;

const watches = new WeakMap<TextDocument, Disposable>();

export function stopSkippingFrames(document: TextDocument): void {
  watches.get(document)?.dispose();
}

/** Lasts until the document's next game, whose own pictures must stay. */
export function skipFrames(document: TextDocument, backup: Backup): void {
  let isSkipping = false;
  const showsPicture = (): boolean =>
    backup.hidden && /^[\s*]*$/.test(document.getText(backup.pictureRange));

  async function skip(direction: string): Promise<void> {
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
      // Asterisks that the user puts there are the user's text.
      if (reason === undefined && showsPicture()) watch.dispose();
      if (isSkipping || reason === undefined || !showsPicture()) return;
      isSkipping = true;
      skip(reason === TextDocumentChangeReason.Undo ? "undo" : "redo")
        .catch(report)
        .finally(() => (isSkipping = false));
    },
  );
  watches.set(document, watch);
}
