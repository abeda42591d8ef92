// Fits Sphinx's searchtools.js to the index that search.py makes.

// A Chinese phrase is looked up two characters at a time, and log-sum-exp is one word.
splitQuery = query => query.normalize("NFKC")
  .replace(/\p{Script=Han}{1,2}/gu, " $& ")
  .match(/[\p{L}\p{N}_]+(-[\p{L}\p{N}_]+)*/gu) ?? []

// Sphinx lets a result lack a word of two characters, and every Chinese word here is that short.
const withWords = Search.performTermsSearch
Search.performTermsSearch = (words, excluded) => {
  const each = [...words].map(word => withWords(new Set([word]), excluded).map(([name]) => name))
  return withWords(words, excluded).filter(([name]) => each.every(names => names.includes(name)))
}

// An entry is named page#anchor, and has its page's title in place of a file's name.
Scorer.score = result => {
  const [name, heading, , , score, title] = result, [page, anchor] = name.split("#")
  result.splice(0, 3, page, heading == title ? title : `${title} › ${heading}`, `#${anchor}`)
  return score
}

// An excerpt must give no answer away. It needs the page, which cannot be fetched from a disk.
DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol != "file:"
Search.htmlToText = (html, anchor) => {
  const section = new DOMParser().parseFromString(html, "text/html").getElementById(anchor.slice(1))
  for (const part of section.querySelectorAll("section, h1, h2, h3, .no-search, .formula")) part.remove()
  return section.textContent.trim() || "…"
}
