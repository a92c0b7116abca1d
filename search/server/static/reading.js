// "Read on": what `documentation_read` gives for one entry, part by part.

import { get } from "./calls.js";
import { element, figure } from "./elements.js";
import { rendered } from "./excerpt-text.js";

/** `entry.read` holds the arguments that address it, and `entry.text` what is already shown of it. */
export async function addPart(panel, entry, mark, cursor = "") {
  const place = Object.assign(element("div", "", element("p", "caption", "Reading…")), { tabIndex: -1 });
  panel.append(place);
  // The button that asked for this part is gone.
  if (cursor) place.focus();
  try {
    let part = await read(entry, cursor);
    // An excerpt that is its whole section goes on with what follows it.
    const isWhole = !cursor && ownText(part, entry) === entry.text;
    if (isWhole && !part.cursor) return place.replaceChildren(element("p", "caption", "The excerpt is all that there is to read."));
    if (isWhole) part = await read(entry, part.cursor);
    const lead = isWhole ? "The excerpt is its whole section. After it, " : "";
    place.replaceChildren(
      element("p", "caption", lead, element("code", "", "documentation_read"), ` gives ${figure(part.tokens)} tokens:`),
      rendered(ownText(part, entry), mark, entry.kind),
      element("details", "", element("summary", "", "Exact text"), element("pre", "exact", part.text)),
    );
    if (!part.cursor) return;
    const next = element("button", "", "Next part");
    next.addEventListener("click", () => (next.remove(), addPart(panel, entry, mark, part.cursor)));
    place.append(next);
  } catch (error) {
    place.replaceChildren(Object.assign(element("p", "refused", error.message), { role: "alert" }));
  }
}

async function read(entry, cursor) {
  const { text, headers } = await get("v1/documentation_read", { ...entry.read, cursor });
  return { text, tokens: Number(headers.get("Docbudget-Tokens")), cursor: headers.get("Docbudget-Next-Cursor") };
}

/** The card has the title and the link, and a button stands for the lines that tell what is still to come. */
function ownText({ text, cursor }, { url }) {
  const lines = text.split("\n");
  if (lines[0].startsWith("## ") && lines[1]?.startsWith(url.split("#")[0])) lines.splice(0, 2);
  if (cursor && lines.at(-1).includes(cursor)) lines.pop();
  if (cursor && lines.at(-1)?.startsWith("Still to come: ")) lines.pop();
  return lines.join("\n").trim();
}
