// Documentation is untrusted, so it only ever enters the page as text nodes.

const byId = (id) => document.getElementById(id);
let latestSearch = 0;
let filtersAreFilled = false;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

async function get(path) {
  const token = byId("token").value.trim();
  const response = await fetch(path, { headers: token ? { Authorization: `Bearer ${token}` } : {} });
  const body = await response.json();
  if (response.status === 401 || response.status === 403) byId("token-field").hidden = false;
  if (!response.ok) throw new Error(body.detail);
  return body;
}

function matchPattern(words) {
  const letter = "[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\d]";
  const choices = words.map((word) => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return word.codePointAt(0) >= 0x3000 ? literal : `(?<!${letter})${literal}(?!${letter})`;
  });
  return new RegExp(`(${choices.join("|") || "(?!)"})`, "u");
}

function marked(text, pattern) {
  return text.split(pattern).map((part, at) => (at % 2 ? element("mark", "", part) : part));
}

function source(url) {
  if (!/^https?:\/\//i.test(url)) return element("span", "source", url);
  return Object.assign(element("a", "source", url), { href: url, rel: "noopener noreferrer" });
}

function showAnswer(answer) {
  const pattern = matchPattern(answer.matches);
  const parts = Object.entries({ ...answer.spent, unused: answer.budget - answer.tokens });
  byId("bar").replaceChildren(
    ...parts.map(([name, tokens]) => {
      const segment = element("span", name);
      segment.style.flexGrow = tokens;
      return segment;
    }),
  );
  byId("legend").replaceChildren(...parts.map(([name, tokens]) => element("li", name, `${name} ${tokens}`)));
  byId("excerpts").replaceChildren(
    ...answer.excerpts.map((excerpt) =>
      element(
        "article",
        "",
        element("span", "kind", excerpt.kind),
        element("h3", "", ...marked(excerpt.title, pattern)),
        source(excerpt.url),
        element("p", "", ...marked(excerpt.text, pattern)),
      ),
    ),
  );
  byId("notice").textContent = answer.notice;
  byId("exact").textContent = answer.text;
  showStatus(`${answer.tokens} of ${answer.budget} tokens`, false);
}

function showStatus(message, isRefusal) {
  byId("status").textContent = message;
  byId("status").className = isRefusal ? "refused" : "";
  byId("answer").hidden = isRefusal;
}

async function fillFilters() {
  if (filtersAreFilled) return;
  const index = await get("playground/index");
  filtersAreFilled = true;
  byId("platform").textContent = index.name;
  for (const name of ["languages", "versions"]) {
    byId(name).length = 1;
    byId(name).append(...index[name].map((value) => new Option(value)));
    byId(name).closest("label").hidden = index[name].length < 2;
  }
}

async function search() {
  const thisSearch = ++latestSearch;
  try {
    await fillFilters();
    if (!byId("query").value.trim()) return;
    const answer = await get(`playground/search?${new URLSearchParams(new FormData(byId("form")))}`);
    // A slow answer must not replace that of a later search.
    if (thisSearch === latestSearch) showAnswer(answer);
  } catch (error) {
    if (thisSearch === latestSearch) showStatus(error.message, true);
  }
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});
byId("form").addEventListener("change", (event) => {
  if (event.target.id !== "query") search();
});
byId("budget").addEventListener("input", () => {
  byId("budget-value").textContent = byId("budget").value;
});
search();
