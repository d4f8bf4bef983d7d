// Doing what the user asks, and saying what came of it.

import { button, html, part } from "./dom";
import { Breakdown } from "./lane";
import { sentence } from "./words";

/** How long a mere confirmation stays, in milliseconds. */
const BRIEFLY = 5000;

let timer: number | undefined;

export function hush(): void {
  clearTimeout(timer);
  part("notice").hidden = true;
}

/** The notice takes room of its own in the card of `near`, so it covers nothing. */
export function tell(near: Element, ...messages: unknown[]): void {
  hush();
  if (messages.length === 0) return;
  const [notice, card] = [part("notice"), near.closest(".card")];
  // Above the board, its coming and going would move the plan.
  (card?.querySelector("#board") ?? card?.lastElementChild)?.after(notice);
  notice.hidden = false;
  part("notice-text").textContent = messages.map(sentence).join("\n");
  notice.scrollIntoView({ block: "nearest" });
}

export function tellBriefly(near: Element, message: string): void {
  tell(near, message);
  timer = setTimeout(hush, BRIEFLY);
}

/** Does some work, and shows what goes wrong. Being called off is not wrong. */
export async function attempt(work: () => unknown, show: (fault: unknown) => void): Promise<void> {
  try {
    await work();
  } catch (fault) {
    if (!(fault instanceof DOMException && fault.name === "AbortError")) show(fault);
  }
}

/** Does what the user asked of a control. That outdates the notice. */
export function act(near: Element, work: () => unknown): Promise<void> {
  hush();
  return attempt(work, (fault) => tell(near, fault));
}

export function onClick(id: string, work: () => unknown): void {
  button(id).addEventListener("click", () => act(part(id), work));
}

export function onSubmit(id: string, work: () => unknown): void {
  part(id).addEventListener("submit", (event) => {
    event.preventDefault();
    act(part(id), work);
  });
}

export function offer(label: string, work: () => unknown): HTMLElement {
  const made = html("button", { type: "button" }, label);
  made.addEventListener("click", () => work());
  return made;
}

/** What stands in place of an answer. Only a breakdown may go otherwise the next time. */
export function failure(fault: unknown, retry: () => unknown): (Element | string)[] {
  return [sentence(fault), ...(fault instanceof Breakdown ? [" ", offer("Try again", retry)] : [])];
}
