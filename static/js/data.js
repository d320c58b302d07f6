// Loads what sitegen/render/search_data.py wrote, on first use, and finds text in it.
(() => {
  const { make } = sitegen;
  const OPEN = new Set(["open", "needs_review"]);
  const fold = (text) => text.normalize("NFKC").toLowerCase();
  const isNamed = (issue, terms) => terms.every((term) => issue.heading.includes(term));
  let loading;

  function toIssue(row, position) {
    const [url, title, severity, state, regressed, path, line, category, agent, source, review, first, last, findings, unchecked] = row;
    const urgency = (OPEN.has(state) ? 0 : 10) + sitegen.SEVERITIES.indexOf(severity);
    const heading = fold(`${title} ${path}`);
    return { position, url, title, severity, state, regressed, path, line, category, agent, source, review, first, last, findings, unchecked, urgency, heading };
  }

  function toWords({ words, steps }, rows) {
    const starts = [0];
    for (let at = words.indexOf(" "); at >= 0; at = words.indexOf(" ", at + 1)) starts.push(at + 1);
    starts.push(words.length + 1);
    return { words, starts, steps, size: rows.length };
  }

  async function load() {
    const { address } = sitegen;
    const { parts, labels, runs } = await address.load("data/index.js");
    const each = (name) => Promise.all(Array.from({ length: parts }, (_, part) => address.load(`data/${name}-${part}.js`)));
    const [rows, words] = await Promise.all([each("issues"), each("words")]);
    const issues = rows.flat().map(toIssue);
    const ranked = issues.toSorted((a, b) => a.urgency - b.urgency || (a.last < b.last) - (a.last > b.last) || a.position - b.position);
    const label = (value) => (Object.hasOwn(labels, value) ? labels[value] : sitegen.capital(value));
    return {
      issues,
      label,
      ranked: ranked.map((issue) => issue.position),
      parts: words.map((part, index) => toWords(part, rows[index])),
      runs: runs.map(([url, title, review, day, source, path, id]) => {
        return { url, title, day, source, text: fold([title, review, day, label(source), path, id].join(" ")) };
      }),
    };
  }

  // Raises `counts` from `round` for each issue with a word that holds the term.
  function countTerm(data, term, counts, round) {
    let offset = 0;
    for (const { words, starts, steps, size } of data.parts) {
      let left = 0;
      for (let row = offset; row < offset + size; row++) if (counts[row] === round) left++;
      for (let word = 0, at = left ? words.indexOf(term) : -1; at >= 0 && left; at = words.indexOf(term, starts[word + 1])) {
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

  sitegen.data = {
    fold,
    load: () => (loading ??= load().catch((error) => ((loading = null), Promise.reject(error)))),

    // The words of a query, split as the index was. A query of punctuation alone is looked for in titles.
    terms: (text) => [...new Set(fold(text).match(/[\p{L}\p{N}_]+/gu) ?? fold(text).match(/\S+/g))].slice(0, 30),

    // A 1 at the position of each issue that holds every term. Flat arrays keep 100,000 issues quick.
    find(data, terms) {
      if (terms.length && !/[\p{L}\p{N}_]/u.test(terms[0])) return Uint8Array.from(data.issues, (issue) => isNamed(issue, terms));
      const counts = new Uint8Array(data.issues.length);
      terms.toSorted((a, b) => b.length - a.length).forEach((term, round) => countTerm(data, term, counts, round));
      for (let position = 0; position < counts.length; position++) counts[position] = counts[position] === terms.length ? 1 : 0;
      return counts;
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
      const pattern = terms.length && new RegExp(`(${terms.map((term) => term.replace(/[^\p{L}\p{N}_]/gu, "\\$&")).join("|")})`, "i");
      const marked = (part) => (pattern ? part.split(pattern).map((piece, index) => (index % 2 ? make("mark", {}, piece) : piece)) : [part]);
      return text.split(/`([^`]+)`/).flatMap((part, index) => (index % 2 ? make("code", {}, marked(part)) : marked(part)));
    },
  };
})();
