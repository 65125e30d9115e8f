/** Texts that the suites play on. */

const TIDY = {
  "editor.formatOnSave": true,
  "editor.wordWrap": "on",
  "files.trimTrailingWhitespace": true,
  "files.insertFinalNewline": true,
};

/** What no test looks at, and takes time to draw. */
const SPARE = {
  "breadcrumbs.enabled": false,
  "explorer.autoReveal": false,
  "window.commandCenter": false,
  "workbench.activityBar.location": "hidden",
  "workbench.iconTheme": null,
  "workbench.layoutControl.enabled": false,
  "workbench.localHistory.enabled": false,
};

/** A file's extension chooses its configuration, so that one editor serves for all. */
export const SETTINGS = {
  ...SPARE,
  "[css]": { ...TIDY, "files.autoSave": "afterDelay" },
  "[less]": TIDY,
  "[log]": { "life-ls.playIn": "file" },
  "[ini]": { "life-ls.playIn": "file", "files.autoSave": "afterDelay" },
  "[yaml]": { "life-ls.playIn": "file", ...TIDY },
  "files.readonlyInclude": { "**/locked.*": true },
};

export const CONFIGURATIONS = {
  c: "a bare editor",
  css: "auto save, format and trim on save, and word wrap",
  less: "format and trim on save, and word wrap",
};

/** Lines 1 to 3 hold a blinker. */
export const BLINKER = "above\n\n abc\n\nbelow\n";
export const LYING = "above\n\n ***\n\nbelow\n";
export const STANDING = "above\n  *\n  *\n  *\nbelow\n";

/** Opens BLINKER under this name, and starts a game on its middle lines. */
export async function startBlinker(editor, name) {
  await editor.open(name, BLINKER);
  await editor.select(1, 3);
  await editor.start();
  await editor.shows(LYING);
}

/** Numbers from 0 to 1, the same for the same seed. */
export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export function soup(width, height, live, dead) {
  const random = seeded(1);
  const row = () => Array.from({ length: width }, () => (random() < 0.4 ? live : dead)).join("");
  return Array.from({ length: height }, row);
}

/** Tokens of every class at random, as thick as a soup: the most colour that a window can have. */
export function tokenSoup(width, height) {
  const random = seeded(1);
  const tokens = ["if", "42", '"s"', "f()", "let", "x", "/**/", "u8", "+"];
  const token = () => tokens[Math.floor(random() * tokens.length)] + " ".repeat(1 + random() * 5);
  const row = (text = "") =>
    text.length > width - 5
      ? text.padEnd(width - 1) + "x"
      : row(text + token().slice(0, width - 1 - text.length));
  return Array.from({ length: height }, () => row());
}

export const SOURCE = `/* The greatest common divisor, by Euclid's method. */
#include <stdio.h>

static unsigned gcd(unsigned a, unsigned b) {
    while (b != 0) {
        unsigned rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

int main(void) {
    for (unsigned n = 1; n <= 12; n++) {
        printf("gcd(%u, 360) = %u\\n", n * n, gcd(n * n, 360));
    }
    puts("naïve café");
    return 0;
}
`;
