import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { becomes, eventually } from "../support/editor.mjs";
import { BLINKER, LYING, seeded, SOURCE, startBlinker } from "../support/texts.mjs";

/** KILLS sets how many times the daemon is killed; the editor is killed a fifth as often. */
const KILLS = Number(process.env.KILLS ?? 5);
const random = seeded(Number(process.env.SEED ?? 1983));

export default function faults(editor) {
  const { server } = editor;

  /** Types text that only the buffer has, starts a game, and lets it reach a random moment. */
  async function playAWhile(unsaved, longest) {
    await editor.press("Control+Home");
    await editor.keyboard.type(unsaved);
    await editor.start();
    const moves = [["p"], ["+", "+", "p"], ["y", "y", "y"], ["y", "n"], ["y", "b"]];
    await editor.press(...moves[Math.floor(random() * moves.length)]);
    await sleep(random() * longest);
  }

  it("gives the text back by itself when the daemon is killed at a random moment", async () => {
    await editor.open("daemon.txt", SOURCE);
    for (let round = 1; round <= KILLS; round++) {
      await playAWhile("#", 500);
      server.signalDaemons("SIGKILL");
      await editor.shows("#".repeat(round) + SOURCE);
      await becomes(() => editor.prompt(), "");
    }
    assert.match(await editor.notices(), /Your text is back/);
  });

  it("saves and restores the text while the daemon hangs", async () => {
    await startBlinker(editor, "hung.txt");
    server.signalDaemons("SIGSTOP");
    await editor.press("y", "Control+Home", "x", "Control+s");
    await becomes(() => editor.disk("hung.txt"), `x${BLINKER}`);
    await editor.command("Life: Restart Server");
    await becomes(() => editor.prompt(), "");
    await editor.select(1, 3);
    await editor.start();
    await editor.shows(`x${LYING}`);
  });

  it("puts back or offers the text when the editor is killed at a random moment", async () => {
    for (let round = 0; round < KILLS / 5; round++) {
      const name = `editor${round}.txt`;
      await editor.open(name, SOURCE);
      await playAWhile("unsaved ", 3000);
      await server.kill();
      await editor.page.close();
      const recover = [
        process.env.LIFE_LS,
        ["recover", editor.path(name)],
        { env: server.env, encoding: "utf8" },
      ];
      assert.equal(execFileSync(...recover), `unsaved ${SOURCE}`);
      assert.equal(editor.disk(name), SOURCE);

      await server.start();
      await editor.openWindow();
      await editor.open(name);
      const offer = editor.page.getByRole("button", { name: "Recover Text", exact: true });
      await eventually(async () => {
        if (await offer.isVisible()) await offer.click();
        assert.equal(await editor.text(), `unsaved ${SOURCE}`);
      });
      await editor.reset();
    }
  });
}
