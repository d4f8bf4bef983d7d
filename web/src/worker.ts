// Runs the library. An exception here reaches the page as the worker's error.

import { answer, initSync } from "../bindings/engine";
import type { Job } from "./protocol";

/** The least time between two reports of progress, in milliseconds. */
const PAUSE = 100;

let reported = 0;

/** The library calls this by its name. */
function reportProgress(share: number): void {
  if (performance.now() < reported + PAUSE) return;
  reported = performance.now();
  postMessage(share);
}

Object.assign(globalThis, { reportProgress });
addEventListener("message", ({ data }: MessageEvent<Job>) => {
  initSync({ module: data.module });
  postMessage(JSON.parse(answer(data.request, data.name, data.bytes)));
});
