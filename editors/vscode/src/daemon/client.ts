/** Configures the language client: which documents it serves, and with which features. */
import type { ChildProcess } from "node:child_process";
import { type OutputChannel, type TextDocument, workspace } from "vscode";
import {
  CloseAction,
  DocumentFormattingRequest,
  ErrorAction,
  LanguageClient,
  type Middleware,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { askGenerations } from "../prompts";
import { NO_DOCUMENT } from "../protocol";

export const PATTERN_LANGUAGES = [
  "life-rle",
  "life-cells",
  "life-lif",
  "life-macrocell",
  "life-bell",
];

type Wrapper = (work: () => Promise<unknown>) => Promise<unknown>;

const DIAGNOSTIC_DELAY_MS = { first: 250, again: 1000 };

export function serverSettings(): object {
  const settings = workspace.getConfiguration("life-ls");
  return {
    managed: true,
    maxMemory: Math.round(settings.get("maxMemoryMiB", 2048) * 2 ** 20),
  };
}

/** Redrawing Problems, the squiggle and the tab's badge for each frame would halve the frame rate. */
function calmly(): Middleware["handleDiagnostics"] {
  const latest = new Map<string, () => void>();
  let shownAt = 0;
  return (uri, diagnostics, next) => {
    if (uri.scheme === NO_DOCUMENT) return;
    const key = uri.toString();
    if (!latest.has(key)) {
      setTimeout(
        () => {
          latest.get(key)?.();
          latest.delete(key);
          shownAt = Date.now();
        },
        Math.max(DIAGNOSTIC_DELAY_MS.first, shownAt + DIAGNOSTIC_DELAY_MS.again - Date.now()),
      );
    }
    latest.set(key, () => {
      next(uri, diagnostics);
    });
  };
}

/** Any document may hold a pattern, so the client selects them all and `serves` has the last word. */
function middleware(
  serves: (document: TextDocument) => boolean,
  whileOpening: Wrapper,
): Middleware {
  // `Daemon` sends these itself, for the few documents that need them.
  const skip = (): Promise<void> => Promise.resolve();
  return {
    didOpen: skip,
    didChange: skip,
    willSave: skip,
    willSaveWaitUntil: () => Promise.resolve([]),
    didSave: skip,
    didClose: skip,
    handleDiagnostics: calmly(),
    provideHover: (document, position, token, next) =>
      serves(document) ? next(document, position, token) : null,
    provideCodeActions: (document, range, context, token, next) =>
      serves(document) ? next(document, range, context, token) : null,
    provideInlayHints: (document, range, token, next) =>
      serves(document) ? next(document, range, token) : null,
    provideCompletionItem: (document, position, context, token, next) =>
      serves(document) ? next(document, position, context, token) : null,
    provideDocumentSymbols: (document, token, next) =>
      serves(document) ? next(document, token) : null,
    async executeCommand(command, args, next): Promise<unknown> {
      if (command === "life.open") return whileOpening(() => Promise.resolve(next(command, args)));
      const given = args[0] as object | undefined;
      if (command !== "life.advance" || !given || "generations" in given)
        return next(command, args);
      const generations = await askGenerations();
      return generations && next(command, [{ ...given, generations }]);
    },
  };
}

export function createClient(
  server: ChildProcess,
  outputChannel: OutputChannel,
  serves: (document: TextDocument) => boolean,
  whileOpening: Wrapper,
): LanguageClient {
  return new LanguageClient("life-ls", "Life", () => Promise.resolve(server), {
    documentSelector: [{ language: "*" }],
    initializationOptions: serverSettings(),
    middleware: middleware(serves, whileOpening),
    outputChannel,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    errorHandler: {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
    },
  });
}

/** A formatter for every language would make VS Code ask users to choose between it and their own. */
export function formatPatternsOnly(client: LanguageClient): void {
  const formatting = client.getFeature(DocumentFormattingRequest.method);
  formatting.clear();
  formatting.register({
    id: "patterns",
    registerOptions: { documentSelector: PATTERN_LANGUAGES.map((language) => ({ language })) },
  });
}
