// Shows an answer: where its tokens went, its excerpts, why each is there, and the text after it.

import { element, inline, marker, rendered } from "./excerpt-text.js";

export const byId = (id) => document.getElementById(id);
export const figure = (number) => number.toLocaleString("en");
export const KINDS = { resource: "Guide", operation: "Operation", error: "Error" };

const SPENDING = { text: "Text", titles: "Titles", links: "Links", notice: "Notices and hints", unused: "Unused" };
const SIGNALS = {
  passage: "Words in the passage",
  page: "Words on the page",
  same_api: "The API as a whole",
  heading: "Its heading or name",
  parent_headings: "The headings above it",
  page_title: "The page's title",
  keywords: "The page's keywords",
  path: "The page's path",
  link_sentences: "Sentences that link to it",
  sentence: "Its best sentence",
  opening: "Opens a matching section",
  under_heading: "Follows a matching heading",
  quotation: "The quoted phrase",
  asked_sample: "A sample in that language",
  links_to_page: "Links to its page",
  late_on_page: "Its place on the page",
  substance: "Its length",
  source_weight: "Its source's weight",
  spelled_name: "The query spells its name",
  exact_heading: "The query is its heading",
  query_language: "In the query's language",
  named_product: "The query names its product",
  release_notes: "Release notes",
  asked_error: "An error, and the query reports one",
  unasked_error: "An error, and none was asked for",
  unexplained_code: "Code, where no language was asked for",
  bare_link: "Only a link",
};

/** `read(url, source, cursor)` resolves to a part of `documentation_read`. */
export function showAnswer(answer, read) {
  const mark = marker(answer.matches);
  const spent = Object.entries({ ...answer.spent, unused: answer.budget - answer.tokens });
  byId("bar").replaceChildren(...spent.map(([name, tokens]) => segment(name, tokens)));
  byId("legend").replaceChildren(
    ...spent.filter(([, tokens]) => tokens).map(([name, tokens]) => element("li", name, `${SPENDING[name]} ${figure(tokens)}`)),
  );
  byId("notice").textContent = answer.caveat;
  byId("excerpts").replaceChildren(...answer.excerpts.map((excerpt) => card(excerpt, mark, read)));
  byId("more").replaceChildren(...leads(answer.more, mark, read));
  byId("hint").textContent = answer.hint;
  byId("exact").textContent = answer.text;
  byId("next").hidden = !answer.cursor;
}

function segment(className, size) {
  const node = element("span", className);
  node.style.flexGrow = size;
  return node;
}

function link(url) {
  if (!/^https?:\/\//i.test(url)) return element("span", "source", url);
  return Object.assign(element("a", "source", url), { href: url, rel: "noopener noreferrer", target: "_blank" });
}

/** A button, and the panel that it opens and closes. `fill` runs each time that it opens. */
function disclosure(label, className, fill) {
  const button = element("button", "quiet", label);
  const panel = Object.assign(element("div", `panel ${className}`), { hidden: true });
  button.ariaExpanded = false;
  button.addEventListener("click", () => {
    panel.hidden = !panel.hidden;
    button.ariaExpanded = !panel.hidden;
    if (!panel.hidden) fill(panel);
  });
  return [button, panel];
}

function card(excerpt, mark, read) {
  const [readOn, reading] = reader(excerpt, mark, read);
  const [why, reasons] = disclosure("Why this rank", "reasons", (panel) => explain(panel, excerpt));
  return element(
    "article",
    "",
    element("span", `kind ${excerpt.kind}`, KINDS[excerpt.kind]),
    element("h3", "", ...inline(excerpt.title, mark)),
    link(excerpt.url),
    rendered(excerpt.text, mark, excerpt.kind),
    element("footer", "", readOn, why, element("span", "cost", `${figure(excerpt.tokens)} tokens`)),
    reasons,
    reading,
  );
}

function leads(more, mark, read) {
  const items = more.map((lead) => {
    const [readOn, reading] = reader(lead, mark, read);
    return element("li", "", readOn, element("strong", "", ...inline(lead.title, mark)), link(lead.url), reading);
  });
  const heading = element("h2", "", "More ", element("span", "", "Good matches that did not fit"));
  return items.length ? [heading, element("ul", "", ...items)] : [];
}

function explain(panel, { relevance, isNamed, evidence, priors }) {
  const percent = (share) => `${Math.round(100 * share)}%`;
  const row = (name, bar, value) => [element("span", "", SIGNALS[name] ?? name.replaceAll("_", " ")), bar, element("b", "", value)];
  const shares = Object.entries(evidence)
    .filter(([, share]) => share >= 0.005)
    .sort(([, one], [, other]) => other - one)
    .flatMap(([name, share]) => row(name, element("span", "share", segment("text", share), segment("unused", 1 - share)), percent(share)));
  const factors = Object.entries(priors).flatMap(([name, factor]) =>
    row(name, element("span", "", factor > 1 ? "raises it" : "lowers it"), `×${factor.toFixed(2)}`),
  );
  const standing = relevance < 1 ? `It scores ${percent(relevance)} of the best match.` : "No match scores higher.";
  panel.replaceChildren(
    element("p", "caption", isNamed ? "The query names it outright, which outranks any score." : standing),
    element("div", "signals", ...shares, ...factors),
    element("p", "caption", "Each bar is a share of its score. Sections of one page stay together, in reading order."),
  );
}

function reader({ url, source, kind, text: shown }, mark, read) {
  async function addPart(panel, cursor) {
    const place = element("div", "", element("p", "caption", "Reading…"));
    panel.append(place);
    try {
      let part = await read(url, source, cursor);
      // An excerpt that is its whole section goes on with what follows it.
      if (!cursor && ownText(part, url) === shown) {
        if (!part.cursor) return place.replaceChildren(element("p", "caption", "The excerpt is all that there is to read."));
        part = await read(url, source, part.cursor);
      }
      place.replaceChildren(
        element("p", "caption", element("code", "", "documentation_read"), ` gives ${figure(part.tokens)} tokens:`),
        rendered(ownText(part, url), mark, kind),
        element("details", "", element("summary", "", "Exact text"), element("pre", "exact", part.text)),
      );
      if (!part.cursor) return;
      const next = element("button", "", "Next part");
      next.addEventListener("click", () => (next.remove(), addPart(panel, part.cursor)));
      place.append(next);
    } catch (error) {
      place.replaceChildren(element("p", "refused", error.message));
    }
  }
  return disclosure("Read on", "reading", (panel) => (panel.replaceChildren(), addPart(panel, "")));
}

/** The card has the title and the link, and a button stands for the line that gives the cursor. */
function ownText(part, url) {
  const lines = part.text.split("\n");
  const start = lines[0].startsWith("## ") && lines[1]?.startsWith(url.split("#")[0]) ? 2 : 0;
  const end = part.cursor && lines.at(-1).includes(part.cursor) ? -1 : undefined;
  return lines.slice(start, end).join("\n").trim();
}
