import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import rpc from "vscode-jsonrpc/node.js";
import { CanvasPage } from "../support/canvas.mjs";
import { becomes } from "../support/editor.mjs";
import { seeded, SOURCE } from "../support/texts.mjs";

/** ROUNDS sets how many games are mashed in each configuration. */
const ROUNDS = Number(process.env.ROUNDS ?? 2);
const random = seeded(Number(process.env.SEED ?? 1983));
const PLAYING_KEYS = ["y", "y", "y", "Space", "b", "p", "+", "-", "1", "Backspace", "l"];
const LATE_KEYS = [
  ...PLAYING_KEYS,
  "q",
  "q",
  "Escape",
  "n",
  "e",
  "r",
  "c",
  "w",
  "g",
  "Shift+Slash",
  "Shift+K",
];

/** The manifest's names for keys and commands, where they are not the table's. */
const KEY_NAMES = {
  "shift+=": "+",
  numpad_add: "+",
  numpad_subtract: "-",
  "shift+k": "K",
  "shift+/": "?",
};
const ACTION_NAMES = {
  restore: "quit",
  openCanvas: "canvas",
  openWorkbench: "workbench",
  nextLook: "look",
};

async function tableOfActions(env) {
  const server = spawn(process.env.LIFE_LS, ["serve"], { env });
  const connection = rpc.createMessageConnection(server.stdout, server.stdin);
  connection.listen();
  try {
    await connection.sendRequest("initialize", { capabilities: {} });
    return await connection.sendRequest("life/actions", { dialect: "vscode", surface: "text" });
  } finally {
    connection.dispose();
    server.kill();
  }
}

export default function keys(editor) {
  async function mash(choices, count) {
    for (let press = 0; press < count; press++) {
      await editor.press(choices[Math.floor(random() * choices.length)]);
      await sleep(random() ** 3 * 60);
    }
  }

  async function isUntouched(name) {
    await editor.isBackIn(name);
    assert.equal(await editor.text(), SOURCE);
    assert.equal(await editor.isDirty(), false);
    assert.equal(editor.disk(name), SOURCE);
  }

  it("binds the keys of the daemon's table, and no others", async () => {
    const manifest = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url)));
    const bound = manifest.contributes.keybindings
      .filter(({ when }) => when.includes("promptingPaths"))
      .map(({ key, command, args }) => {
        const name = KEY_NAMES[key] ?? key.replace(/^.(?=.)/, (first) => first.toUpperCase());
        const action = args === "Backspace" ? "deleteDigit" : command.replace("life-ls.", "");
        return `${name} ${ACTION_NAMES[action] ?? action}`;
      });
    const table = await tableOfActions(editor.server.env);
    const expected = table.flatMap(({ action, keys }) => keys.map((key) => `${key} ${action}`));
    assert.deepEqual(new Set(bound), new Set(expected));
  });

  for (const name of ["mashed.c", "mashed.css", "mashed.less", "mashed.log"]) {
    it(`types no key into ${name}, from before the game until after it`, async () => {
      // Late keys then meet the rewind too.
      editor.configure({ "workbench.reduceMotion": "off" });
      await editor.open(name, SOURCE);
      for (let round = 0; round < ROUNDS; round++) {
        await (round % 2 === 0 ? editor.select(3, 8) : editor.press("Control+Home"));
        await (round % 2 === 0 ? editor.fromPalette("Life: Start") : editor.command("Life: Start"));
        await mash(PLAYING_KEYS, 25);
        await becomes(() => editor.counts(), /Generation/);
        await editor.press("q");
        await mash(LATE_KEYS, 25);
        await isUntouched(name);
      }
    });
  }

  it("ignores a late key for as long as it would replace the selection", async () => {
    await editor.open("late.css", SOURCE);
    await editor.select(3, 8);
    await editor.start();
    await editor.press("q");
    await editor.isBackIn("late.css");
    await sleep(2500);
    await editor.press("q", "y");
    await becomes(() => editor.read(".statusbar"), /Life is over/);
    await isUntouched("late.css");
  });

  /** Plays, quits, and waits as a person does to see the text again. */
  async function playAndQuit(name) {
    await editor.start();
    await editor.press("y", "q");
    await becomes(() => editor.tab(), name);
    await sleep(1000);
  }

  it("loses no letter of the work that follows a game", async () => {
    await editor.open("work.txt", SOURCE);
    await playAndQuit("work.txt");
    await editor.keyboard.type("well begun, really ", { delay: 30 });
    await editor.shows(`well begun, really ${SOURCE}`);

    await editor.select(3, 8);
    await playAndQuit("work.txt");
    await editor.press("Control+Home");
    await editor.keyboard.type("Typing 12 green eels ");
    await editor.shows(`Typing 12 green eels well begun, really ${SOURCE}`);
  });

  it("does not take late keys for the start of that work", async () => {
    await editor.open("slips.txt", SOURCE);
    await editor.start();
    await editor.press("q", "y", "b", "q", "q");
    await editor.isBackIn("slips.txt");
    await editor.keyboard.type("x = 1;", { delay: 30 });
    await editor.shows(`x = 1;${SOURCE}`);
  });

  it("types no key into the text behind a canvas that closes", async () => {
    await editor.open("behind.c", SOURCE);
    await (await CanvasPage.open(editor)).focused();
    await mash(["q"], 30);
    await isUntouched("behind.c");
  });
}
