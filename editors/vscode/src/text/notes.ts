/**
 * A note of each game in a file, which outlives the window. VS Code brings unsaved text back after a
 * reload, picture and all; the note says which lines to put right, so that edits elsewhere are kept.
 */
import { type Disposable, type Memento, type TextDocument, TextEdit, Uri, workspace } from "vscode";
import { hasTab, usesJournal } from "../documents";
import { COPY_SCHEME } from "./copies";
import { applyEdits, lineRange } from "./edits";
import type { Session } from "./session";
import type { Sessions } from "./sessions";

interface Note {
  uri: string;
  first: number;
  last: number;
  text: string;
  /** By which the document is known to be as the game left it. */
  surroundings: string;
}

const KEY = "games";
/** The text of a larger window is left to the journal. */
const MAX_LENGTH = 1 << 20;

function surroundings(document: TextDocument, first: number, last: number): string {
  const beside = (line: number): string =>
    line >= 0 && line < document.lineCount ? document.lineAt(line).text.slice(0, 200) : "";
  return [document.lineCount, beside(first - 1), beside(last + 1)].join("\n");
}

function noteOf({ document, picture: { backup } }: Session): Note[] {
  if (!backup || backup.text.length > MAX_LENGTH || document.uri.scheme === COPY_SCHEME) return [];
  if (!usesJournal(document)) return [];
  const { first, last, text } = backup;
  return [
    {
      uri: document.uri.toString(),
      first,
      last,
      text,
      surroundings: surroundings(document, first, last),
    },
  ];
}

function same(one: Note, other?: Note): boolean {
  return (Object.keys(one) as (keyof Note)[]).every((key) => one[key] === other?.[key]);
}

export class Notes {
  private readonly left: Note[];
  private readonly listener: Disposable;

  constructor(
    private readonly state: Memento,
    sessions: Sessions,
  ) {
    this.left = state.get<Note[]>(KEY, []);
    let written: Note[] = [];
    this.listener = sessions.onChange(() => {
      const notes = sessions.all.flatMap(noteOf);
      if (notes.length === written.length && notes.every((note, at) => same(note, written[at])))
        return;
      void state.update(KEY, (written = notes));
    });
  }

  /** Takes off the pictures that the last window left, and returns their documents. */
  async uncover(): Promise<TextDocument[]> {
    const mended: TextDocument[] = [];
    if (this.left.length > 0) void this.state.update(KEY, undefined);
    for (const note of this.left.splice(0)) {
      const uri = Uri.parse(note.uri);
      if (!hasTab(uri)) continue;
      const document = await workspace.openTextDocument(uri).then(undefined, () => undefined);
      if (!document?.isDirty || surroundings(document, note.first, note.last) !== note.surroundings)
        continue;
      const range = lineRange(document, note.first, note.last);
      if (document.getText(range) === note.text) continue;
      if (await applyEdits(document, [TextEdit.replace(range, note.text)])) mended.push(document);
    }
    return mended;
  }

  dispose(): void {
    this.listener.dispose();
  }
}
