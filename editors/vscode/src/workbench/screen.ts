/** The workbench's screen as terminal output, and a terminal's input as its keys. */
import type { WorkbenchState } from "../protocol.generated";

const CSI = "\x1b[";
/** The alternate screen, with no wrapping of long lines. */
export const SET_UP = `${CSI}?1049h${CSI}?7l`;
/** The status line and the message line. */
export const BOTTOM_ROWS = 2;

const ARROWS: Record<string, string> = { A: "k", B: "j", C: "l", D: "h" };

export interface Message {
  text: string;
  isError: boolean;
}

/** The terminal sends each key's sequence as one chunk, so a lone Escape is the Escape key. */
export function toKeys(input: string): string {
  return (
    input
      // eslint-disable-next-line no-control-regex -- these are escape sequences
      .replace(/\x1b(?:\[[\d;]*|O)([A-Z~])/g, (_, last: string) => ARROWS[last] ?? "")
      .replace(/\r\n?/g, "\n")
  );
}

/** Names and messages may come from a file, and must not steer the terminal. */
function plain(text: string, width: number): string {
  return text.replace(/\p{Cc}/gu, " ").slice(0, width);
}

function styled(style: string, text: string): string {
  return `${CSI}${style}m${text}${CSI}m`;
}

function colored(row: string): string {
  return row.replace(/O+|#+|[^O# ]+/g, (run) =>
    styled({ O: "36", "#": "1;33" }[run.charAt(0)] ?? "2", run),
  );
}

export function paint(
  rows: string[],
  { cursor, statusLine }: WorkbenchState,
  message: Message,
  { width, height }: { width: number; height: number },
): string {
  const lines = Array.from({ length: height }, (_, row) => colored(plain(rows[row] ?? "", width)));
  lines.push(
    styled("7", plain(statusLine, width).padEnd(width)),
    styled(message.isError ? "31" : "0", plain(message.text, width)),
  );
  const drawn = lines.map((line, row) => `${CSI}${row + 1}H${CSI}2K${line}`).join("");
  return `${drawn}${CSI}${cursor.row + 1};${cursor.column + 1}H`;
}
