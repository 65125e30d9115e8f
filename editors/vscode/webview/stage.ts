/** The picture, and what the mouse and the keyboard's cursor do on it. */
import type { Picture, Pixel } from "../src/canvas/messages";
import { element, input, send, setText } from "./host";
import { onThemeChange, themeColors } from "./theme";

const LARGEST_PICTURE = 8192;
/** One notch of a wheel is about 100. A touchpad sends many small amounts. */
const WHEEL_PER_ZOOM = 60;
/** The cursor stays this many pixels inside the picture. */
const CURSOR_MARGIN = 16;

const BUTTONS = ["left", "middle", "right"] as const;
const MODIFIERS = ["shift", "ctrl", "alt", "meta"] as const;

export class Stage {
  readonly element = element("stage", HTMLElement);
  private readonly canvas = element("universe", HTMLCanvasElement);
  private readonly context = this.canvas.getContext("bitmaprenderer", { alpha: false });
  private readonly ring = element("cursor", HTMLElement);
  private cellSize = 1;
  private isEmpty = true;
  private cursor?: Pixel;
  private isDragging = false;
  private wheel = 0;
  private stamp?: string;

  constructor() {
    const announce = this.announce.bind(this);
    new ResizeObserver(announce).observe(this.element);
    onThemeChange(announce);
    this.element.addEventListener("pointerdown", this.press.bind(this));
    this.element.addEventListener("pointermove", this.dragTo.bind(this));
    this.element.addEventListener("lostpointercapture", () => {
      this.isDragging = false;
      input({ type: "release" });
      this.element.classList.remove("panning");
    });
    this.element.addEventListener("wheel", this.turn.bind(this), { passive: false });
    this.element.addEventListener("contextmenu", (event) => {
      event.preventDefault();
    });
  }

  paint(image: ImageBitmap, { cellSize, status }: Picture): void {
    if (this.canvas.width !== image.width) this.canvas.width = image.width;
    if (this.canvas.height !== image.height) this.canvas.height = image.height;
    this.context?.transferFromImageBitmap(image);
    this.cellSize = cellSize;
    this.isEmpty = status.population === 0;
    this.showHint();
  }

  /** The pattern goes where the user next clicks; in an empty universe, in the middle at once. */
  holdStamp(name?: string): void {
    this.stamp = name;
    if (name && this.isEmpty) this.touch(this.middle, true);
    this.showHint();
  }

  zoom(zoom: number): void {
    input({ type: "wheel", at: this.cursor ?? this.middle, notches: -zoom });
  }

  /** The first arrow shows the cursor. At the edge of the picture, the view moves instead. */
  moveCursor([dx, dy]: Pixel): void {
    const step = Math.max(1, this.cellSize);
    const [x, y] = this.cursor ?? this.middle;
    const next: Pixel = [x + dx * step, y + dy * step];
    const [width, height] = this.size;
    const inside = (place: number, length: number): boolean =>
      place >= CURSOR_MARGIN && place < length - CURSOR_MARGIN;
    if (inside(next[0], width) && inside(next[1], height)) this.showCursor(next);
    else
      input(
        { type: "press", at: next, button: "middle" },
        { type: "drag", at: [x, y] },
        { type: "release" },
      );
  }

  touchCursor(alive: boolean): void {
    const at = this.cursor ?? this.middle;
    this.showCursor(at);
    this.touch(at, alive);
  }

  private get size(): Pixel {
    const { clientWidth, clientHeight } = this.element;
    return [Math.min(clientWidth, LARGEST_PICTURE), Math.min(clientHeight, LARGEST_PICTURE)];
  }

  private get middle(): Pixel {
    const [width, height] = this.size;
    return [width >> 1, height >> 1];
  }

  private announce(): void {
    const [width, height] = this.size;
    this.showCursor();
    if (width > 0 && height > 0)
      send({ type: "surface", surface: { width, height, colors: themeColors() } });
  }

  private showCursor(at?: Pixel): void {
    this.cursor = at;
    this.ring.hidden = !at;
    if (at) this.ring.style.translate = `${at[0]}px ${at[1]}px`;
  }

  private showHint(): void {
    const empty = this.isEmpty ? "Draw with the mouse, or press s to stamp a pattern" : "";
    const hint = this.stamp
      ? `Click or press Enter to place ${this.stamp}. Escape cancels.`
      : empty;
    setText("hint", hint);
    element("hint", HTMLElement).toggleAttribute("hidden", !hint);
    this.element.classList.toggle("stamping", this.stamp !== undefined);
  }

  private touch(at: Pixel, alive: boolean): void {
    if (this.stamp && alive) {
      send({ type: "stamp", pattern: this.stamp, at });
      this.holdStamp();
    } else input({ type: "press", at, modifiers: alive ? [] : ["ctrl"] }, { type: "release" });
  }

  private pixel({ clientX, clientY }: MouseEvent): Pixel {
    const { left, top } = this.element.getBoundingClientRect();
    return [Math.floor(clientX - left), Math.floor(clientY - top)];
  }

  private press(event: PointerEvent): void {
    const at = this.pixel(event);
    const button = BUTTONS[event.button] ?? "right";
    const modifiers = MODIFIERS.filter((modifier) => event[`${modifier}Key`]);
    this.showCursor();
    if (this.stamp && button === "left" && modifiers.length === 0) {
      this.touch(at, true);
      return;
    }
    this.element.setPointerCapture(event.pointerId);
    this.element.classList.toggle("panning", event.shiftKey || button !== "left");
    this.isDragging = true;
    input({ type: "press", at, button, modifiers });
  }

  private dragTo(event: PointerEvent): void {
    if (this.isDragging) input({ type: "drag", at: this.pixel(event) });
  }

  private turn(event: WheelEvent): void {
    event.preventDefault();
    this.wheel += event.deltaY;
    if (Math.abs(this.wheel) < WHEEL_PER_ZOOM) return;
    input({ type: "wheel", at: this.pixel(event), notches: Math.sign(this.wheel) });
    this.wheel = 0;
  }
}
