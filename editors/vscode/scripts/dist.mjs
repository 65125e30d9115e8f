/** Packs the VSIX: `node scripts/dist.mjs --binary PATH --out FOLDER [--target linux-x64]`. */
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { pack } from "./pack.mjs";

const text = { type: "string" };
const { values } = parseArgs({ options: { binary: text, out: text, target: text } });
if (!values.binary || !values.out) {
  console.error("usage: dist.mjs --binary PATH --out FOLDER [--target linux-x64]");
  process.exit(2);
}
console.log(await pack(resolve(values.binary), resolve(values.out), values.target || undefined));
