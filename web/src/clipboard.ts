// Copies a link to this page.

import { tellBriefly } from "./notice";

export async function copyLink(near: Element, link: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(new URL(`#${link}`, location.href).href);
  } catch {
    throw new Error("the browser refused to copy; the link is in its address bar");
  }
  tellBriefly(near, "the link is copied");
}
