// Shows the text of a result. It knows only the Markdown that the server writes, and makes no links.

const INLINE = /\\([!-/:-@[-`{-~])|(?<!`)(`+)(?!`) ?(.+?) ?(?<!`)\2(?!`)/g;

function inline(text) {
  const nodes = [];
  let end = 0;
  for (const { 0: whole, 1: escaped, 3: code, index } of text.matchAll(INLINE)) {
    nodes.push(text.slice(end, index), escaped ?? element("code", {}, code));
    end = index + whole.length;
  }
  return [...nodes, text.slice(end)];
}

function table([heading, , ...rows]) {
  // A bar within a cell is escaped, so it never follows a space.
  const row = (line, name) => {
    const cells = line.slice(2, -2).split(" | ");
    return element("tr", {}, ...cells.map((cell) => element(name, {}, ...inline(cell))));
  };
  const head = element("thead", {}, row(heading, "th"));
  const body = element("tbody", {}, ...rows.map((line) => row(line, "td")));
  return element("div", { className: "scroll", tabIndex: 0 }, element("table", {}, head, body));
}

function formatted(markdown) {
  return markdown.split("\n\n").flatMap((block) => {
    const lines = block.split("\n");
    if (lines[1]?.startsWith("| ---")) return table(lines);
    const isItem = (line) => line.startsWith("- ");
    const prose = lines.filter((line) => !isItem(line)).map((line) => element("p", {}, ...inline(line)));
    const items = lines.filter(isItem).map((line) => element("li", {}, ...inline(line.slice(2))));
    return items.length ? [...prose, element("ul", {}, ...items)] : prose;
  });
}
