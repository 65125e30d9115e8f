/** A game's counts. The canvas's page uses this too, so it imports nothing. */

/** A count above 2^53 - 1 comes as a decimal string. */
export type Count = number | string;

export interface Status {
  generation: Count;
  population: Count;
  births: Count;
  deaths: Count;
  offscreen: Count;
  rule: string;
  message: string;
}

export function grouped(count: Count): string {
  return BigInt(count).toLocaleString("en");
}
