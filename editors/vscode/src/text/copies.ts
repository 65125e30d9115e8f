/** Scratch documents that live in memory, so that auto save has no file to write a picture into. */
import { randomUUID } from "node:crypto";
import {
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  type FileStat,
  FileSystemError,
  type FileSystemProvider,
  FileType,
  languages,
  type Tab,
  TabInputText,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import COLORED from "../../syntaxes/copies.json";
import { allTabs, hasTab, shows } from "../documents";

export const COPY_SCHEME = "life-copy";
/** No API measures a font, so one that would bend the grid is known by its name. */
const PROPORTIONAL =
  /^(?!.*(?:mono|code|console|typewriter)).*\b(?:sans|serif|ui|system|propo|arial|helvetica|verdana|tahoma|calibri|georgia|times|inter|roboto|aile|etoile|quattro)\b/i;

function copyTabs(): { tab: Tab; uri: Uri }[] {
  return allTabs().flatMap((tab) =>
    tab.input instanceof TabInputText && tab.input.uri.scheme === COPY_SCHEME
      ? [{ tab, uri: tab.input.uri }]
      : [],
  );
}

/** The manifest turns off, for these languages, all that would wrap a picture or change it. */
function copyLanguage(languageId: string): string {
  const language = languageId in COLORED ? `life-picture-${languageId}` : "life-picture";
  const fonts = workspace
    .getConfiguration("editor", { languageId: language })
    .get("fontFamily", "");
  return PROPORTIONAL.test(fonts.split(",")[0] ?? "") ? "life-picture-monospace" : language;
}

export class Copies implements FileSystemProvider {
  readonly onDidChangeFile = new EventEmitter<FileChangeEvent[]>().event;
  private readonly files = new Map<string, Uint8Array>();
  private readonly paths = new Set<string>();

  /** The copy has the colours of `languageId`, and none of its tools or settings. */
  async open(name: string, text: string, languageId = ""): Promise<TextDocument> {
    // Keys are bound by path, so no two copies may share one.
    const taken = (path: string): boolean => copyTabs().some(({ uri }) => uri.path === path);
    let path = `/${name}`;
    for (let number = 2; taken(path); number++) path = `/${name} (${number})`;
    const uri = Uri.from({ scheme: COPY_SCHEME, path, query: randomUUID() });
    this.paths.add(path);
    this.files.set(uri.query, Buffer.from(text));
    const document = await workspace.openTextDocument(uri);
    return languages.setTextDocumentLanguage(document, copyLanguage(languageId));
  }

  async close(uri: Uri): Promise<void> {
    const tabs = (): Tab[] => allTabs().filter((tab) => shows(tab, uri));
    // Saving, which goes nowhere, spares the user the question about unsaved changes.
    if (tabs().length > 0) await (await workspace.openTextDocument(uri)).save();
    await window.tabGroups.close(tabs(), true);
    this.files.delete(uri.query);
  }

  /** Closes the tabs that VS Code brought back from before a reload. */
  async closeLeftovers(): Promise<void> {
    for (const { uri } of copyTabs()) if (!this.files.has(uri.query)) await this.close(uri);
  }

  stat(uri: Uri): FileStat {
    const type = uri.path === "/" ? FileType.Directory : FileType.File;
    return { type, ctime: 0, mtime: 0, size: this.readFile(uri).length };
  }

  readFile(uri: Uri): Uint8Array {
    return this.files.get(uri.query) ?? new Uint8Array();
  }

  writeFile(uri: Uri, content: Uint8Array): void {
    // In a browser, "Save As" offers this file system, where nothing lasts.
    if (!this.paths.has(uri.path) && !hasTab(uri))
      throw FileSystemError.NoPermissions("A copy cannot be saved here. Use Life: Keep Picture.");
    if (this.files.has(uri.query)) this.files.set(uri.query, content);
  }

  watch(): Disposable {
    return Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  createDirectory(uri: Uri): never {
    throw FileSystemError.NoPermissions(uri);
  }

  delete(uri: Uri): never {
    throw FileSystemError.NoPermissions(uri);
  }

  rename(uri: Uri): never {
    throw FileSystemError.NoPermissions(uri);
  }
}
