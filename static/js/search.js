// The search box in the header: the best few issues, runs and documents, and a way to the rest.
sitegen.onPage(() => {
  const { make, data, words, address, number } = sitegen;
  const SHOWN = 6;
  const PAGES_SHOWN = 3;
  const name = "Search issues and runs";
  const input = make("input", {
    type: "search",
    placeholder: innerWidth > 640 ? name : "Search",
    "aria-label": name,
    autocomplete: "off",
    input: update,
    focus: update,
  });
  const results = make("div", {
    class: "sg-results",
    hidden: true,
    mousedown: (event) => event.preventDefault(),
  });
  const allUrl = (part) => address.href(`${part}/index.html?${new URLSearchParams({ q: input.value })}`);
  const box = make(
    "div",
    { class: "sg-search", role: "search", keydown: steer, focusout: leave },
    input,
    results,
  );

  const entry = (url, badge, title, note) =>
    make(
      "a",
      { href: address.href(url), click: close },
      badge,
      make("span", {}, data.title(title), make("span", { class: "sg-meta" }, note)),
    );

  // One kind of result. Enter leads to the list of the first kind, or to a lone run or document itself.
  function group(part, total, entries) {
    if (!total) return [];
    const all = total === 1 && part !== "issues" ? entries[0].href : allUrl(part);
    return [
      make("p", { "data-all": all }, `${sitegen.capital(part)}: ${number(total)}`),
      ...entries,
      ...(total > entries.length
        ? [make("a", { class: "sg-all", href: all, click: close }, `All ${number(total)} ${part}`)]
        : []),
    ];
  }

  function pageGroup(part, loaded, terms) {
    const found = data.findPages(loaded, terms);
    return group(
      part,
      found.length,
      found.slice(0, PAGES_SHOWN).map((page) => entry(page.url, null, page.title, page.note)),
    );
  }

  function listing(loaded, runs, documents, terms) {
    const found = data.find(loaded, terms);
    const issues = data.first(loaded, found, loaded.ranked, terms, SHOWN).map((issue) => {
      const note = [loaded.label(issue.state), data.place(issue)].filter(Boolean).join(" · ");
      return entry(issue.url, data.severity(issue.severity), issue.title, note);
    });
    const shown = [
      ...group("issues", data.total(found), issues),
      ...pageGroup("runs", runs, terms),
      ...pageGroup("documents", documents, terms),
    ];
    return shown.length ? shown : [make("p", {}, "No issue, run or document matches.")];
  }

  async function update() {
    results.hidden = !input.value.trim();
    if (!results.hidden && !results.firstChild) results.append(make("p", {}, "Loading…"));
    try {
      const loaded = await Promise.all([data.load(), data.loadPages("runs"), data.loadPages("documents")]);
      const terms = words.terms(input.value);
      results.replaceChildren(...(terms.length ? listing(...loaded, terms) : []));
    } catch (error) {
      results.replaceChildren(make("p", {}, error.message));
    }
  }

  function close() {
    results.hidden = true;
  }

  function leave(event) {
    if (!box.contains(event.relatedTarget)) close();
  }

  function steer(event) {
    const stops = [input, ...results.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) {
      event.preventDefault();
      stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
    } else if (event.key === "Escape") {
      document.activeElement.blur();
    } else if (event.key === "Enter" && event.target === input && input.value.trim()) {
      // The answer may not have come yet.
      update().then(() => {
        close();
        location.assign(results.querySelector("[data-all]")?.dataset.all ?? allUrl("issues"));
      });
    }
  }

  document.querySelector(".sg-theme").before(box);
});
