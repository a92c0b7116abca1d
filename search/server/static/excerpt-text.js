// Renders an answer's text. Documentation is untrusted, so it only ever enters the page as text nodes.
//
// The text is not general Markdown: each line is a paragraph, an item or a row, with no blank line between.

import { element } from "./elements.js";

const FENCE = /^(`{3,})([^`]*)$/;
const HEADING = /^#{1,6} /;
const ROW = /^\|.*\|$/;
const RULE = /^\|(?: ?:?-+:? ?\|)+$/;
const ITEM = /^( *)(-|\d+\.) (.*)$/;
const GAP = /^…(?: \((.*)\))?$/;
const CALLOUT = /^(?:Warning|Caution|Danger|Important|Deprecated)\b[^:]{0,30}:/;
// On the card of an operation or an error: a labelled fact, and a parameter with its place and type.
const FACT = /^([A-Z][a-z]+(?: [a-z]+){0,2}:|Returns \w{3}\b)(.*)$/;
const PARAMETER = /^([^\s`*]+)( \(.*)$/;
const SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)|\*\*(?=\S)(.+?)(?<=\S)\*\*/g;

/** A function from text to nodes, with these words marked. */
export function marker(words) {
  const letter = "[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\d]";
  const choices = words.map((word) => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return word.codePointAt(0) >= 0x3000 ? literal : `(?<!${letter})${literal}(?!${letter})`;
  });
  const pattern = new RegExp(`(${choices.join("|") || "(?!)"})`, "u");
  return (text) => text.split(pattern).map((part, at) => (at % 2 ? element("mark", "", part) : part));
}

export function inline(text, mark) {
  const nodes = [];
  let end = 0;
  for (const { 0: whole, 2: code, 3: strong, index } of text.matchAll(SPAN)) {
    nodes.push(...mark(text.slice(end, index)));
    nodes.push(code ? element("code", "", ...mark(code)) : element("strong", "", ...inline(strong, mark)));
    end = index + whole.length;
  }
  return [...nodes, ...mark(text.slice(end))];
}

export function rendered(text, mark, kind) {
  const isCard = kind === "operation" || kind === "error";
  const lines = text.split("\n");
  const take = (holds) => {
    const end = lines.findIndex((line, at) => !holds(line, at));
    return lines.splice(0, end < 0 ? lines.length : end);
  };
  const blocks = [];
  while (lines.length) {
    const [, fence, language] = FENCE.exec(lines[0]) ?? [];
    if (fence) {
      lines.shift();
      blocks.push(sample(take((line) => line !== fence), language, mark));
      lines.shift();
    } else if (ROW.test(lines[0])) {
      // A gap between rows belongs to the table, and a new header starts another.
      const isRow = (at) => ROW.test(lines[at] ?? "") && !(at > 0 && RULE.test(lines[at + 1] ?? ""));
      blocks.push(table(take((line, at) => isRow(at) || (GAP.test(line) && isRow(at + 1))), mark));
    } else if (ITEM.test(lines[0])) {
      blocks.push(element("ul", "", ...take((line) => ITEM.test(line)).map((line) => item(line, mark, isCard))));
    } else if (lines[0].trim()) {
      blocks.push(paragraph(lines.shift(), mark, isCard));
    } else {
      lines.shift();
    }
  }
  for (const block of blocks) block.dir ||= "auto";
  return element("div", isCard ? "prose card" : "prose", ...blocks);
}

function paragraph(line, mark, isCard) {
  if (GAP.test(line)) return gap(line);
  if (HEADING.test(line)) return element("h4", "", ...inline(line.replace(HEADING, ""), mark));
  if (CALLOUT.test(line)) return element("p", "callout", ...inline(line, mark));
  const [, label, fact] = (isCard && FACT.exec(line)) || [];
  if (!label) return element("p", "", ...inline(line, mark));
  const value = label === "Example:" && fact ? [" ", element("code", "", ...mark(fact.trim()))] : inline(fact, mark);
  return element("p", "", element("span", "label", ...mark(label)), ...value);
}

function gap(line) {
  return Object.assign(element("p", "gap", line), { title: "Text left out" });
}

function item(line, mark, isCard) {
  const [, indent, bullet, text] = ITEM.exec(line);
  const [, name, rest] = (isCard && PARAMETER.exec(text)) || [];
  const node = element("li", "", ...(name ? [element("code", "", ...mark(name)), ...inline(rest, mark)] : inline(text, mark)));
  // Each item keeps its own number, because the steps before it may be left out.
  node.style.listStyleType = bullet === "-" ? "disc" : `"${bullet} "`;
  node.style.marginInlineStart = `${indent.length * 0.6}rem`;
  return node;
}

function sample(lines, language, mark) {
  const node = element("pre", "", element("code", "", ...mark(lines.join("\n"))));
  node.dataset.language = language.trim();
  node.dir = "ltr";
  return node;
}

function table(lines, mark) {
  const hasHeader = RULE.test(lines[1] ?? "");
  const row = (line, tag) => {
    if (GAP.test(line)) return element("tr", "", Object.assign(element("td", "", gap(line)), { colSpan: 99 }));
    const cells = line.slice(1, -1).split(/(?<!\\)\|/);
    return element("tr", "", ...cells.map((cell) => element(tag, "", ...inline(cell.trim().replaceAll("\\|", "|"), mark))));
  };
  const head = hasHeader ? [element("thead", "", row(lines[0], "th"))] : [];
  const body = element("tbody", "", ...lines.slice(hasHeader ? 2 : 0).map((line) => row(line, "td")));
  return element("div", "scrolling", element("table", "", ...head, body));
}
