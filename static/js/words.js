// What it means for a text to match a query. sitegen/render/search_data.py prepares its words in the same way.
(() => {
  const ASCII = /^[\0-\x7f]*$/;
  const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]/g;
  const PLAIN = { ß: "ss", æ: "ae", ð: "d", ø: "o", đ: "d", ı: "i", ł: "l", œ: "oe", ς: "σ" };
  const UNPLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");
  // Brackets and signs beside a path's slashes: "app/[id]/page.tsx", "node_modules/@scope".
  const SLASH = /[)\]]{0,2}[/\\][@([$+]{0,2}/g;
  // A word, or several that are joined, with the lines after them: "src/pay-run.py:31-40", "pay.py#l31".
  const CHAIN =
    /([\p{L}\p{N}_]+(?:[-./]+[\p{L}\p{N}_]+)*)(?:(?::|#l)(\d+)(?:-l?(\d+)|:\d+)?(?![\p{L}\p{N}_]))?/gu;
  const LINES = /(\d+)(?:-(\d+))?/y;

  // Without letter case and accents.
  function fold(text) {
    if (ASCII.test(text)) return text.toLowerCase();
    return text.normalize("NFKD").toLowerCase().replace(ACCENTS, "").replace(
      UNPLAIN,
      (letter) => PLAIN[letter],
    ).normalize("NFC");
  }

  const searchable = (text) => fold(text).replace(SLASH, "/");

  // A path or dotted name stays whole, but "rate-limit" should find "rate limit". Punctuation alone is taken as it is.
  function terms(query) {
    const text = searchable(query);
    const found = [...text.matchAll(CHAIN)].flatMap(([, chain, first, last]) => {
      if (first) return [{ text: `${chain}:`, first: Number(first), last: Number(last ?? first) }];
      return (/[./]/.test(chain) ? [chain] : chain.split(/-+/)).map((word) => ({ text: word }));
    });
    return (found.length
      ? found
      : (text.match(/\S+/g) ?? []).map((signs) => ({ text: signs, isSigns: true }))).slice(0, 30);
  }

  // Where the term next occurs in a searchable text, or -1. Its lines must touch those that the text gives.
  function next(text, term, from = 0) {
    let at = text.indexOf(term.text, from);
    for (; at >= 0 && term.first !== undefined; at = text.indexOf(term.text, at + 1)) {
      LINES.lastIndex = at + term.text.length;
      const [, first, last = first] = LINES.exec(text) ?? [];
      if (first <= term.last && last >= term.first) break;
    }
    return at;
  }

  // The text in pieces, of which every second is a term as the text spells it.
  function split(text, wanted) {
    if (!wanted.length) return [text];
    const letters = text.match(/\P{M}\p{M}*|\p{M}+/gu) ?? [];
    const folded = letters.map(fold);
    const owners = folded.flatMap((letter, index) => Array(letter.length).fill(index));
    const whole = folded.join("");
    const marked = new Set();
    for (const term of wanted) {
      for (let at = next(whole, term); at >= 0; at = next(whole, term, at + 1)) {
        owners.slice(at, at + term.text.length).forEach((index) => marked.add(index));
      }
    }
    const pieces = [""];
    letters.forEach((
      letter,
      index,
    ) => (marked.has(index) === (pieces.length % 2 === 0)
      ? (pieces[pieces.length - 1] += letter)
      : pieces.push(letter))
    );
    return pieces;
  }

  sitegen.words = {
    fold,
    searchable,
    terms,
    next,
    split,
    holds: (text, wanted) => wanted.every((term) => next(text, term) >= 0),
  };
})();
