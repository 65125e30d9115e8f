/** The canvas's page uses this too, so it imports only types. */
import type { Count } from "./protocol.generated";

export function grouped(count: Count): string {
  return BigInt(count).toLocaleString("en");
}
