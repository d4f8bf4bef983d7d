// A worker that answers requests in turn. Work that is no longer wanted is stopped by ending it.

import address from "../bindings/engine_bg.wasm?url";
import type { Asks, Job, Reply } from "./protocol";

/** Unwanted work may take this many more milliseconds, which is cheaper than a new worker. */
const GRACE = 60;

const NOT_LOADED = "the solver could not be loaded, but your maze is safe; check the connection";
const CRASHED =
  "the solver broke down, perhaps for want of memory, but your maze is safe; if that happens again, " +
  "try a smaller one, or the command line";

/** The solver did not load, or crashed. The next request starts it anew. */
export class Breakdown extends Error {}

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  try {
    // Not `compileStreaming`, which fails on hosts that do not know the file's type.
    return await WebAssembly.compile(await (await fetch(address)).arrayBuffer());
  } catch {
    compiled = undefined;
    throw new Breakdown(NOT_LOADED);
  }
}

type Options = {
  signal?: AbortSignal;
  name?: string;
  bytes?: Uint8Array;
  warn?: (warnings: string[]) => void;
  /** Is told the share of the work that is done, by requests that can tell. */
  advance?: (share: number) => void;
};

export class Lane {
  private worker: Worker | undefined;
  private last: Promise<unknown> = Promise.resolve();

  /** Throws the library's message, or the signal's reason once that has aborted. */
  async ask<Name extends keyof Asks>(
    ask: Name,
    request: Asks[Name][0],
    options: Options = {},
  ): Promise<Asks[Name][1]> {
    const { signal, name = "", bytes = new Uint8Array(), warn } = options;
    const turn = this.last.then(async () => {
      compiled ??= compile();
      const job = {
        module: await compiled,
        request: JSON.stringify({ ask, ...request }),
        name,
        bytes,
      };
      signal?.throwIfAborted();
      return this.run<Asks[Name][1]>(job, options);
    });
    this.last = turn.catch(() => undefined);
    const { found, fault, warnings } = await turn.finally(() => signal?.throwIfAborted());
    if (found === null) throw new Error(fault ?? "");
    warn?.(warnings);
    return found;
  }

  private run<Found>(job: Job, { signal, advance }: Options): Promise<Reply<Found>> {
    this.worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const worker = this.worker;
    let timer: number | undefined;
    let hurry: () => void;
    const reply = new Promise<Reply<Found>>((resolve, reject) => {
      const end = (reason: unknown) => {
        worker.terminate();
        this.worker = undefined;
        reject(reason);
      };
      hurry = () => {
        timer = setTimeout(() => end(signal?.reason), GRACE);
      };
      signal?.addEventListener("abort", hurry);
      worker.onmessage = ({ data }) => (typeof data === "number" ? advance?.(data) : resolve(data));
      worker.onerror = (event) => {
        event.preventDefault();
        end(new Breakdown(event.message ? CRASHED : NOT_LOADED));
      };
      worker.postMessage(job);
    });
    return reply.finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", hurry);
    });
  }
}
