// Reads the manual, in this repository or in an installed package.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Lexer, walkTokens, type Token } from "marked";

export function pagesIn(root: string) {
  const docs = readdirSync(join(root, "docs"), { recursive: true, encoding: "utf8" });
  const paths = ["README.md", ...docs.map((name) => `docs/${name}`)];
  return paths.filter((path) => path.endsWith(".md")).map((path) => join(root, path));
}

export function tokensOf(page: string) {
  const tokens: Token[] = [];
  walkTokens(Lexer.lex(readFileSync(page, "utf8")), (token) => void tokens.push(token));
  return tokens;
}

function anchorsOf(page: string) {
  const headings = tokensOf(page).flatMap((token) => (token.type === "heading" ? [token.text.toLowerCase()] : []));
  return headings.map((heading) => heading.replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

/** The relative links that lead to no file, or to no heading. */
export function brokenLinks(page: string) {
  const links = tokensOf(page).flatMap((token) =>
    token.type === "link" || token.type === "image" ? [token.href] : [],
  );
  const isBroken = (link: string) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && target.endsWith(".md") && !anchorsOf(target).includes(anchor));
  };
  return links.filter((link) => !/^\w+:/.test(link) && isBroken(link)).map((link) => `${page}: ${link}`);
}

/** What a block of TypeScript needs that `npm test` does not have. */
export function toolOf(code: string) {
  if (/from "@jest\/globals"|namespace jest\b/.test(code)) return "jest";
  if (code.includes('from "node:test"')) return "node:test";
  if (code.includes('from "cdk8s"')) return "cdk8s";
  return undefined;
}
