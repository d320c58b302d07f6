"""The shapes of what stands around a finding's title: ids, numbers, tags and separators."""

import re

# Standards and requirements, whose names look like ids: "AC5", "ADR-0015", "UTF-8".
NO_ID = r"(?:AC|ADR|RFC|UTF|SHA|AES|CWE|PR|N?FR|REQ|ISO|HTTP|TLS|ES|MD|EC|GPT)[-\d]"
# "F1", "SEC-001", "CR68-01", "SEC-C01", "T1–T5", "m2".
ID = (
    rf"(?!{NO_ID}|S3 \w|P[0-4](?![-.]?\d|-[A-Z]{{2}}))"
    r"(?:[A-Z][A-Z\d]{0,9}(?:[-_][A-Z][A-Z\d]{0,15}){0,4}[-_.]?|[mnА-Я]-?)"
    r"(?<!\d\d\d)\d{1,4}(?:[-.]\d{1,3})?[a-z]?"
    r"(?:–[A-Z]{0,4}\d{1,3})?(?![A-Za-z\d])"
    r"|P[0-4]-[A-Z](?=[:：.*（]| [—–·|\u3040-\u9fff-]|$)"
)
ONE_ID = re.compile(ID)
# What parts an id: the hyphen in "BLK-001".
ID_BREAK = re.compile(r"[-_.# ]")
# What follows an id that is the subject of a sentence: "D15 remains", "G12's".
SENTENCE_GOES_ON = re.compile(r"'s|[〜…のは]|(?:\*\*)? [a-zа-я]| \([a-z][^()]{12}")
# A remark between the marks and the title: "(in scope) — ".
ASIDE = re.compile(r"[(（][^()（）]{1,100}[)）](?= ?[—–:：.]| - )")
# A word with a number, which is an id if the word is a severity or names a finding: "High-1", "Issue #2".
NUMBERED_WORD = re.compile(r"([^\W\d_]{1,14})[- ]?[#№]?([A-Z]?-?\d{1,3}(?:[-.]\d{1,3})?)(?![^\W_])")
# After any word with a number, a tag that may be a severity: " — [MEDIUM]" in "Task 10 — [MEDIUM] title".
TAG_AFTER_NUMBER = re.compile(r"[ .:：—–*-]{1,5}[\[【]([^\[\]【】]{1,20})[\]】]")
# "3.", "#3", "1.2", "(3)", "12.4–12.11", "三、".
NUMBER = re.compile(
    r"(?:#(\d{1,3})\b|(\d{1,3}(?:\.\d{1,3}){1,2}(?:–[\d.]{1,7})?)(?=[\s.*:])"
    r"|\(?(\d{1,3})(?:[.)](?!\d)|[、：:]| [—–·-] ))"
    r"|[一二三四五六七八九十]{1,3}、"
)
# "[P1]", "(fixed)", "【中等】", "`HIGH`".
_BRACKETS = (
    r"\[([^\[\]]{1,80})\](?!\()|\(([^()]{1,80})\)|【([^【】]{1,80})】|（([^（）]{1,80})）"
    r"|`\[?([\w -]{1,32})\]?`"
)
TAG = re.compile(_BRACKETS)
LAST_TAG = re.compile(rf"(?:{_BRACKETS})[^\w`)\]]{{0,8}}$")
# A short field that ends a title: " · Effort: S".
LAST_FIELD = re.compile(r"[·|—] \w{3,12}: [\w/-]{1,12}$")
# What parts the marks in one bracket: "(Minor, fixed)".
TAG_PARTS = re.compile(r"[,，;；、|·—/→]| [-–] ")
# Where a remark follows a value: "Severity: Low (unlikely)".
VALUE_END = re.compile(r"[(（]")
# What stands between marks: dashes, colons, emphasis, emoji, a task's box.
GAP = re.compile(
    r"(?:\[[ xX]\]|:[a-z_]{3,20}:|[^\w`\[(（【\"'“«「#§@$<./-]|[-./](?![\w./-])|--(?= )|_(?=\W))*"
)
_SEPARATOR = r"[:：|·—–→]|\s-{1,2}\s|\*\*|~~|[.。](?:\s|$)"
# Up to three words that stand alone: "HIGH" in "HIGH: title".
PHRASE = re.compile(rf"(\w[\w/ -]{{0,28}}?) ?(?={_SEPARATOR}|[(（\[,]|$)")
# A severity that needs no separator: "P1 title", "HIGH title".
SHOUTED = re.compile(r"(P[0-4]|[A-Z]{3,10})(?= )")
# A severity with a condition: "High for large tenants — title".
CONDITIONAL = re.compile(r"([A-Z]\w{1,9}) (?:for|if|when) [^—.:*]{1,50}(?= — )")
# What follows a title's last separator: "HIGH" in "title — HIGH".
LAST_PHRASE = re.compile(r"(?:[—–|·→:：]| --? |(?<=[^.])\. (?=[A-Z])|[✅🔴🟠🟡🟢🔵])([^—–|·→:：`.]{1,40})$")
# "Severity: High" in the middle of a line.
INLINE_FIELD = re.compile(r"\b(\w{2,12}+)\**[:：][* ]{0,4}([^.;,)|]{1,30})")
# A number beside a severity, which makes it a count: "8 high", "High 0"; code: "`trivial`"; or an id.
COUNTS = re.compile(r"(?<![^\W_])\d|`|P\d-[A-Z]\b")
# A priority: "P2".
P_CODE = re.compile(r"P\d")
