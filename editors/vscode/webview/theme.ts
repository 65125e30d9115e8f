/** The colour theme, as the server wants it. */
import type { Surface } from "../src/canvas/messages";

const GRID_OPACITY = 0.06;

/** A theme's colours come in any CSS notation and may be translucent, so each is painted and read back. */
export function themeColors(): Surface["colors"] {
  const style = getComputedStyle(document.documentElement);
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("the page cannot draw");
  const paint = (name: string, opacity: number): void => {
    context.globalAlpha = opacity;
    context.fillStyle = style.getPropertyValue(`--vscode-${name}`);
    context.fillRect(0, 0, 1, 1);
  };
  const resolve = (name: string, opacity = 1): string => {
    paint("editor-background", 1);
    paint(name, opacity);
    const channels = [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
  };
  return {
    background: resolve("editor-background"),
    live: resolve("life-liveCell"),
    born: resolve("life-bornCell"),
    grid: resolve("editor-foreground", GRID_OPACITY),
  };
}

export function onThemeChange(listener: () => void): void {
  new MutationObserver(listener).observe(document.documentElement, { attributeFilter: ["style"] });
}
