// Long work shows in the header, which stays in view: how far it is, and a way to stop it.

import { button, element, part } from "./dom";

/** Work that ends within so many milliseconds is not shown. */
const UNNOTICED = 250;

/** That of the latest work, until it ends. */
let stopper: (() => void) | undefined;

export function setUpWork(): void {
  button("stop").addEventListener("click", () => stopper?.());
  addEventListener("keydown", ({ key }) => key === "Escape" && stopper?.());
}

/** `work` is given a function that takes the share that is done. */
export async function working(
  label: string,
  stop: () => void,
  work: (advance: (share: number) => void) => Promise<void>,
): Promise<void> {
  const [bar, progress] = [part("work"), element("progress", HTMLProgressElement)];
  const [own, starter] = [() => stop(), document.activeElement];
  const timer = setTimeout(() => stopper === own && bar.removeAttribute("hidden"), UNNOTICED);
  stopper = own;
  part("work-label").textContent = label;
  progress.removeAttribute("value");
  try {
    await work((share) => stopper === own && progress.setAttribute("value", String(share)));
  } finally {
    clearTimeout(timer);
    if (stopper === own) {
      if (bar.contains(document.activeElement) && starter instanceof HTMLElement)
        starter.focus({ preventScroll: true });
      [stopper, bar.hidden] = [undefined, true];
    }
  }
}
