// Sorts the table of results by the heading that is chosen, and lays it out.

/**
 * A cell's value at full precision. A margin plays no part in the order.
 * @param {HTMLTableCellElement} cell
 * @returns {string}
 */
function value(cell) {
  return cell.title || cell.textContent || "";
}

/**
 * Compares text piece by piece, and the numbers in it by value: `load=0.15` is before `load=0.2`.
 * @param {string} a
 * @param {string} b
 * @returns {number}
 */
function compareText(a, b) {
  const [left, right] = [a, b].map((text) => text.split(/(\d+(?:\.\d+)?)/));
  const orders = left.map((piece, at) => {
    if (at >= right.length) return 1;
    return at % 2 === 1 ? Number(piece) - Number(right[at]) : piece.localeCompare(right[at], "en");
  });
  return orders.find((order) => order !== 0) ?? left.length - right.length;
}

/**
 * Empty cells come last in both directions.
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableCellElement} heading
 */
function sort(body, heading) {
  const ascending = heading.getAttribute("aria-sort") !== "ascending";
  document.querySelector("th[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  /** @type {(a: string, b: string) => number} */
  const compare = heading.classList.contains("number")
    ? (a, b) => parseFloat(a) - parseFloat(b)
    : compareText;
  const rows = [...body.rows].map((row) => ({ row, key: value(row.cells[heading.cellIndex]) }));
  rows.sort((a, b) => {
    if (a.key === "" || b.key === "") return Number(a.key === "") - Number(b.key === "");
    return (ascending ? 1 : -1) * compare(a.key, b.key);
  });
  body.replaceChildren(...rows.map(({ row }) => row));
}

/**
 * The cells of a column, without its heading.
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableCellElement} heading
 * @returns {HTMLTableCellElement[]}
 */
function column(body, heading) {
  return [...body.rows].map((row) => row.cells[heading.cellIndex]);
}

/**
 * Gives all margins of a column one width, so that the means line up with each other and with their heading.
 * Gives each cell its name for printing.
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableCellElement} heading
 * @param {number} width of the widest margin
 */
function prepare(body, heading, width) {
  heading.style.setProperty("--margin", `${width}px`);
  for (const cell of column(body, heading)) {
    cell.dataset.name = heading.textContent ?? "";
    if (width === 0) continue;
    if (!cell.querySelector("small")) cell.append(document.createElement("small"));
    cell.style.setProperty("--margin", `${width}px`);
  }
}

/**
 * Keeps the columns that name a row in view, as far as they leave room for any other, and a third of the width.
 * @param {HTMLTableSectionElement} body
 */
function pin(body) {
  const all = body.closest(".scroll")?.clientWidth ?? 0;
  const others = [...document.querySelectorAll("th:not(.key)")].map((heading) => heading.getBoundingClientRect().width);
  const room = all - Math.max(all / 3, ...others);
  const keys = [...document.querySelectorAll("th")].filter((heading) => heading.classList.contains("key"));
  const widths = keys.map((heading) => heading.getBoundingClientRect().width);
  let left = 0;
  keys.forEach((heading, at) => {
    const fits = left + widths[at] <= room;
    for (const cell of [heading, ...column(body, heading)]) {
      cell.classList.toggle("pinned", fits);
      cell.style.left = fits ? `${left}px` : "";
    }
    if (fits) left += widths[at];
  });
}

const body = document.querySelector("tbody");
if (body) {
  const headings = [...document.querySelectorAll("th")];
  // All are measured before any is changed, so that the table is laid out only once.
  const widths = headings.map((heading) =>
    Math.max(0, ...column(body, heading).map((cell) => cell.querySelector("small")?.getBoundingClientRect().width ?? 0)),
  );
  for (const heading of headings) {
    prepare(body, heading, Math.ceil(widths[heading.cellIndex]));
    heading.addEventListener("click", () => {
      sort(body, heading);
      pin(body);
    });
  }
  pin(body);
  addEventListener("resize", () => pin(body));
}
