// The issue explorer. It replaces the page's plain list once the data is there, and keeps its state in the query.
(() => {
  const { make, button, changeQuery, number, capital, data } = sitegen;
  const PAGE_SIZE = 50;
  const CHOICES_SHOWN = 6;
  const CHOICES_AT_MOST = 200;
  const byText = (key) => (a, b) => (a[key] > b[key]) - (a[key] < b[key]);
  const SORTS = new Map([
    ["", ["Most urgent"]],
    ["newest", ["Last seen", (a, b) => byText("last")(b, a)]],
    ["oldest", ["First seen", (a, b) => !a.first - !b.first || byText("first")(a, b)]],
    ["most-reported", ["Most reported", (a, b) => b.findings - a.findings]],
    ["path", ["Path", (a, b) => !a.path - !b.path || byText("path")(a, b) || a.line - b.line]],
  ]);

  const refine = (change, field) => changeQuery((query) => (change(query), query.delete("page")), field);

  function field(tag, name, attributes, ...children) {
    const input = (event) =>
      refine((query) => query.set(name, event.target.value), tag === "input" ? name : null);
    return make(tag, { class: "sg-field", name, input, ...attributes }, ...children);
  }

  function row(issue, terms, label, tick) {
    const chip = (value) => make("span", { class: `sg-chip ${value}` }, label(value));
    const tracker = issue.link &&
      make("a", { href: issue.link, rel: "noopener noreferrer" }, "In the tracker");
    const notes = [
      issue.findings > 1 && `${issue.findings} findings`,
      issue.last || "No date",
      issue.owner && `Owner: ${issue.owner}`,
      tracker,
    ].filter(Boolean);
    return make(
      "li",
      { "data-stop": true },
      make("label", {}, tick(issue), data.severity(issue.severity)),
      make(
        "div",
        {},
        make("a", { href: sitegen.address.href(issue.url) }, data.title(issue.title, terms)),
        make(
          "p",
          { class: "sg-meta" },
          issue.path && make("span", { class: "sg-path" }, data.place(issue)),
          notes.map((note) => make("span", {}, note)),
        ),
      ),
      make(
        "span",
        { class: "sg-chips" },
        issue.regressed > 0 && chip("regressed"),
        chip(issue.state === "open" && issue.outlook ? issue.outlook : issue.state),
      ),
    );
  }

  function pager(page, total, top) {
    const last = Math.ceil(total / PAGE_SIZE);
    const turn = (text, to) => {
      const click = () => (changeQuery((query) => query.set("page", to > 1 ? to : "")), top.scrollIntoView());
      return button(text, click, { disabled: to < 1 || to > last });
    };
    return last > 1
      ? [
        make("span", {}, `Page ${number(page)} of ${number(last)}`),
        turn("Previous", page - 1),
        turn("Next", page + 1),
      ]
      : [];
  }

  // A facet's checkboxes. Those that stay keep their elements, and with them the keyboard's focus.
  function choices(facet, wording) {
    const box = make("div");
    const rows = new Map();
    const more = button("", () => ((showAll = !showAll), draw()), { class: null });
    const group = make("fieldset", {}, make("legend", {}, capital(facet.name)), box, more);
    let showAll = false;
    let counts, chosen;

    function choice(value) {
      const input = (event) =>
        refine((
          query,
        ) => (event.target.checked ? query.append(facet.name, value) : query.delete(facet.name, value)));
      const text = make("span", {
        title: value,
        class: facet.name === "severity" && sitegen.SEVERITIES.includes(value) && `sg-count ${value}`,
      }, wording(value));
      return make(
        "label",
        {},
        make("input", { type: "checkbox", name: facet.name, value, input }),
        text,
        make("small"),
      );
    }

    function draw() {
      const count = (value) => counts[facet.numbers.get(value)] ?? 0;
      const mostFirst = () =>
        [...counts.keys()].filter((at) => counts[at]).sort((a, b) => counts[b] - counts[a]);
      const offered = facet.order?.filter((value) => facet.numbers.has(value)) ??
        mostFirst().map((at) => facet.values[at]);
      const values = [
        ...new Set([...offered.slice(0, showAll ? CHOICES_AT_MOST : CHOICES_SHOWN), ...chosen]),
      ];
      const labels = values.map((value) => rows.get(value) ?? rows.set(value, choice(value)).get(value));
      labels.forEach((label, index) => {
        label.firstChild.checked = chosen.includes(values[index]);
        label.lastChild.textContent = number(count(values[index]));
      });
      if (
        labels.length !== box.children.length || labels.some((label, index) => label !== box.children[index])
      ) box.replaceChildren(...labels);
      more.textContent = showAll
        ? "Show fewer"
        : offered.length > CHOICES_AT_MOST
        ? `Show the top ${CHOICES_AT_MOST}`
        : `Show all ${offered.length}`;
      more.hidden = offered.length <= CHOICES_SHOWN;
      group.hidden = !values.length;
    }

    return {
      group,
      show: (newCounts, query) => ((counts = newCounts), (chosen = query.getAll(facet.name)), draw()),
    };
  }

  function explorer(holder, loaded) {
    const { facets, narrow } = sitegen.facets(loaded.issues);
    const wording = (name) => (facets.find((facet) => facet.name === name)?.worded ? loaded.label : String);
    const groups = facets.map((facet) => choices(facet, wording(facet.name)));
    const sorted = new Map([["", loaded.ranked]]);
    const hint = "Search text, or a path:line";
    const search = field("input", "q", {
      type: "search",
      placeholder: hint,
      "aria-label": hint,
      "data-main-search": true,
    });
    const sorter = field(
      "select",
      "sort",
      { "aria-label": "Sort" },
      [...SORTS].map(([key, [text]]) => new Option(`Sort: ${text.toLowerCase()}`, key)),
    );
    const path = field("input", "path", {
      type: "text",
      placeholder: "Any part of it",
      "aria-label": "Path",
    });
    const dates = ["from", "to"].map((name) => field("input", name, { type: "date" }));
    const ticks = sitegen.triage.ticks(holder);
    const tally = make("span", { role: "status" });
    const active = make("span", { class: "sg-filters" });
    const list = make("ul", { class: "sg-issues" });
    const nothing = make(
      "p",
      { class: "sg-empty" },
      "No issue matches. Try fewer words, or reset the filters.",
    );
    const pages = make("nav", { class: "sg-pager", "aria-label": "Pages" });
    holder.className = "sg-explorer";
    holder.replaceChildren(
      make(
        "details",
        { class: "sg-card sg-fold sg-facets", open: matchMedia("(min-width: 1001px)").matches },
        make("summary", {}, "Filters"),
        groups.map(({ group }) => group),
        make("fieldset", {}, make("legend", {}, "Path"), path),
        make(
          "fieldset",
          {},
          make("legend", {}, "Reported"),
          dates.map((date) => make("label", {}, make("span", {}, capital(date.name)), date)),
        ),
      ),
      make(
        "div",
        { class: "sg-card" },
        make("div", { class: "sg-filters" }, search, sorter),
        make(
          "div",
          { class: "sg-tally" },
          tally,
          active,
          button("Reset", sitegen.clearQuery, { class: null }),
          ticks.all,
        ),
        list,
        nothing,
        pages,
        ticks.panel,
      ),
    );

    function remover([name, value]) {
      const text = `${capital(name)}: ${wording(name)(value)}`;
      return button(`${text} ×`, () => refine((query) => query.delete(name, value)), {
        "aria-label": `Remove the filter ${text}`,
      });
    }

    return (query) => {
      const order = SORTS.has(query.get("sort")) ? query.get("sort") : "";
      const [, compare] = SORTS.get(order);
      if (!sorted.has(order)) {
        sorted.set(
          order,
          loaded.ranked.toSorted((a, b) => compare(loaded.issues[a], loaded.issues[b])),
        );
      }
      const terms = sitegen.words.terms(query.get("q") ?? "");
      const found = data.find(loaded, terms);
      const counts = narrow(found, query);
      const total = data.total(found);
      const page = Math.min(Math.max(parseInt(query.get("page")) || 1, 1), Math.ceil(total / PAGE_SIZE) || 1);
      const first = (count) => data.first(loaded, found, sorted.get(order), order ? [] : terms, count);
      ticks.offer(total, first);
      const shown = first(page * PAGE_SIZE).slice((page - 1) * PAGE_SIZE);
      for (const one of [search, path, ...dates]) {
        if (one.value !== (query.get(one.name) ?? "")) one.value = query.get(one.name) ?? "";
      }
      sorter.value = order;
      groups.forEach((group, index) => group.show(counts[index], query));
      const filters = [...facets.map((facet) => facet.name), "path", "folder", "from", "to"];
      active.replaceChildren(...[...query].filter(([name]) => filters.includes(name)).map(remover));
      tally.textContent = `${number(total)} of ${number(loaded.issues.length)} issues`;
      list.replaceChildren(...shown.map((issue) => row(issue, terms, loaded.label, ticks.box)));
      nothing.hidden = total > 0;
      pages.replaceChildren(...pager(page, total, holder));
    };
  }

  sitegen.onPage(() => {
    const holder = document.querySelector("[data-explorer]");
    if (!holder) return null;
    let show;
    const notice = make(
      "p",
      { class: "sg-banner", role: "status" },
      "Loading the search and filters. Until then, this is the whole list.",
    );
    holder.prepend(notice);
    data.load().then(
      (loaded) => holder.isConnected && (show = explorer(holder, loaded))(sitegen.address.query()),
      (error) => (notice.textContent = `${error.message} This is the whole list, without filters.`),
    );
    return (query) => show?.(query);
  });
})();
