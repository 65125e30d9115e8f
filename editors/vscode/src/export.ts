/** Getting a universe out: to the clipboard, or to a file. */
import { homedir } from "node:os";
import { env, Uri, window } from "vscode";
import type { Daemon } from "./daemon/daemon";
import { nameOf, workingFolder } from "./documents";

const FORMATS = [
  { label: "Picture", format: "text" },
  { label: "RLE", format: "rle" },
  { label: "Plaintext", format: "cells" },
  { label: "Life 1.05", format: "life105" },
  { label: "Life 1.06", format: "life106" },
  { label: "Macrocell", format: "mc" },
  { label: "Bell", format: "bell" },
  { label: "apgcode", format: "apgcode" },
];
const NOTICE_MS = 4000;

export async function exportText(daemon: Daemon, uri: string, format: string): Promise<string> {
  return (await daemon.request("life/export", { uri, format })).text;
}

export async function copyPattern(daemon: Daemon, uri: string): Promise<void> {
  const choice = await window.showQuickPick(FORMATS, { title: "Copy the universe as" });
  if (!choice) return;
  await env.clipboard.writeText(await exportText(daemon, uri, choice.format));
  window.setStatusBarMessage(`Copied as ${choice.label}`, NOTICE_MS);
}

export async function savePattern(daemon: Daemon, uri: string): Promise<void> {
  const file = await window.showSaveDialog({
    title: "Save the universe; the extension chooses the format",
    defaultUri: Uri.joinPath(workingFolder() ?? Uri.file(homedir()), "pattern.rle"),
  });
  if (!file) return;
  if (file.scheme !== "file") throw new Error("A pattern can only be saved where the server runs.");
  await daemon.request("life/save", { uri, path: file.fsPath });
  window.setStatusBarMessage(`Saved ${nameOf(file)}`, NOTICE_MS);
}
