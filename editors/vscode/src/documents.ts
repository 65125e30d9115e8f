/** Small helpers for documents and their tabs. */
import { posix } from "node:path";
import { type Tab, type TextDocument, Uri, window, workspace } from "vscode";

/** Whether the document's text may be copied to the disk, for recovery. A decrypted file's may not. */
export function usesJournal(document: TextDocument): boolean {
  const isEncrypted = /\.(gpg|pgp|asc|age)$/i.test(document.uri.path);
  return !isEncrypted && workspace.getConfiguration("life-ls", document).get("journal", true);
}

export function nameOf(uri: Uri): string {
  return posix.basename(uri.path);
}

export function allTabs(): Tab[] {
  return window.tabGroups.all.flatMap((group) => group.tabs);
}

/** Whether the tab shows the document, alone or as a side of a comparison. */
export function shows(tab: Tab, uri: Uri): boolean {
  const inputs: unknown[] = Object.values(tab.input ?? {});
  return inputs.some((input) => input instanceof Uri && input.toString() === uri.toString());
}

export function hasTab(uri: Uri): boolean {
  return allTabs().some((tab) => shows(tab, uri));
}

export async function showAsNew(content: string): Promise<void> {
  await window.showTextDocument(await workspace.openTextDocument({ content }));
}

/** The folder on disk that the user is working in, if there is one. */
export function workingFolder(): Uri | undefined {
  const file = window.activeTextEditor?.document.uri;
  const folder =
    file?.scheme === "file" ? Uri.joinPath(file, "..") : workspace.workspaceFolders?.[0]?.uri;
  return folder?.scheme === "file" ? folder : undefined;
}
