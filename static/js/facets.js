// The explorer's filters: which issues pass them, and how many each other choice would give.
(() => {
  const STATES = ["open", "needs_review", "fixed", "gone", "accepted", "rejected"];
  const history = (issue) =>
    [
      issue.regressed && "regressed",
      issue.findings > 1 && "seen_more_than_once",
      issue.unchecked && "never_rechecked",
      issue.link && "in_the_tracker",
    ].filter(Boolean);

  // `worded` values are our own words; the others are the reviewers' text, and are shown as written.
  const FACETS = [
    { name: "severity", of: (issue) => [issue.severity], order: sitegen.SEVERITIES, worded: true },
    { name: "state", of: (issue) => [issue.state], order: STATES, worded: true },
    {
      name: "outlook",
      of: (issue) => (issue.outlook ? [issue.outlook] : []),
      order: ["confirmed", "unchecked", "likely_fixed"],
      worded: true,
    },
    { name: "owner", of: (issue) => (issue.owner ? [issue.owner] : []) },
    { name: "history", of: history, worded: true },
    { name: "agent", of: (issue) => issue.agent },
    { name: "category", of: (issue) => (issue.category ? [issue.category] : []) },
    { name: "source", of: (issue) => issue.source, worded: true },
    { name: "review", of: (issue) => issue.review },
  ];

  // Values become numbers in flat arrays, so that counting 100,000 issues takes a few milliseconds.
  function indexed(facet, issues) {
    const numbers = new Map();
    const starts = new Uint32Array(issues.length + 1);
    const held = [];
    issues.forEach((issue, position) => {
      for (const value of facet.of(issue)) {
        if (!numbers.has(value)) numbers.set(value, numbers.size);
        held.push(numbers.get(value));
      }
      starts[position + 1] = held.length;
    });
    return { ...facet, numbers, values: [...numbers.keys()], starts, held: Uint32Array.from(held) };
  }

  // A path that names a file exactly means that file; anything else may stand anywhere in the path.
  function placeAndDateTests(query, paths) {
    const [path, folder, from, to] = ["path", "folder", "from", "to"].map((name) => query.get(name));
    const folderOf = (issue) => issue.path.slice(0, issue.path.lastIndexOf("/") + 1) || "/";
    const { fold } = sitegen.words;
    const part = path && fold(path);
    return [
      path && (paths.has(path) ? (issue) => issue.path === path : (issue) => fold(issue.path).includes(part)),
      folder && ((issue) => issue.path && folderOf(issue) === folder),
      from && ((issue) => issue.last >= from),
      to && ((issue) => issue.first && issue.first <= to),
    ].filter(Boolean);
  }

  // Sets the facet's bit for each issue that has none of the chosen values.
  function markFailures({ values, starts, held }, chosen, failed, bit) {
    const wanted = values.map((value) => chosen.includes(value));
    for (let position = 0; position < failed.length; position++) {
      let passes = false;
      for (let at = starts[position]; at < starts[position + 1]; at++) passes ||= wanted[held[at]];
      if (!passes) failed[position] |= bit;
    }
  }

  // How many issues have each value, of those that pass the other facets.
  function tally({ values, starts, held }, found, failed, bit) {
    const counts = new Uint32Array(values.length);
    for (let position = 0; position < found.length; position++) {
      if (!found[position] || failed[position] & ~bit) continue;
      for (let at = starts[position]; at < starts[position + 1]; at++) counts[held[at]]++;
    }
    return counts;
  }

  sitegen.facets = (all) => {
    const facets = FACETS.map((facet) => indexed(facet, all));
    const paths = new Set(all.map((issue) => issue.path));

    // Takes out of `found` what the query's filters leave out, and gives each facet's counts.
    function narrow(found, query) {
      for (const passes of placeAndDateTests(query, paths)) {
        for (const issue of all) if (found[issue.position] && !passes(issue)) found[issue.position] = 0;
      }
      const failed = new Uint16Array(all.length); // A bit for each facet.
      facets.forEach((facet, index) =>
        query.has(facet.name) && markFailures(facet, query.getAll(facet.name), failed, 1 << index)
      );
      const counts = facets.map((facet, index) => tally(facet, found, failed, 1 << index));
      for (let position = 0; position < found.length; position++) if (failed[position]) found[position] = 0;
      return counts;
    }

    return { facets, narrow };
  };
})();
