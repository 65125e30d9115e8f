import { setTimeout as sleep } from "node:timers/promises";

/** The outcome of `work`, or an error once the server has had `milliseconds` to answer. */
export async function within<T>(milliseconds: number, work: Promise<T>): Promise<T> {
  const timer = new AbortController();
  const late = sleep(milliseconds, undefined, { signal: timer.signal }).then(() => {
    throw new Error("The server does not answer. Try Life: Restart Server.");
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    timer.abort();
  }
}

/** Runs asynchronous jobs one after another. A job that fails does not stop the next. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  add<T>(job: () => Promise<T>): Promise<T> {
    const result = this.last.then(job);
    this.last = result.catch(() => undefined);
    return result;
  }

  /** Settles once the jobs added so far have. */
  async drained(): Promise<void> {
    await this.last;
  }
}
