/** Notifications that stay text. */
import { window } from "vscode";

/** A notification turns `[label](command:...)` into a link, and ours quote file names and patterns. */
function inert(text: string): string {
  const sentence = text.replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
  return sentence.replaceAll("](", "]\u200b(");
}

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function report(error: unknown): void {
  void window.showErrorMessage(inert(describe(error)));
}

export function inform(text: string): void {
  void window.showInformationMessage(inert(text));
}

export function warn<T extends string>(text: string, ...choices: T[]): Thenable<T | undefined> {
  return window.showWarningMessage(inert(text), ...choices);
}
