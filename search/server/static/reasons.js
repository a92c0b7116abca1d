// "Why this rank": an excerpt's place, and the signals behind it, in a writer's words.

import { element, segment } from "./elements.js";

const NEAR_THE_TOP = "Near the top, or just under a matching heading";
// A pair holds the words for a signal that raises the score, and for one that lowers it. Shares with the same
// words are added up.
const SIGNALS = {
  passage: "In the surrounding text",
  page: "Anywhere on its page",
  same_api: "Elsewhere in the API reference",
  heading: "In its heading or name",
  parent_headings: "In the headings above it",
  page_title: "In the page's title or description",
  keywords: "In its keywords",
  listed_question: "In the questions that the docs' owner lists for it",
  path: "In its folder or file name",
  link_sentences: "In sentences that link to it",
  sentence: "In one sentence or line",
  opening: NEAR_THE_TOP,
  under_heading: NEAR_THE_TOP,
  quotation: "As the exact phrase in quotes",
  asked_sample: "Around a sample in the language asked for",
  links_to_page: "Other pages link to its page",
  late_on_page: "Other sections come before it on its page",
  substance: ["It is a long section", "It is a short section"],
  source_weight: ["The config gives its source more weight", "It is deprecated, or the config gives its source less weight"],
  spelled_name: "The query's words spell its name",
  exact_heading: "The query's main words are exactly its heading",
  opposite_heading: "Its heading says the contrary, such as “without” for “with”",
  query_language: "It is in the query's language",
  named_product: "The query names its product",
  release_notes: "It is a release note",
  asked_error: "It is an error, and the query describes a failure",
  unasked_error: "It is an error whose name is made of everyday words",
  unexplained_code: "Its best match is code, not an explanation",
  bare_link: "Its best match is only a link",
};
// A smaller effect would be shown as 0%.
const LEAST = 0.005;

export function reasons(excerpt) {
  const parts = [element("p", "standing", standing(excerpt))];
  // Its score did not decide its place.
  if (excerpt.pin) return parts;
  if (excerpt.foundBy) parts.push(element("p", "caption", `It was found mostly by the wording “${excerpt.foundBy}”.`));
  const label = (name, factor) => {
    const [raising, lowering = raising] = [SIGNALS[name]].flat();
    return (factor < 1 ? lowering : raising).replace("query", excerpt.foundBy ? "wording" : "query");
  };
  const places = new Map();
  for (const [name, share] of Object.entries(excerpt.evidence)) places.set(label(name), share + (places.get(label(name)) ?? 0));
  const shares = [...places]
    .filter(([, share]) => share >= LEAST)
    .sort(([, one], [, other]) => other - one)
    .map(([place, share]) => row(place, element("span", "share", segment("text", share), segment("unused", 1 - share)), percent(share)));
  const factors = Object.entries(excerpt.priors)
    .filter(([, factor]) => Math.abs(factor - 1) >= LEAST)
    .map(([name, factor]) => row(label(name, factor), element("span"), `${factor > 1 ? "+" : "−"}${percent(Math.abs(factor - 1))}`));
  return [...parts, ...table("Where the words were found, as shares of its score", shares), ...table("What raised or lowered that score", factors)];
}

function standing({ pin, rank, relevance }) {
  if (pin === "named") return "The query names it outright, which puts it ahead of any score.";
  if (pin) return "The docs' owner pinned it for this question, which puts it ahead of any score.";
  if (!rank) return "It is a weak match, considered only once those of the earlier pages had been shown.";
  if (relevance < 1) return `Rank ${rank}: it scores ${Math.floor(100 * relevance)}% of the best match.`;
  return rank === 1 ? "Rank 1: no match scores higher." : `Rank ${rank}: it has the best score, after those that are named, pinned or tied.`;
}

function row(label, bar, value) {
  return [element("span", "", label), bar, element("b", "", value)];
}

function table(caption, rows) {
  return rows.length ? [element("p", "caption", caption), element("div", "signals", ...rows.flat())] : [];
}

function percent(share) {
  return `${Math.round(100 * share)}%`;
}
