/** What the user typed on a copy, outside its window. A reload ends the copy, and must not lose that. */
import type { Memento } from "vscode";
import { showAsNew } from "../documents";
import { inform } from "../messages";
import type { Session } from "./session";

const KEY = "drafts";
/** Longer copies are not watched: reading one at each key would make typing slow. */
const MAX_LENGTH = 1 << 22;

export class Drafts {
  private readonly texts = new Map<Session, string>();

  constructor(private readonly state: Memento) {}

  /** Holds the copy's text, without its picture, whenever that is no longer `before`. */
  watch(session: Session, before: string): void {
    if (before.length > MAX_LENGTH) return;
    session.onChange(() => {
      const text = session.picture.backup?.wholeText() ?? before;
      this.set(session, text === before || session.game.ended ? undefined : text);
    });
  }

  forget(session: Session): void {
    this.set(session, undefined);
  }

  /** Opens the drafts that the last window left. */
  async reopen(): Promise<void> {
    const left = this.state.get<string[]>(KEY, []);
    if (left.length === 0) return;
    for (const text of left) await showAsNew(text);
    await this.state.update(KEY, [...this.texts.values()]);
    inform("A game on a copy was left unfinished. What you typed there is in a new document.");
  }

  private set(session: Session, text: string | undefined): void {
    if (this.texts.get(session) === text) return;
    if (text === undefined) this.texts.delete(session);
    else this.texts.set(session, text);
    void this.state.update(KEY, [...this.texts.values()]);
  }
}
