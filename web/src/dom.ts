// Finding and making elements. Text is only ever set as text.

export function element<T extends Element>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page lacks its ${id}`);
}

export const part = (id: string): HTMLElement => element(id, HTMLElement);
export const button = (id: string): HTMLButtonElement => element(id, HTMLButtonElement);
export const input = (id: string): HTMLInputElement => element(id, HTMLInputElement);
export const select = (id: string): HTMLSelectElement => element(id, HTMLSelectElement);

type Attributes = Record<string, string | number>;

function filled<T extends Element>(
  made: T,
  attributes: Attributes,
  children: (Node | string)[],
): T {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(
  tag: keyof SVGElementTagNameMap,
  attributes: Attributes,
  ...children: (Node | string)[]
): SVGElement {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export const row = (label: string, ...cells: HTMLElement[]): HTMLElement =>
  html("tr", {}, html("th", { scope: "row" }, label), ...cells);

/** The value of the chosen radio button of this name. */
export const chosen = (name: string): string =>
  document.querySelector<HTMLInputElement>(`[name=${name}]:checked`)?.value ?? "";

export function whenChosen(name: string, act: () => void): void {
  for (const radio of document.getElementsByName(name)) radio.addEventListener("change", act);
}

/** An element that is busy is faint: what it shows is not of the current maze. */
export function setBusy(target: Element, isBusy: boolean): void {
  target.setAttribute("aria-busy", String(isBusy));
}

/** Gives a signal for each piece of work, and calls the piece before it off. */
export function newest(): () => AbortSignal {
  let current = new AbortController();
  return () => {
    current.abort();
    current = new AbortController();
    return current.signal;
  };
}
