/**
 * A note of each game in a file, which outlives the window. VS Code brings unsaved text back after a
 * reload, picture and all; the note says which lines to put right, so that edits elsewhere are kept.
 */
import { type Memento, type TextDocument, TextEdit, Uri, workspace } from "vscode";
import { hasTab, nameOf, showAsNew } from "../documents";
import { inform } from "../messages";
import { applyEdits, lineRange } from "../text/edits";

interface Lines {
  first: number;
  last: number;
  text: string;
}

interface Note extends Lines {
  uri: string;
  /** By which the document is known to be as the game left it. */
  surroundings: string;
  /** The whole text, if the file lacks some of it. Frames keep putting off VS Code's own backup. */
  unsaved?: string;
}

const KEY = "games";
/** A longer text is left to the journal. */
const MAX_LENGTH = 1 << 20;

function surroundings(document: TextDocument, { first, last }: Lines): string {
  const beside = (line: number): string =>
    line >= 0 && line < document.lineCount ? document.lineAt(line).text.slice(0, 200) : "";
  return [document.lineCount, beside(first - 1), beside(last + 1)].join("\n");
}

async function takePictureOff(document: TextDocument, note: Note): Promise<boolean> {
  if (!document.isDirty || surroundings(document, note) !== note.surroundings) return false;
  const range = lineRange(document, note.first, note.last);
  if (document.getText(range) === note.text) return false;
  return applyEdits(document, [TextEdit.replace(range, note.text)]);
}

export class Notes {
  private readonly left: Note[];
  private readonly notes = new Map<TextDocument, Note>();

  constructor(private readonly state: Memento) {
    this.left = state.get<Note[]>(KEY, []);
  }

  write(document: TextDocument, lines: Lines, unsaved?: string): void {
    const { first, last, text } = lines;
    if (text.length > MAX_LENGTH) return;
    this.notes.set(document, {
      uri: document.uri.toString(),
      first,
      last,
      text,
      surroundings: surroundings(document, lines),
      unsaved: unsaved !== undefined && unsaved.length <= MAX_LENGTH ? unsaved : undefined,
    });
    this.store();
  }

  forget(document: TextDocument): void {
    if (this.notes.delete(document)) this.store();
  }

  /** Takes off the pictures that the last window left, and returns the documents that are whole. */
  async uncover(): Promise<TextDocument[]> {
    const mended: TextDocument[] = [];
    for (const note of [...this.left]) {
      const uri = Uri.parse(note.uri);
      const document = hasTab(uri)
        ? await workspace.openTextDocument(uri).then(undefined, () => undefined)
        : undefined;
      const wasCovered = document !== undefined && (await takePictureOff(document, note));
      const news = `A game was left unfinished in ${nameOf(uri)}.`;
      const now = document?.getText().replaceAll("\r\n", "\n");
      if (note.unsaved !== undefined && note.unsaved !== now) {
        await showAsNew(note.unsaved);
        inform(`${news} Your text, with the changes that were not saved, is in a new document.`);
      } else if (wasCovered) {
        inform(`${news} Your text is back.`);
        mended.push(document);
      }
      this.left.shift();
      this.store();
    }
    return mended;
  }

  private store(): void {
    void this.state.update(KEY, [...this.left, ...this.notes.values()]);
  }
}
