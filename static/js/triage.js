// The form that puts a `sitegen triage` command together: on a finding, and under the explorer's ticked rows.
(() => {
  const { make, button, number } = sitegen;
  const MOST_TICKED_AT_ONCE = 1000; // A shell limits the length of a command.
  const CHOICES = new Map([
    ["rejected", ["False positive", "It is no problem. It stays closed, even if a review reports it again."]],
    ["accepted", [
      "Accept the risk",
      "It is real, and you live with it. It stops blocking, until a day that you can set.",
    ]],
    ["fixed", ["Already fixed", "It is mended. It reopens if a later review reports it."]],
    ["open", ["Still needs a fix", "It is real and needs work. This undoes an earlier decision."]],
  ]);

  // In single quotes a POSIX shell reads everything as text, but for the quote itself.
  const shellQuoted = (text) => (/^[\w./@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

  // Call its `update` whenever `ids` gives others. `root` is the project's folder, if not the repository's top.
  function form(ids, root) {
    const field = (tag, attributes, ...children) =>
      make(tag, { class: "sg-field", input: update, ...attributes }, ...children);
    const labelled = (text, control) => make("label", {}, make("span", {}, text), control);
    const state = field(
      "select",
      { "aria-label": "Decision" },
      new Option("Choose…", ""),
      [...CHOICES].map(([value, [text]]) => new Option(text, value)),
    );
    const reason = field("input", { type: "text", placeholder: "Why, in a few words" });
    const until = field("input", { type: "date" });
    const owner = field("input", { type: "text", placeholder: "Optional" });
    const link = field("input", { type: "url", placeholder: "Optional" });
    const hint = make("p", { class: "sg-note", "aria-live": "polite" });
    const shown = make("code", { tabindex: 0 });
    const copier = sitegen.copier("Copy triage command", () => shown.textContent);
    const element = make(
      "div",
      { class: "sg-triage-form" },
      make(
        "div",
        {},
        labelled("Decision", state),
        labelled("Reason", reason),
        labelled("Until", until),
        labelled("Owner", owner),
        labelled("Tracker link", link),
      ),
      hint,
      make("p", { class: "sg-command" }, copier, shown),
    );

    function update() {
      until.parentElement.hidden = state.value !== "accepted";
      const values = {
        reason: state.value && reason.value.trim(),
        until: state.value === "accepted" && until.value,
        owner: owner.value.trim(),
        link: link.value.trim(),
        root,
      };
      const flags = Object.entries(values).flatMap((
        [name, value],
      ) => (value ? [`--${name}`, shellQuoted(value)] : []));
      const isWhole = state.value ? values.reason : values.owner || values.link;
      const meaning = CHOICES.get(state.value)?.[1] ?? "Choose a decision, or give just an owner or a link.";
      hint.textContent = `${meaning} ${
        isWhole ? "Run the command in your checkout." : state.value ? "Give a reason." : ""
      }`;
      shown.textContent = ["sitegen triage", ...ids(), state.value, ...flags].filter(Boolean).join(" ");
      shown.hidden = copier.disabled = !isWhole;
    }

    update();
    return { element, update };
  }

  // The explorer's ticks, which outlast its filters and pages.
  function ticks(holder) {
    const ticked = new Set();
    const idOf = (issue) => issue.url.match(/f-[0-9a-f]+(?=\/|$)/g).at(-1);
    const { element, update } = form(() => ticked, holder.dataset.triageRoot);
    const count = make("span", { role: "status" });
    const clear = button("Untick all", () => (ticked.clear(), draw(), all.focus()), { class: null });
    // Open, the form would cover half of a phone's screen.
    const fold = make(
      "details",
      { class: "sg-fold", open: matchMedia("(min-width: 701px)").matches },
      make("summary", {}, "Triage: ", count),
      element,
    );
    const panel = make(
      "section",
      { class: "sg-ticked", "aria-label": "Triage the ticked issues", hidden: true },
      fold,
      clear,
    );
    const tickable = () => matching(MOST_TICKED_AT_ONCE).filter((issue) => !issue.withheld);
    const all = button("", () => (tickable().forEach((issue) => ticked.add(idOf(issue))), draw()), {
      class: null,
    });
    let matching;

    function draw() {
      for (const box of holder.querySelectorAll(".sg-tickbox")) box.checked = ticked.has(box.value);
      count.textContent = `${number(ticked.size)} ${ticked.size === 1 ? "issue" : "issues"} ticked`;
      panel.hidden = !ticked.size;
      update();
    }

    function box(issue) {
      const input = ({ target }) => (ticked[target.checked ? "add" : "delete"](target.value), draw());
      return make("input", {
        type: "checkbox",
        class: "sg-tickbox",
        value: idOf(issue),
        checked: ticked.has(idOf(issue)),
        disabled: issue.withheld > 0,
        "aria-label": `Tick: ${issue.title}`,
        input,
      });
    }

    // `first` gives that many of the issues that pass the filters.
    function offer(total, first) {
      matching = first;
      all.textContent = total > MOST_TICKED_AT_ONCE
        ? `Tick the first ${number(MOST_TICKED_AT_ONCE)}`
        : "Tick all";
      all.hidden = !total;
    }

    return { panel, all, box, offer };
  }

  sitegen.triage = {
    ticks,
    addForm: (holder) =>
      holder.querySelector("code").replaceWith(
        form(() => [holder.dataset.id], holder.dataset.triageRoot).element,
      ),
  };
})();
