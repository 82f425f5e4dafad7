import { printable } from "../escape";
import { COLORS } from "./styles";

export type Attributes = Readonly<Record<string, string | number | false | undefined>>;

const LONGEST_TOOLTIP = 300;

function escaped(text: string): string {
  return printable(text).replace(/[&<>"]/g, (found) => `&#${found.charCodeAt(0)};`);
}

/** `content` is markup. Words get in only through `text` and `tooltip`, which escape them. */
export function element(name: string, attributes: Attributes, content = ""): string {
  const written = Object.entries(attributes).map(([key, value]) => {
    if (value === undefined || value === false) return "";
    return ` ${key}="${typeof value === "number" ? Math.round(value * 100) / 100 : escaped(value)}"`;
  });
  return `<${name}${written.join("")}${content ? `>${content}</${name}>` : "/>"}`;
}

/** Keeps both ends: a pod's name is told from its siblings' by its last letters. */
export function shortened(words: string, most: number): string {
  const letters = [...printable(words)];
  if (letters.length <= most) return letters.join("");
  const tail = Math.floor(most / 3);
  return [...letters.slice(0, most - tail - 1), "…", ...letters.slice(-tail)].join("");
}

export function tooltip(words: string): string {
  return element("title", {}, escaped(shortened(words, LONGEST_TOOLTIP)));
}

export function text(words: string, x: number, y: number, attributes: Attributes = {}, title?: string): string {
  return element("text", { x, y, fill: COLORS.ink, ...attributes }, escaped(words) + (title ? tooltip(title) : ""));
}

/** A generous estimate: the viewer chooses the font. */
export function widthOf(words: string, fontSize: number): number {
  const ems = (letter: string): number => (/[ ,./:fijlrt-]/.test(letter) ? 0.36 : /[a-z\d]/.test(letter) ? 0.6 : 0.75);
  return [...words].reduce((sum, letter) => sum + ems(letter), 0) * fontSize;
}
