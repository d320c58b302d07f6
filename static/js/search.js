// The search box in the header: the best few issues and runs, and a way into the explorer.
sitegen.onPage(() => {
  const { make, data, address, number } = sitegen;
  const SHOWN = 6;
  const name = "Search issues and runs";
  const input = make("input", { type: "search", placeholder: innerWidth > 640 ? name : "Search", "aria-label": name, autocomplete: "off", input: update, focus: update });
  const results = make("div", { class: "sg-results", hidden: true, mousedown: (event) => event.preventDefault() });
  const allUrl = () => address.href(`issues/index.html?${new URLSearchParams({ q: input.value })}`);
  const box = make("div", { class: "sg-search", role: "search", keydown: steer, focusout: leave }, input, results);

  const entry = (url, badge, title, note) =>
    make("a", { href: address.href(url), click: close }, badge, make("span", {}, data.title(title), make("span", { class: "sg-meta" }, note)));

  function listing(loaded, terms) {
    const found = data.find(loaded, terms);
    const total = data.total(found);
    const runs = loaded.runs.filter((run) => terms.every((term) => run.text.includes(term)));
    if (!total && !runs.length) return [make("p", {}, "No issue or run matches.")];
    const issueEntries = data.first(loaded, found, loaded.ranked, terms, SHOWN).map((issue) => {
      const note = [loaded.label(issue.state), data.place(issue)].filter(Boolean).join(" · ");
      return entry(issue.url, data.severity(issue.severity), issue.title, note);
    });
    const runEntries = runs.slice(0, SHOWN).map((run) => entry(run.url, null, run.title, `${run.day} · ${loaded.label(run.source)}`));
    return [
      total > 0 && make("p", {}, `Issues: ${number(total)}`),
      ...issueEntries,
      total > SHOWN && make("a", { class: "sg-all", href: allUrl(), click: close }, `All ${number(total)} in the explorer`),
      runs.length > 0 && make("p", {}, `Runs: ${number(runs.length)}`),
      ...runEntries,
    ].filter(Boolean);
  }

  async function update() {
    results.hidden = !input.value.trim();
    if (!results.hidden && !results.firstChild) results.append(make("p", {}, "Loading…"));
    try {
      const loaded = await data.load();
      const terms = data.terms(input.value);
      results.replaceChildren(...(terms.length ? listing(loaded, terms) : []));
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
      close();
      const onlyRuns = stops.length > 1 && results.firstChild.textContent.startsWith("Runs");
      location.assign(onlyRuns ? stops[1].href : allUrl());
    }
  }

  document.querySelector(".sg-theme").before(box);
});
