// What outlasts a reload of this tab. Where the browser refuses storage, the link still holds the maze.

export function recalled<T>(key: string): T | null {
  try {
    return JSON.parse(sessionStorage.getItem(`hedgewalk.${key}`) ?? "null");
  } catch {
    return null;
  }
}

export function keep(key: string, value: unknown): void {
  try {
    // If the new value does not fit, the old one must not pass for it.
    sessionStorage.removeItem(`hedgewalk.${key}`);
    sessionStorage.setItem(`hedgewalk.${key}`, JSON.stringify(value));
  } catch {
    // Storage is full or forbidden.
  }
}

export function keepControls(): void {
  for (const control of document.querySelectorAll<HTMLInputElement>("[data-kept]")) {
    const key = control.id || control.name;
    const before = recalled<string | boolean>(key);
    if (typeof before === "boolean") control.checked = before;
    else if (control.type === "radio") control.checked ||= control.value === before;
    else control.value = before ?? control.value;
    control.addEventListener("change", () =>
      keep(key, control.type === "checkbox" ? control.checked : control.value),
    );
  }
}
