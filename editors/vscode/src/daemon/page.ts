/** A document that the server draws in and that no editor has, so that no frame is ever refused. */
import type { Frame } from "../protocol";
import type { Daemon } from "./daemon";

export class Page {
  private version = 0;

  constructor(
    private readonly daemon: Daemon,
    readonly uri: string,
    readonly lines: string[],
  ) {}

  open(languageId: string): void {
    const { uri, version, lines } = this;
    this.daemon.notify("textDocument/didOpen", {
      textDocument: { uri, languageId, version, text: lines.join("\n") },
    });
  }

  apply({ edits = [], version }: Frame): void {
    if (version !== this.version || edits.length === 0) return;
    const { lines } = this;
    const contentChanges = edits.map(({ range, newText }) => ({ range, text: newText })).reverse();
    for (const { range, text } of contentChanges) {
      const { start, end } = range;
      const head = lines[start.line]?.slice(0, start.character) ?? "";
      const tail = lines[end.line]?.slice(end.character) ?? "";
      lines.splice(start.line, end.line - start.line + 1, ...(head + text + tail).split("\n"));
    }
    this.daemon.notify("textDocument/didChange", {
      textDocument: { uri: this.uri, version: ++this.version },
      contentChanges,
    });
  }

  /** Ends the game, if there is one. */
  close(): void {
    this.daemon.notify("textDocument/didClose", { textDocument: { uri: this.uri } });
  }
}
