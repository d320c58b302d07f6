// Loads what sitegen/render/search_data.py wrote, on first use, and finds text in it.
(() => {
  const { make, words } = sitegen;
  const OPEN = new Set(["open", "needs_review"]);
  const isNamed = (row, terms) => words.holds(row.heading, terms);
  const loading = new Map();

  // What failed is tried again on its next use.
  function once(name, load) {
    if (!loading.has(name)) {
      loading.set(name, load().catch((error) => (loading.delete(name), Promise.reject(error))));
    }
    return loading.get(name);
  }

  const loadIndex = () => once("index", () => sitegen.address.load("data/index.js"));
  const loadParts = (name, length) =>
    Promise.all(Array.from({ length }, (_, part) => sitegen.address.load(`data/${name}-${part}.js`)));

  // Filled by a loop over names, 100,000 of these would take twice the time and memory.
  function toIssue(row, position) {
    const issue = { position };
    [
      issue.url,
      issue.title,
      issue.severity,
      issue.state,
      issue.regressed,
      issue.path,
      issue.line,
      issue.category,
      issue.agent,
      issue.source,
      issue.review,
      issue.first,
      issue.last,
      issue.findings,
      issue.unchecked,
      issue.outlook,
      issue.owner,
      issue.link,
      issue.withheld,
    ] = row;
    issue.urgency = (!OPEN.has(issue.state) ? 20 : issue.outlook === "likely_fixed" ? 10 : 0) +
      sitegen.SEVERITIES.indexOf(issue.severity);
    issue.heading = words.searchable(`${issue.title} ${issue.path}:${issue.line}`);
    return issue;
  }

  function toWords({ words: text, steps }, rows) {
    const starts = [0];
    for (let at = text.indexOf(" "); at >= 0; at = text.indexOf(" ", at + 1)) starts.push(at + 1);
    starts.push(text.length + 1);
    return { text, starts, steps, size: rows.length };
  }

  async function loadIssues() {
    const { parts, labels } = await loadIndex();
    const [rows, vocabularies] = await Promise.all([
      loadParts("issues", parts.issues),
      loadParts("words", parts.issues),
    ]);
    const issues = rows.flat().map(toIssue);
    const ranked = issues.toSorted((a, b) =>
      a.urgency - b.urgency || (a.last < b.last) - (a.last > b.last) || a.position - b.position
    );
    const label = (value) => (Object.hasOwn(labels, value) ? labels[value] : sitegen.capital(value));
    return {
      issues,
      label,
      ranked: ranked.map((issue) => issue.position),
      parts: vocabularies.map((part, index) => toWords(part, rows[index])),
    };
  }

  // The runs or the documents.
  async function loadPages(kind) {
    const parts = await loadParts(kind, (await loadIndex()).parts[kind]);
    const pages = parts.flatMap((part) => part.rows).map(([url, title, note]) => ({
      url,
      title,
      note,
      heading: words.searchable(`${title} ${note}`),
    }));
    return { pages, parts: parts.map((part) => toWords(part, part.rows)) };
  }

  // Raises `counts` from `round` for each row with a word that holds the term.
  function countTerm(parts, term, counts, round) {
    let offset = 0;
    for (const { text, starts, steps, size } of parts) {
      let left = 0;
      for (let row = offset; row < offset + size; row++) if (counts[row] === round) left++;
      for (
        let word = 0, at = left ? words.next(text, term) : -1;
        at >= 0 && left;
        at = words.next(text, term, starts[word + 1])
      ) {
        while (starts[word + 1] <= at) word++;
        let row = offset;
        for (const step of steps[word]) {
          row += step;
          if (counts[row] === round) {
            counts[row]++;
            left--;
          }
        }
      }
      offset += size;
    }
  }

  // A 1 at the position of each row that holds every term. Flat arrays keep 100,000 issues quick.
  function find(rows, parts, terms) {
    if (terms[0]?.isSigns) return Uint8Array.from(rows, (row) => isNamed(row, terms));
    const counts = new Uint8Array(rows.length);
    terms.toSorted((a, b) => b.text.length - a.text.length).forEach((term, round) =>
      countTerm(parts, term, counts, round)
    );
    for (let position = 0; position < counts.length; position++) {
      counts[position] = counts[position] === terms.length ? 1 : 0;
    }
    return counts;
  }

  sitegen.data = {
    load: () => once("issues", loadIssues),
    loadPages: (kind) => once(kind, () => loadPages(kind)),
    find: (data, terms) => find(data.issues, data.parts, terms),

    // Those with every term in their title lead, and then the last ones, which of runs are the newest.
    findPages({ pages, parts }, terms) {
      const found = find(pages, parts, terms);
      return pages.filter((_, position) => found[position]).reverse().sort((a, b) =>
        isNamed(b, terms) - isNamed(a, terms)
      );
    },

    total: (found) => found.reduce((sum, one) => sum + one, 0),

    // The first of the found issues in an order of positions. Those with every term in their title or path lead.
    first(data, found, order, terms, count) {
      const named = [];
      const mentioned = [];
      for (let at = 0; at < order.length && named.length < count; at++) {
        if (!found[order[at]]) continue;
        const issue = data.issues[order[at]];
        if (isNamed(issue, terms)) named.push(issue);
        else if (mentioned.length < count) mentioned.push(issue);
      }
      return named.concat(mentioned).slice(0, count);
    },

    severity: (name) => make("span", { class: `sg-sev ${name}` }, sitegen.capital(name)),
    place: (issue) => issue.path + (issue.line ? `:${issue.line}` : ""),

    // A title with its backticked parts as code, and the terms marked.
    title(text, terms = []) {
      const marked = (part) =>
        words.split(part, terms).map((piece, index) => (index % 2 ? make("mark", {}, piece) : piece));
      return text.split(/`([^`]+)`/).flatMap((
        part,
        index,
      ) => (index % 2 ? make("code", {}, marked(part)) : marked(part)));
    },
  };
})();
