/** The questions that commands ask. They stay open when a canvas that has just loaded takes the focus. */
import { window } from "vscode";

/** The answer stays a decimal string, because it may be beyond a JavaScript number. */
export async function askGenerations(): Promise<string | undefined> {
  const digits = (text: string): string => text.replace(/[\s,_]/g, "");
  const answer = await window.showInputBox({
    title: "How many generations?",
    value: "100",
    ignoreFocusOut: true,
    validateInput: (text) => (/^-?\d+$/.test(digits(text)) ? null : "Give a whole number."),
  });
  return answer && digits(answer);
}

export function askRule(current?: string): Thenable<string | undefined> {
  return window.showInputBox({
    title: "Which rule?",
    prompt: "A rule string such as B36/S23, or a name such as HighLife or Seeds.",
    value: current,
    ignoreFocusOut: true,
  });
}
