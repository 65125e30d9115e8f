/** Version 0.1.0 let the user type outside a copy's picture, and stored that text as a draft. */
import type { Memento } from "vscode";
import { showAsNew } from "../documents";
import { inform } from "../messages";

const KEY = "drafts";

export async function reopenDrafts(state: Memento): Promise<void> {
  const left = state.get<string[]>(KEY, []);
  if (left.length === 0) return;
  for (const text of left) await showAsNew(text);
  await state.update(KEY, undefined);
  inform("A game on a copy was left unfinished. What you typed there is in a new document.");
}
