/** Starts the screensaver when the window has been left alone, and ends it when the user is back. */
import { Disposable, window, workspace } from "vscode";
import { report } from "./messages";
import type { Sessions } from "./text/sessions";
import type { Starter } from "./text/starter";

/** VS Code calls a window inactive about this long after its last key or click. */
const INACTIVE_AFTER_MINUTES = 1;

export function watchIdleness(sessions: Sessions, starter: Starter): Disposable {
  let timer: NodeJS.Timeout | undefined;
  const start = async (): Promise<void> => {
    // A window that is behind others would play to nobody.
    const editor = window.state.focused ? window.activeTextEditor : undefined;
    const hasText = editor?.visibleRanges.some((range) => editor.document.getText(range).trim());
    if (editor && hasText && sessions.all.length === 0) await starter.screensaver(editor, true);
    // The user may have come back while it was starting.
    if (window.state.active) await end();
  };
  const end = async (): Promise<void> => {
    for (const session of sessions.all) await session.interrupt();
  };
  let wasActive = true;
  const listener = window.onDidChangeWindowState(({ active }) => {
    if (active === wasActive) return;
    wasActive = active;
    clearTimeout(timer);
    const minutes = workspace.getConfiguration("life-ls").get<number>("screensaverMinutes", 0);
    if (active) end().catch(report);
    else if (minutes > 0)
      timer = setTimeout(
        () => void start().catch(report),
        (minutes - INACTIVE_AFTER_MINUTES) * 6e4,
      );
  });
  return Disposable.from(listener, { dispose: () => clearTimeout(timer) });
}
