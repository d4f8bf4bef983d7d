// Messages and counts, as a reader expects them.

/** The library's messages are clauses. */
export function sentence(message: unknown): string {
  const text = message instanceof Error ? message.message : String(message);
  // A message may begin with a file's name, whose letters must stay.
  return `${text.replace(/^[a-z](?=[a-z]* )(?![^;]*\.\w+(, line \d+)?: )/, (first) => first.toUpperCase())}.`;
}

export const grouped = (count: number): string => count.toLocaleString("en");

/** As in "1 step" and "2,000 steps". A figure that the library has worded stays as it is. */
export function counted(count: number | string, noun: string): string {
  const figure = typeof count === "number" ? grouped(count) : count;
  return `${figure} ${noun}${figure === "1" ? "" : "s"}`;
}
