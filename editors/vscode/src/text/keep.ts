/** Keep Picture after a game on a copy: the one time that the user's own document changes. */
import { type TextDocument, TextEdit, window, workspace } from "vscode";
import type { Daemon } from "../daemon/daemon";
import { isWritable, nameOf, showAsNew, usesJournal } from "../documents";
import { inform } from "../messages";
import { within } from "../timing";
import type { Drawing } from "./copy";
import { applyEdits, difference, lineRange } from "./edits";
import { PATIENCE_MS } from "./session";

/** The user's document as the game found it. */
export interface Source {
  document: TextDocument;
  text: string;
  /** Its line for each row of the copy. */
  lines: number[];
}

/** Resolves to false if the user would rather play on. */
export async function keepPicture(
  daemon: Daemon,
  source: Source,
  { picture, first, last }: Drawing,
): Promise<boolean> {
  const { uri, isClosed } = source.document;
  const name = nameOf(uri);
  const [top = 0, bottom = 0] = [source.lines[first], source.lines[last]];
  const before = source.text.split(/\r?\n/);
  const after = [...before.slice(0, top), ...picture, ...before.slice(bottom + 1)];
  const elsewhere = async (why: string): Promise<boolean> => {
    await showAsNew(after.join("\n"));
    inform(`the picture is in a new document, and ${name} is untouched: ${why}.`);
    return true;
  };
  const document = isClosed
    ? await workspace.openTextDocument(uri).then(undefined, () => undefined)
    : source.document;
  if (!document || !(await isWritable(document))) return elsewhere("it cannot be written");

  const { version } = document;
  const hasChanged = document.getText() !== source.text;
  if (hasChanged || new Set(source.lines.slice(first, last + 1)).size <= bottom - top) {
    const question = hasChanged
      ? `${name} has changed since the game began. Replace those changes too?`
      : `The picture covers folded text in ${name}. Replace that too?`;
    const choices = ["Open as New Document", "Replace"];
    const answer = await window.showWarningMessage(question, { modal: true }, ...choices);
    if (!answer) return false;
    if (answer !== "Replace") return elsewhere("you chose that");
  }

  const range = hasChanged ? undefined : lineRange(document, top, bottom);
  const entry = {
    uri: uri.toString(),
    text: document.getText(),
    range: range && { start: range.start, end: range.end },
  };
  const { id } = usesJournal(document)
    ? await within(PATIENCE_MS, daemon.request("life/journal", entry))
    : { id: null };
  if (document.version !== version) return elsewhere("it is being changed");
  const edits = range ? [TextEdit.replace(range, picture.join("\n"))] : difference(document, after);
  if (!(await applyEdits(document, edits))) return elsewhere("the editor refused the edit");
  const journal = id === null ? "It is not in the journal" : "So does Life: Recover Text";
  inform(`the picture is in ${name}. Undo brings your text back. ${journal}.`);
  return true;
}
