// Shows an answer: where its tokens went, its excerpts, and the text after it.

import { KINDS, byId, element, figure, segment } from "./elements.js";
import { inline, marker, rendered } from "./excerpt-text.js";
import { addPart } from "./reading.js";
import { reasons } from "./reasons.js";

const SPENDING = { text: "Text", titles: "Titles", links: "Links", notice: "Notices and further links", unused: "Unused" };

export function showAnswer(answer) {
  const mark = marker(answer.matches);
  const spent = Object.entries({ ...answer.spent, unused: answer.budget - answer.tokens });
  byId("bar").replaceChildren(...spent.map(([name, tokens]) => segment(name, tokens)));
  byId("legend").replaceChildren(
    ...spent.filter(([, tokens]) => tokens).map(([name, tokens]) => element("li", name, `${SPENDING[name]} ${figure(tokens)}`)),
  );
  byId("verdict").replaceChildren(...(answer.whyNot ? verdict(answer.whyNot, answer.page) : []));
  byId("notice").textContent = answer.caveat;
  byId("excerpts").replaceChildren(...answer.excerpts.map((excerpt) => card(excerpt, mark)));
  byId("more").replaceChildren(...leads(answer.more, mark));
  byId("hint").textContent = answer.hint;
  byId("exact").textContent = answer.text;
  byId("answer").hidden = byId("views").hidden = false;
}

export function removeAnswer() {
  for (const id of ["excerpts", "more", "exact", "notice", "hint", "legend", "verdict"]) byId(id).replaceChildren();
  byId("answer").hidden = byId("views").hidden = true;
}

/** The diagnosis is always of the first page, which is all that most agents read. */
function verdict({ stage, reason, title, url, lacks }, page) {
  const said = `${stage[0].toUpperCase()}${stage.slice(1)}${page > 1 ? " on page 1" : ""}`;
  return [
    element("h2", "", said, " ", element("span", "", title)),
    link(url),
    element("p", "", reason),
    // The server keeps quiet about drafts and restricted pages, since any reader can ask here.
    ...(url ? [] : [element("p", "", "If the build left this page out, docbudget query --explain-url names its file and the reason.")]),
    element("p", "", ...(lacks.length ? [`It lacks the word${lacks.length > 1 ? "s" : ""}: ${lacks.join(", ")}.`] : [])),
  ];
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
    panel.replaceChildren();
    if (!panel.hidden) fill(panel);
  });
  return [button, panel];
}

function reader(entry, mark) {
  return disclosure("Read on", "reading", (panel) => addPart(panel, entry, mark));
}

function card(excerpt, mark) {
  const [readOn, reading] = reader(excerpt, mark);
  const [why, explanation] = disclosure("Why this rank", "reasons", (panel) => panel.append(...reasons(excerpt)));
  const facts = [excerpt.origin, `${figure(excerpt.tokens)} tokens`].filter(Boolean).join(" · ");
  return element(
    "article",
    "",
    element("span", `kind ${excerpt.kind}`, KINDS[excerpt.kind]),
    element("h3", "", ...inline(excerpt.title, mark)),
    link(excerpt.url),
    rendered(excerpt.text, mark, excerpt.kind),
    element("footer", "", readOn, why, element("span", "cost", facts)),
    explanation,
    reading,
  );
}

function leads(more, mark) {
  const items = more.map((lead) => {
    const [readOn, reading] = reader(lead, mark);
    const title = element("strong", "", ...inline(lead.title, mark), " ", element("span", "cost", lead.origin));
    return element("li", "", readOn, title, link(lead.url), reading);
  });
  const heading = element("h2", "", "More ", element("span", "", "Pages that the excerpts refer to, and good matches that did not fit"));
  return items.length ? [heading, element("ul", "", ...items)] : [];
}
