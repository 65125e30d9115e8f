/** Starts games on text: on a copy of the screen, in the file itself, or on a pattern. */
import {
  Range,
  type TextDocumentShowOptions,
  type TextEditor,
  TextEditorRevealType,
  window,
  workspace,
} from "vscode";
import type { Daemon } from "../daemon/daemon";
import { hasTab, nameOf, showAsNew } from "../documents";
import type { Keys } from "../keys";
import { report } from "../messages";
import type { Edges } from "../protocol.generated";
import type { Notes } from "../recovery/notes";
import { paintFor } from "./colors";
import type { Copies } from "./copies";
import { CopySession, type Origin } from "./copy";
import { readScreen, type Screen } from "./screen";
import type { Sessions } from "./sessions";

export class Starter {
  /** Settles once the game that is starting is on screen, and so can be given keys. */
  opening?: Promise<unknown>;

  constructor(
    private readonly daemon: Daemon,
    private readonly sessions: Sessions,
    private readonly copies: Copies,
    private readonly keys: Keys,
    private readonly notes: Notes,
  ) {}

  /** Plays on the selection, or on what is visible, where `life-ls.playIn` says. */
  start(editor: TextEditor): Promise<unknown> {
    const { daemon, sessions, keys, notes } = this;
    const settings = workspace.getConfiguration("life-ls", editor.document);
    return this.track(
      keys.starting(async () => {
        const screen = await readScreen(editor);
        screen.setup.edges = settings.get<Edges>("edges");
        const onCopy = (): Promise<unknown> => this.onCopy(editor, screen);
        if (settings.get("playIn") !== "file") return onCopy();
        const { playInFile } = await import("../file/start");
        return playInFile({ daemon, sessions, keys, notes }, editor, screen, onCopy);
      }),
    );
  }

  /** Plays on all that is visible, again and again. `isAway` leaves the focus where it is. */
  screensaver(editor: TextEditor, isAway: boolean): Promise<unknown> {
    const open = async (): Promise<void> => {
      const screen = await readScreen(editor, { whole: true, isAway });
      screen.setup.edges = "wrap";
      const session = await this.onCopy(editor, screen, isAway);
      session.endsOnAnyKey = true;
      session.game.act("screensaver");
    };
    return this.track(isAway ? this.keys.during(open) : this.keys.starting(open));
  }

  /** Plays the text of a pattern file. */
  onPattern(text: string): Promise<unknown> {
    const setup = { width: 100, height: 36, paint: paintFor() };
    const screen = { rows: text.split(/\r?\n/), top: 0, setup };
    const keep: Origin["keep"] = ({ picture }) => showAsNew(picture.join("\n")).then(() => true);
    return this.track(
      this.keys.during(() => this.open("Life", "life-rle", screen, { text, keep })),
    );
  }

  private track(opening: Promise<unknown>): Promise<unknown> {
    this.opening = opening.catch(() => undefined).then(() => (this.opening = undefined));
    return opening;
  }

  private onCopy(editor: TextEditor, screen: Screen, preserveFocus = false): Promise<CopySession> {
    const { document } = editor;
    const source = { document, text: document.getText(), lines: screen.lines };
    const keep: Origin["keep"] = async (drawing) => {
      if (this.sessions.of(document)) throw new Error("Another game is on in that file.");
      const { keepPicture } = await import("./keep");
      return keepPicture(this.daemon, source, drawing);
    };
    const name = `Life on ${nameOf(document.uri)}`;
    return this.open(
      name,
      document.languageId,
      screen,
      { text: source.text, keep },
      editor,
      preserveFocus,
    );
  }

  /** The copy takes the place of `source`, if there is one, and gives it back. */
  private async open(
    name: string,
    languageId: string,
    { rows, top, setup }: Pick<Screen, "rows" | "top" | "setup">,
    { text, keep }: Omit<Origin, "close">,
    source?: TextEditor,
    preserveFocus = false,
  ): Promise<CopySession> {
    const copy = await this.copies.open(name, rows.join("\n"), source && languageId);
    const viewColumn = source?.viewColumn;
    const close: Origin["close"] = (goBack) =>
      this.keys.during(async () => {
        const isInFront = goBack && window.activeTextEditor?.document === copy;
        if (isInFront && source && hasTab(source.document.uri))
          await window.showTextDocument(source.document, viewColumn, preserveFocus);
        await this.copies.close(copy.uri);
      });
    const session = new CopySession(this.daemon, copy, rows, setup, { text, keep, close });
    this.sessions.add(session);
    // VS Code centres the selection, so the first paint is already near the right place.
    const height = source?.visibleRanges.reduce((sum, it) => sum + it.end.line - it.start.line, 0);
    const middle = top + ((height ?? 0) >> 1);
    const selection = new Range(middle, 0, middle, 0);
    const options: TextDocumentShowOptions = {
      viewColumn,
      preserveFocus,
      preview: false,
      selection,
    };
    const shown = await window.showTextDocument(copy, options);
    shown.options = { tabSize: setup.tabWidth };
    shown.revealRange(new Range(top, 0, top, 0), TextEditorRevealType.AtTop);
    session.begin(languageId).catch((error: unknown) => {
      if (!session.over) report(error);
      session.restore().catch(report);
    });
    return session;
  }
}
