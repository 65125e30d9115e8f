/**
 * The game's keys that were pressed in the user's text after a game. They may be late for the game,
 * or be letters of the first word of work, and only what comes next tells which.
 */
import { type TextDocumentChangeEvent, type TextEditor, window } from "vscode";
import { report } from "./messages";
import { Queue } from "./timing";

/** Keys that follow the game's last key with no pause as long as this belong to the game. */
const PAUSE_MS = 400;
/** An edit is refused whenever a key gets in before it. */
const ATTEMPTS = 50;

interface Letter {
  editor: TextEditor;
  offset: number;
  text: string;
}

function letterAtCursor(key: unknown): Letter | undefined {
  const editor = window.activeTextEditor;
  if (!editor || editor.selections.length > 1 || typeof key !== "string" || key.length !== 1)
    return undefined;
  return { editor, offset: editor.document.offsetAt(editor.selection.start), text: key };
}

export class Withheld {
  private lastKeyAt = 0;
  /** The keys since a pause, which are typed if a key that is not the game's follows them. */
  private word?: Letter[];
  /** Known to be typing, and yet to be inserted. */
  private owed: Letter[] = [];
  private readonly insertions = new Queue();

  /** A word is given up once no key has come for `patienceMs`. */
  constructor(private readonly patienceMs: number) {}

  /** The keys so far were the game's, and so are those that follow without a pause. */
  forget(): void {
    this.word = undefined;
    this.lastKeyAt = Date.now();
  }

  hold(key: unknown): void {
    const letter = letterAtCursor(key);
    if (this.isStale) this.word = [];
    else if (Date.now() - this.lastKeyAt >= PAUSE_MS) this.word ??= [];
    this.lastKeyAt = Date.now();
    const isHeldDown = this.word?.slice(-2).filter(({ text }) => text === key).length === 2;
    if (key === "Backspace") this.word?.pop();
    else if (letter && key !== "q" && !isHeldDown) this.word?.push(letter);
    else this.forget();
  }

  /** Types a key that was pressed before VS Code heard that it is free again. */
  type(key: unknown): void {
    const letter = letterAtCursor(key);
    if (letter?.editor.selection.isEmpty) this.owe([letter]);
  }

  /** Keeps the letters in their places, and types the word if this change goes on with it. */
  follow({ document, contentChanges }: TextDocumentChangeEvent, isKeystroke: boolean): void {
    for (const { rangeOffset, rangeLength, text } of contentChanges)
      for (const letter of this.owed)
        if (letter.editor.document === document && rangeOffset < letter.offset)
          letter.offset = Math.max(rangeOffset, letter.offset - rangeLength) + text.length;
    const word = this.isStale ? [] : (this.word ?? []);
    if (contentChanges.length === 0 || word[0]?.editor.document !== document) return;
    this.forget();
    if (isKeystroke && word.every(({ offset }) => offset === contentChanges[0]?.rangeOffset))
      this.owe(word);
  }

  private get isStale(): boolean {
    return Date.now() - this.lastKeyAt >= this.patienceMs;
  }

  private owe(letters: Letter[]): void {
    this.owed.push(...letters);
    this.insertions.add(() => this.insertOwed()).catch(report);
  }

  private async insertOwed(): Promise<void> {
    for (let attempt = 0; attempt < ATTEMPTS && this.owed[0]; attempt++) {
      const { editor, offset } = this.owed[0];
      const letters = this.owed.filter((it) => it.editor === editor && it.offset === offset);
      const text = letters.map((letter) => letter.text).join("");
      const isDone = await editor
        .edit((builder) => builder.insert(editor.document.positionAt(offset), text), {
          undoStopBefore: false,
          undoStopAfter: false,
        })
        // A closed editor takes no more typing.
        .then(undefined, () => true);
      if (!isDone) continue;
      this.owed = this.owed.filter((letter) => !letters.includes(letter));
      // A key that came during the edit follows these letters.
      for (const letter of this.owed)
        if (letter.editor === editor && letter.offset === offset) letter.offset += text.length;
    }
    this.owed = [];
  }
}
