// Calls the server, and puts its refusals in the form's words. Nothing is kept: a token or an index can change.

import { byId } from "./elements.js";

const TIMEOUT_SECONDS = 20;
const ANOTHER_TOKEN = "Paste another into Access token.";
// By a refusal's code: the field that is at fault, and what to say, given the server's first sentence.
const REFUSALS = {
  missing_token: ["token", () => "This server needs a token. Paste one into Access token."],
  invalid_token: ["token", (cause) => `${cause} ${ANOTHER_TOKEN}`],
  insufficient_scope: ["token", (cause) => `${cause} ${ANOTHER_TOKEN}`],
  invalid_budget: ["budget", () => "Token budget must be a whole number from 100 to 4,800."],
  query_too_long: ["query", (cause) => `${cause} Shorten it.`],
  invalid_alternatives: ["alternatives", () => "Other wordings takes at most five lines. Keep the likeliest."],
  alternative_too_long: ["alternatives", () => "A line of Other wordings is too long. Shorten it."],
  link_too_long: ["why-not", () => "That link is too long. Paste only the page's address."],
  invalid_kind: ["kind", () => "There is no such kind. Choose another under Kind."],
  invalid_code_language: ["codeLanguage", () => "There is no such language. Choose another under Code samples."],
  stale_cursor: ["", () => "The documentation has changed since this was first shown. Start again from the beginning."],
  invalid_cursor: ["", () => "This page belongs to another search. Start again from the beginning."],
  not_found: ["", () => "This is no longer in the documentation. Search again."],
};

let refusedUntil = 0;

export class Refusal extends Error {
  constructor(message, field = "", code = "") {
    super(message);
    Object.assign(this, { field, code });
  }
}

export const refusalFor = (code, cause) => new Refusal(REFUSALS[code][1](cause), REFUSALS[code][0], code);
export const waitMs = () => Math.max(0, refusedUntil - Date.now());

export function forgetRateLimit() {
  refusedUntil = 0;
}

/** Resolves to a response's text and headers, or rejects with a `Refusal`. */
export async function get(path, parameters) {
  // A caller that insists after a 429 gets frozen.
  if (waitMs()) throw overTheLimit();
  const options = { headers: authorization(), cache: "no-store" };
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), 1000 * TIMEOUT_SECONDS);
  let response, text;
  try {
    response = await fetch(`${path}?${new URLSearchParams(parameters)}`, { ...options, signal: patience.signal });
    text = await response.text();
  } catch {
    const cause = patience.signal.aborted ? `did not answer in ${TIMEOUT_SECONDS} seconds` : "cannot be reached";
    throw new Refusal(`The server ${cause}. Check that it is running, then try again.`);
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw refusalOf(response, text);
  return { text, headers: response.headers };
}

/** People paste a token as they have it: alone, after Bearer, or as the whole header. */
function authorization() {
  const token = byId("token").value.replace(/^[\s"']*(?:authorization:\s*)?(?:bearer\s+)?["']?|[\s"']+$/gi, "");
  if (/[^ -~]/.test(token)) throw new Refusal("The token holds a character that no token has. Paste it again.", "token");
  return token ? { Authorization: `Bearer ${token}` } : {};
}

function refusalOf({ status, headers }, text) {
  if (headers.has("WWW-Authenticate")) byId("token-field").hidden = false;
  if (status === 429) {
    refusedUntil = Date.now() + 1000 * (Number(headers.get("Retry-After")) || 1);
    return overTheLimit();
  }
  const isProblem = headers.get("Content-Type")?.startsWith("application/problem+json");
  const { code, detail } = isProblem ? JSON.parse(text) : {};
  if (Object.hasOwn(REFUSALS, code)) return refusalFor(code, detail.split(/(?<=\.) /)[0]);
  return new Refusal(detail ?? `The server answered with status ${status}. Try again shortly.`);
}

function overTheLimit() {
  const seconds = Math.ceil(waitMs() / 1000);
  return new Refusal(`Over the rate limit. Wait ${seconds} second${seconds === 1 ? "" : "s"}.`);
}
