const RATES = [1, 2, 5, 10, 20, 30, 60];
const MAX_DOUBLINGS = 40;

/** How fast a game plays. Past the highest frame rate, each notch doubles the generations in a frame. */
export class Speed {
  private notch: number;

  constructor(framesPerSecond: 20 | 30) {
    this.notch = RATES.indexOf(framesPerSecond);
  }

  get framesPerSecond(): number {
    return RATES[this.notch] ?? Math.max(...RATES);
  }

  get generations(): number {
    return 2 ** Math.max(0, this.notch - (RATES.length - 1));
  }

  get label(): string {
    return this.generations > 1
      ? `${this.generations.toLocaleString("en")} gen/frame`
      : `${this.framesPerSecond} gen/s`;
  }

  change(notches: number): void {
    this.notch = Math.min(Math.max(this.notch + notches, 0), RATES.length - 1 + MAX_DOUBLINGS);
  }
}
